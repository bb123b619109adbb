package model

import (
	"context"
	"strings"

	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

type moderationIn struct {
	Text  string `json:"text" node:"required" format:"multiline" doc:"The text to judge."`
	Model string `json:"model" node:"hidden" default:"" doc:"PROVIDER/MODEL, or empty for the default moderation model."`
}

type moderationOut struct {
	Flagged     bool          `json:"flagged" doc:"Whether the model found it harmful."`
	Information *value.Object `json:"information" doc:"The categories that it was flagged for, and the scores of all."`
	Message     string        `json:"message" doc:"The verdict, as a sentence."`
	answeredBy
}

func moderation() *node.Processor {
	return node.New("flowdrop_ai_provider:moderation", moderate, node.Waits, node.ResolvesFlowTags, Uses(node.ForModeration),
		describe("moderation", "Moderation", "mdi:shield-check-outline", "Asks a moderation model whether a text is harmful."))
}

func moderate(ctx context.Context, in moderationIn) (moderationOut, error) {
	verdict, err := node.JobFrom(ctx).Models.Moderate(ctx, in.Model, in.Text)
	if err != nil {
		return moderationOut{}, err
	}
	message := "The text was not flagged."
	if verdict.Flagged {
		message = strings.TrimSuffix("The text was flagged for "+strings.Join(verdict.Categories, ", "), " for ") + "."
	}
	return moderationOut{verdict.Flagged, value.ObjectOf("categories", verdict.Categories, "scores", verdict.Scores), message, by(verdict.Receipt)}, nil
}
