package llm

import (
	"cmp"
	"context"
	"net/http"
	"slices"

	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

// textsAtOnce keeps a request of ordinary passages within OpenAI's 300,000 tokens.
const textsAtOnce = 96

// ask makes a call that is answered in one piece, and adds what it used to the receipt.
func (c *Client) ask(ctx context.Context, m Model, path string, members map[string]any, receipt *node.Receipt, take func(*value.Object) error) error {
	members["model"] = m.Name
	body, err := value.From(members)
	if err != nil {
		return node.Invalid("The text cannot be sent: %v.", err)
	}
	return explain(m.Provider, c.post(ctx, m.Provider, path, body, func(resp *http.Response) error {
		answer, err := readObject(resp.Body)
		if err != nil {
			return err
		}
		usage := answer.Object("usage")
		receipt.Usage = receipt.Usage.Plus(node.Usage{InputTokens: cmp.Or(count(usage, "prompt_tokens"), count(usage, "total_tokens")), Calls: 1})
		return take(answer)
	}))
}

// Embed gives a vector for each text.
func (c *Client) Embed(ctx context.Context, model string, texts []string) (node.Embeddings, error) {
	m, err := c.resolve(ctx, model, node.ForEmbedding)
	if err != nil {
		return node.Embeddings{}, err
	}
	result := node.Embeddings{Receipt: m.receipt()}
	for batch := range slices.Chunk(texts, textsAtOnce) {
		err := c.ask(ctx, m, "/embeddings", map[string]any{"input": batch, "encoding_format": "float"}, &result.Receipt, func(answer *value.Object) error {
			vectors, err := readVectors(objects(answer.List("data")), len(batch))
			result.Vectors = append(result.Vectors, vectors...)
			if slices.ContainsFunc(vectors, func(v []float64) bool { return len(v) == 0 || len(v) != len(result.Vectors[0]) }) {
				return malformed("its vectors are empty, or differ in length")
			}
			return err
		})
		if err != nil {
			return result, err
		}
	}
	return result, nil
}

func readVectors(rows []*value.Object, wanted int) ([][]float64, error) {
	if len(rows) != wanted {
		return nil, malformed("it has %d vectors for %d texts", len(rows), wanted)
	}
	slices.SortStableFunc(rows, func(a, b *value.Object) int { return cmp.Compare(count(a, "index"), count(b, "index")) })
	vectors := make([][]float64, wanted)
	for i, row := range rows {
		for _, item := range row.List("embedding") {
			n, isNumber := value.Number(item)
			if !isNumber {
				return nil, malformed("a vector holds %.40s", value.JSON(item))
			}
			vectors[i] = append(vectors[i], n)
		}
	}
	return vectors, nil
}

// Moderate asks whether a text should be flagged.
func (c *Client) Moderate(ctx context.Context, model, text string) (node.Moderation, error) {
	m, err := c.resolve(ctx, model, node.ForModeration)
	if err != nil {
		return node.Moderation{}, err
	}
	result := node.Moderation{Receipt: m.receipt(), Categories: []string{}}
	err = c.ask(ctx, m, "/moderations", map[string]any{"input": text}, &result.Receipt, func(answer *value.Object) error {
		verdicts := objects(answer.List("results"))
		if len(verdicts) != 1 || value.TypeOf(verdicts[0].Get("flagged")) != value.TypeOf(true) {
			return malformed("it has no verdict")
		}
		result.Flagged, result.Scores = verdicts[0].Get("flagged") == true, verdicts[0].Object("category_scores").Clone()
		for category, applies := range verdicts[0].Object("categories").All() {
			if applies == true {
				result.Categories = append(result.Categories, category)
			}
		}
		return nil
	})
	return result, err
}

// Rerank uses the route that vLLM, llama.cpp, Jina and Cohere share. OpenAI itself has none.
func (c *Client) Rerank(ctx context.Context, model, query string, texts []string) (node.Ranking, error) {
	m, err := c.resolve(ctx, model, node.ForRerank)
	if err != nil {
		return node.Ranking{}, err
	}
	result := node.Ranking{Receipt: m.receipt()}
	if len(texts) == 0 {
		return result, nil
	}
	err = c.ask(ctx, m, "/rerank", map[string]any{"query": query, "documents": texts}, &result.Receipt, func(answer *value.Object) error {
		unranked := slices.Repeat([]bool{true}, len(texts))
		for _, row := range objects(answer.List("results")) {
			index := count(row, "index")
			score, scored := value.Number(row.Get("relevance_score"))
			if !scored || index >= int64(len(texts)) || !unranked[index] {
				return malformed("it has the result %.100s", row)
			}
			unranked[index], result.Ranks = false, append(result.Ranks, node.Rank{Index: int(index), Score: score})
		}
		if len(result.Ranks) != len(texts) {
			return malformed("it ranks %d of %d texts", len(result.Ranks), len(texts))
		}
		return nil
	})
	slices.SortStableFunc(result.Ranks, func(a, b node.Rank) int { return cmp.Compare(b.Score, a.Score) })
	return result, err
}
