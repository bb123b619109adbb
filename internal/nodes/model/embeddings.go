package model

import (
	"context"
	"slices"
	"strings"

	"github.com/weirflow/weir/node"
)

// mostTexts keeps the vectors, which are an output and so are stored, within reason.
const mostTexts = 2048

type embeddingsIn struct {
	Text  string   `json:"text" format:"multiline" doc:"One text."`
	Texts []string `json:"texts" default:"[]" doc:"More texts, up to 2048 in all."`
	Model string   `json:"model" node:"hidden" default:"" doc:"PROVIDER/MODEL, or empty for the default embedding model."`
}

type embeddingsOut struct {
	Embeddings [][]float64 `json:"embeddings" doc:"A list of numbers for each text, in order: that of text first."`
	Dimensions int         `json:"dimensions" node:"closed" doc:"The length of each."`
	Count      int         `json:"num_texts" node:"closed" doc:"How many there are."`
	answeredBy
}

func embeddings() *node.Processor {
	return node.New("flowdrop_ai_provider:embeddings", embed, node.Waits, node.ResolvesFlowTags, Uses(node.ForEmbedding),
		describe("embeddings", "Embeddings", "mdi:vector-line", "Turns texts into vectors, which lie close where the texts mean much the same."))
}

func embed(ctx context.Context, in embeddingsIn) (out embeddingsOut, err error) {
	if i := slices.IndexFunc(in.Texts, isBlank); i >= 0 {
		return out, node.Invalid("Item %d of texts is empty, and has no vector.", i+1)
	}
	texts := in.Texts
	if !isBlank(in.Text) {
		texts = slices.Concat([]string{in.Text}, texts)
	}
	if len(texts) == 0 || len(texts) > mostTexts {
		return out, node.Invalid("Give the node from 1 to %d texts, in text or in texts. It has %d.", mostTexts, len(texts))
	}
	result, err := node.JobFrom(ctx).Models.Embed(ctx, in.Model, texts)
	if err != nil {
		return out, err
	}
	return embeddingsOut{result.Vectors, len(result.Vectors[0]), len(texts), by(result.Receipt)}, nil
}

func isBlank(text string) bool { return strings.TrimSpace(text) == "" }
