package model

import (
	"cmp"
	"context"

	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

type rerankIn struct {
	Query     string `json:"query" node:"required" doc:"What the documents should answer."`
	Documents []any  `json:"documents" node:"required" doc:"Texts, or objects with a text or a content, such as the results of documents_search."`
	TopN      int    `json:"top_n" node:"hidden" default:"0" min:"0" title:"Top N" doc:"How many to keep, or 0 for all."`
	Model     string `json:"model" node:"hidden" default:"" doc:"PROVIDER/MODEL, or empty for the default rerank model."`
}

type rerankOut struct {
	Results []ranked `json:"results" doc:"The documents, the best first."`
	answeredBy
}

type ranked struct {
	Index    int     `json:"index" doc:"Its place in documents, from 0."`
	Score    float64 `json:"score" doc:"How well it fits, on the model's own scale."`
	Document any     `json:"document" doc:"The document, as given."`
}

func rerank() *node.Processor {
	return node.New("flowdrop_ai_provider:rerank", order, node.Waits, node.ResolvesFlowTags, Uses(node.ForRerank),
		describe("rerank", "Rerank", "mdi:sort-variant", "Has a model order documents by how well they fit a query."))
}

func order(ctx context.Context, in rerankIn) (rerankOut, error) {
	if isBlank(in.Query) {
		return rerankOut{}, node.Invalid("The query is empty.")
	}
	texts := make([]string, len(in.Documents))
	for i, document := range in.Documents {
		fields, _ := document.(*value.Object)
		texts[i] = cmp.Or(fields.Text("text"), fields.Text("content"), value.Text(document))
	}
	ranking, err := node.JobFrom(ctx).Models.Rerank(ctx, in.Model, in.Query, texts)
	if err != nil {
		return rerankOut{}, err
	}
	out := rerankOut{[]ranked{}, by(ranking.Receipt)}
	for _, rank := range ranking.Ranks[:min(cmp.Or(in.TopN, len(texts)), len(ranking.Ranks))] {
		out.Results = append(out.Results, ranked{rank.Index, rank.Score, in.Documents[rank.Index]})
	}
	return out, nil
}
