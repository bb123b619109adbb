package node

import (
	"context"

	"github.com/weirflow/weir/value"
)

// Documents keeps texts that can be searched, in collections that all workflows
// share. A write takes effect at once, and is safe to repeat.
type Documents interface {
	// Put replaces each document that has the same id. One with no passages is removed.
	Put(ctx context.Context, collection string, documents []Document) (replaced int, err error)
	// EmbeddedBy lists the models that made a collection's vectors. It has "" if
	// some passages have none, and is empty for an empty collection.
	EmbeddedBy(ctx context.Context, collection string) ([]string, error)
	Search(ctx context.Context, query DocumentQuery) ([]Match, error)
	// Redact masks the run's secrets in a value, as must be done before it is stored.
	Redact(v any) any
}

// Source says which document a passage is from.
type Source struct {
	ID       string        `json:"id" title:"ID" doc:"The document's id."`
	Title    string        `json:"title" doc:"Its title."`
	Source   string        `json:"source" doc:"Where it came from, such as a URL."`
	Metadata *value.Object `json:"metadata" doc:"What else was stored with it."`
}

// Document is a text, cut into passages.
type Document struct {
	Source
	Passages []string
	// Vectors, unless nil, has one for each passage. Model, as "PROVIDER/MODEL", made them.
	Vectors [][]float64
	Model   string
}

// DocumentQuery asks for the passages that fit a text best.
type DocumentQuery struct {
	Collection, Text string
	// Vectors has the text's vector by model. Each is compared with those of the same model.
	Vectors map[string][]float64
	// MinSimilarity is the cosine that a passage must exceed, to be found by its vector.
	MinSimilarity float64
	Limit         int
}

// Match is a passage that was found.
type Match struct {
	Source
	Chunk      int      `json:"chunk" doc:"The passage's place in its document, from 0."`
	Text       string   `json:"text" doc:"The passage."`
	Score      float64  `json:"score" doc:"From 0 to 1, where 1 is first in every ranking. It compares the results of one search only."`
	Similarity *float64 `json:"similarity,omitzero" doc:"The cosine of its vector and the query's, if it was found by that."`
}
