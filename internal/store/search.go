package store

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/binary"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/weirflow/weir/node"
)

const (
	// candidates is how far down each ranking counts.
	candidates = 200
	// fusionDamping is the usual constant of reciprocal rank fusion.
	fusionDamping = 60
)

type hit struct {
	serial     int64
	score      float64
	similarity *float64
}

// Search ranks by words and by vectors, and joins the two by reciprocal rank, since their scores share no scale.
func (l *Library) Search(ctx context.Context, query node.DocumentQuery) (matches []node.Match, err error) {
	byWords, err := l.byWords(ctx, query)
	if err != nil {
		return nil, err
	}
	rankings := [][]hit{byWords}
	for _, model := range slices.Sorted(maps.Keys(query.Vectors)) {
		byVector, err := l.byVector(ctx, query, model)
		if err != nil {
			return nil, err
		}
		rankings = append(rankings, byVector)
	}
	for _, found := range fuse(rankings) {
		if len(matches) == query.Limit {
			break
		}
		match, err := l.passage(ctx, found.serial)
		if errors.Is(err, ErrNotFound) { // It has just been replaced.
			continue
		} else if err != nil {
			return nil, err
		}
		match.Score, match.Similarity = found.score, found.similarity
		matches = append(matches, match)
	}
	return matches, nil
}

func fuse(rankings [][]hit) []hit {
	share := 1 / float64(min(len(rankings), 2)) // A passage has at most one vector.
	fused := map[int64]hit{}
	for _, ranking := range rankings {
		for place, h := range ranking {
			sofar := fused[h.serial]
			fused[h.serial] = hit{h.serial, sofar.score + share*fusionDamping/float64(fusionDamping+place), cmp.Or(h.similarity, sofar.similarity)}
		}
	}
	return slices.SortedFunc(maps.Values(fused), bestFirst)
}

func bestFirst(a, b hit) int {
	similarity := func(h hit) float64 {
		if h.similarity == nil {
			return math.Inf(-1)
		}
		return *h.similarity
	}
	return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(similarity(b), similarity(a)), cmp.Compare(a.serial, b.serial))
}

// byWords finds any of the query's words, as a question seldom shares all of them with its answer.
func (l *Library) byWords(ctx context.Context, query node.DocumentQuery) ([]hit, error) {
	terms := searchTerms(query.Text)
	if len(terms) == 0 {
		return nil, nil
	}
	match, statement := `"`+strings.Join(terms, `" OR "`)+`"`, `SELECT p.serial FROM passage_stems CROSS JOIN passages p ON p.serial = passage_stems.rowid
		WHERE passage_stems MATCH $2 AND p.collection = $1 ORDER BY bm25(passage_stems), p.serial LIMIT $3`
	if l.postgres {
		match, statement = strings.Join(terms, " | "), `SELECT serial FROM passages, to_tsquery('english', $2) wanted
			WHERE collection = $1 AND stems @@ wanted ORDER BY ts_rank(stems, wanted, 1) DESC, serial LIMIT $3`
	}
	return all(ctx, l.read, func(scan scanner) (h hit, err error) {
		err = scan(&h.serial)
		return h, err
	}, statement, query.Collection, match, candidates)
}

// byVector compares with every vector of the model, so it is exact, and slows as the collection grows.
func (l *Library) byVector(ctx context.Context, query node.DocumentQuery, model string) ([]hit, error) {
	wanted := unit(query.Vectors[model])
	var stored sql.RawBytes
	hits, err := all(ctx, l.read, func(scan scanner) (h hit, err error) {
		if err := scan(&h.serial, &stored); err != nil {
			return h, err
		}
		if len(stored) != 4*len(wanted) {
			return h, &node.Error{Code: "embedding_mismatch", Message: fmt.Sprintf(
				"%s now gives vectors of %d numbers, and the collection %q holds some of %d. Store its documents again.", model, len(wanted), query.Collection, len(stored)/4)}
		}
		for i, x := range wanted {
			h.score += x * float64(math.Float32frombits(binary.LittleEndian.Uint32(stored[4*i:])))
		}
		return h, nil
	}, `SELECT serial, vector FROM passages WHERE collection = $1 AND model = $2`, query.Collection, model)
	hits = slices.DeleteFunc(hits, func(h hit) bool { return h.score <= query.MinSimilarity })
	slices.SortFunc(hits, bestFirst)
	hits = hits[:min(len(hits), candidates)]
	for i := range hits {
		hits[i].similarity = new(math.Round(hits[i].score*1e6) / 1e6) // The rest is float32's noise.
	}
	return hits, err
}

func unit(vector []float64) []float64 {
	length := 0.0
	for _, x := range vector {
		length = math.Hypot(length, x)
	}
	scaled := make([]float64, len(vector))
	for i, x := range vector {
		scaled[i] = x / cmp.Or(length, 1)
	}
	return scaled
}

func packVector(vector []float64) []byte {
	packed := make([]byte, 0, 4*len(vector))
	for _, x := range unit(vector) {
		packed = binary.LittleEndian.AppendUint32(packed, math.Float32bits(float32(x)))
	}
	return packed
}
