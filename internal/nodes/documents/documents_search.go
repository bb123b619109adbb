package documents

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/weirflow/weir/node"
)

type searchIn struct {
	Query string `json:"query" node:"required" max:"4000" doc:"A question, or the words to look for."`
	inCollection
	Limit         int     `json:"limit" node:"hidden" default:"5" min:"1" max:"100" doc:"The most passages to give."`
	MinSimilarity float64 `json:"min_similarity" node:"hidden" default:"0" min:"-1" max:"1" group:"advanced" doc:"The cosine that a passage must exceed, to be found by its meaning."`
}

type searchOut struct {
	Result  string        `json:"result" doc:"The passages as one text for a model, each under its source's number and name."`
	Results []node.Match  `json:"results" doc:"The passages, the best first."`
	Sources []node.Source `json:"sources" doc:"Their documents, each once, as result numbers them."`
	Count   int           `json:"count" node:"hidden" doc:"How many passages were found."`
}

func search() *node.Processor {
	return node.New("weir:documents_search", find, node.Waits, node.UsesState, node.ResolvesFlowTags,
		describe("Search Documents", "mdi:text-box-search-outline", "Finds the passages of stored documents that fit a question best, and gives their sources."))
}

func find(ctx context.Context, in searchIn) (out searchOut, err error) {
	job := node.JobFrom(ctx)
	query := node.DocumentQuery{Text: in.Query, Vectors: map[string][]float64{}, MinSimilarity: in.MinSimilarity, Limit: in.Limit}
	if query.Collection, err = in.name(); err != nil {
		return out, err
	} else if strings.TrimSpace(in.Query) == "" {
		return out, node.Invalid("The query is empty.")
	}
	models, err := job.Documents.EmbeddedBy(ctx, query.Collection)
	if err != nil {
		return out, err
	} else if len(models) == 0 {
		node.Warn(ctx, fmt.Sprintf("The collection %q has no documents.", query.Collection))
	}
	for _, name := range slices.DeleteFunc(models, func(name string) bool { return name == "" }) {
		embedded, err := job.Models.Embed(ctx, name, []string{in.Query})
		if err != nil {
			return out, err
		}
		query.Vectors[name] = embedded.Vectors[0]
	}
	matches, err := job.Documents.Search(ctx, query)
	return present(matches), err
}

func present(matches []node.Match) searchOut {
	out := searchOut{Results: append([]node.Match{}, matches...), Sources: []node.Source{}, Count: len(matches)}
	var passages []string
	for _, match := range matches {
		number := slices.IndexFunc(out.Sources, func(s node.Source) bool { return s.ID == match.ID }) + 1
		if number == 0 {
			out.Sources = append(out.Sources, match.Source)
			number = len(out.Sources)
		}
		heading := fmt.Sprintf("[%d] %s", number, cmp.Or(match.Title, match.ID))
		if from := match.Source.Source; from != "" {
			heading += " (" + from + ")"
		}
		passages = append(passages, heading+"\n"+match.Text)
	}
	out.Result = cmp.Or(strings.Join(passages, "\n\n"), "No passage was found.")
	return out
}
