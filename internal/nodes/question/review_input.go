package question

import (
	"cmp"
	"context"

	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

type reviewIn struct {
	Message string        `json:"message" node:"required" format:"multiline" default:"Please review these changes" doc:"The text above the changes."`
	Changes []node.Change `json:"changes" node:"required" doc:"What is proposed."`
	Asking
}

type reviewOut struct {
	Values   *value.Object `json:"values" doc:"Each field's value: the proposed one if it was accepted, and else the original."`
	Accepted []string      `json:"accepted" doc:"The fields whose change was accepted."`
	Rejected []string      `json:"rejected" node:"hidden" doc:"The fields whose change was not."`
	Answered
}

func reviewInput() *node.Processor {
	return node.New("weir:review_input", askToReview, node.PausesRun, node.ResolvesFlowTags,
		describe("Review Changes", "mdi:file-compare", "Asks a person to accept or reject each of several changes."))
}

func askToReview(ctx context.Context, in reviewIn) (reviewOut, error) {
	for i, change := range in.Changes {
		in.Changes[i].Label = cmp.Or(change.Label, change.Field)
	}
	answer, by, err := in.Ask(ctx, node.Question{Kind: node.Review, Message: in.Message, Changes: in.Changes})
	review, _ := answer.(*value.Object)
	out := reviewOut{Values: &value.Object{}, Answered: by}
	for _, change := range in.Changes {
		if review.Object("decisions").Object(change.Field).Get("accepted") == true {
			out.Values.Set(change.Field, change.Proposed)
			out.Accepted = append(out.Accepted, change.Field)
		} else {
			out.Values.Set(change.Field, change.Original)
			out.Rejected = append(out.Rejected, change.Field)
		}
	}
	return out, err
}
