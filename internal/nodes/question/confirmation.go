package question

import (
	"context"

	"github.com/weirflow/weir/internal/nodes/branch"
	"github.com/weirflow/weir/node"
)

type confirmationIn struct {
	Message      string `json:"message" node:"required" format:"multiline" default:"Do you want to continue?" doc:"The question."`
	ConfirmLabel string `json:"confirm_label" node:"hidden" default:"Yes" doc:"The text of the button that agrees."`
	CancelLabel  string `json:"cancel_label" node:"hidden" default:"No" doc:"The text of the button that declines."`
	branch.TrueOrFalse
	Asking
}

type confirmationOut struct {
	Confirmed bool `json:"confirmed" doc:"Whether the person agreed."`
	Answered
	branch.Taken
}

func confirmation() *node.Processor {
	return node.New("flowdrop_interrupt:confirmation", askToConfirm, node.PausesRun, node.IsGateway, node.ResolvesFlowTags,
		describe("Confirmation", "mdi:check-circle-outline", "Asks a person for a yes or a no, and takes the matching branch.",
			"default", "simple", "gateway"))
}

func askToConfirm(ctx context.Context, in confirmationIn) (confirmationOut, error) {
	answer, by, err := in.Ask(ctx, node.Question{
		Kind:         node.Confirmation,
		Message:      in.Message,
		ConfirmLabel: in.ConfirmLabel,
		CancelLabel:  in.CancelLabel,
	})
	out := confirmationOut{Confirmed: answer == true, Answered: by}
	if err == nil && len(in.Branches) > 0 { // With no branches it only reports the answer.
		out.Taken, err = branch.Take(in.Branches, out.Confirmed)
	}
	return out, err
}
