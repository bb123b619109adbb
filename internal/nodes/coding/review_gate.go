package coding

import (
	"context"
	"slices"

	"github.com/weirflow/weir/internal/nodes/branch"
	"github.com/weirflow/weir/internal/nodes/question"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

const (
	approve, rework, reject = "approve", "rework", "reject"
	mostReviewed            = 1 << 20
)

type reviewIn struct {
	Message  string        `json:"message" node:"required,hidden" format:"multiline" default:"May this change be merged?" doc:"The question."`
	Branches []node.Branch `json:"branches" node:"setting,verbatim" default:"[{\"name\":\"Approve\",\"value\":\"approve\"},{\"name\":\"Rework\",\"value\":\"rework\"},{\"name\":\"Reject\",\"value\":\"reject\"}]" doc:"The exits, and the decision that takes each."`
	question.Asking
}

type reviewOut struct {
	Decision string `json:"decision" node:"hidden" enum:"approve,rework,reject" doc:"What the person decided."`
	judged
	question.Answered
	branch.Taken
}

var reviewSchema = value.ObjectOf("type", "object", "additionalProperties", false, "required", []any{"decision"},
	"properties", value.ObjectOf(
		"decision", value.ObjectOf("type", "string", "title", "Decision", "enum", []any{approve, rework, reject}),
		"comments", value.ObjectOf("type", "string", "title", "Comments", "format", "multiline", "description", "For rework, say what must change.")),
	"if", value.ObjectOf("required", []any{"decision"}, "properties", value.ObjectOf("decision", value.ObjectOf("const", rework))),
	"then", value.ObjectOf("required", []any{"comments"}, "properties", value.ObjectOf("comments", value.ObjectOf("minLength", int64(1)))))

func reviewGate() *node.Processor {
	return node.New("weir:review_gate", review, judging("Review Gate", "mdi:file-compare", "Shows a person the workspace's diff and the evidence, to approve, send back or reject.",
		node.PausesRun, node.StandIn(func(ctx context.Context, in reviewIn) (reviewOut, error) {
			taken, err := branch.Take(in.Branches, approve)
			return reviewOut{Decision: approve, judged: notJudged(ctx), Taken: taken}, err
		}))...)
}

func review(ctx context.Context, in reviewIn) (out reviewOut, err error) {
	r, diff, err := present(ctx, mostReviewed)
	if err == nil {
		diff.Evidence, err = evidence(ctx, r.Commit, slices.DeleteFunc(allGates(ctx), func(gate string) bool { return gate == r.Gate }))
	}
	if err != nil {
		return out, err
	}
	answer, by, err := in.Ask(ctx, node.Question{Kind: node.Form, Message: in.Message, Schema: reviewSchema, Diff: diff})
	if err != nil {
		return out, err
	}
	said, _ := answer.(*value.Object)
	out.Decision, out.Answered = said.Text("decision"), by
	var user string
	if by.UserID != nil {
		user = *by.UserID
	}
	if out.judged, err = r.give(ctx, out.Decision == approve, user, said.Text("comments")); err != nil {
		return out, err
	}
	out.Taken, err = branch.Take(in.Branches, out.Decision)
	return out, err
}
