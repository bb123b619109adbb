// Package question holds the nodes that pause a run until a person answers.
package question

import (
	"context"
	"fmt"

	"github.com/weirflow/weir/node"
)

// Nodes returns the family's processors.
func Nodes() []*node.Processor {
	return []*node.Processor{confirmation(), choiceInput(), textInput(), formInput()}
}

func describe(label, icon, summary string, visuals ...string) node.Description {
	return node.Description{Label: label, Summary: summary, Category: "human_in_loop", Icon: icon, Visuals: visuals}
}

// answered is what every question gives beside the answer itself.
type answered struct {
	ResponseTime int64   `json:"response_time" node:"hidden" doc:"When the answer came, in Unix seconds."`
	UserID       *string `json:"user_id" node:"hidden" title:"User ID" doc:"Who answered, or null if they have no identity."`
}

// ask returns the answer, which the engine has checked against the question.
func ask(ctx context.Context, q node.Question) (any, answered, error) {
	if q.Max > 0 && q.Min > q.Max {
		return nil, answered{}, unanswerable("its minimum of %d is above its maximum of %d", q.Min, q.Max)
	}
	answer, err := node.Ask(ctx, q)
	by := answered{ResponseTime: answer.At.Unix()}
	if answer.UserID != "" {
		by.UserID = &answer.UserID
	}
	return answer.Value, by, err
}

// unanswerable fails a question that would leave its run waiting for good.
func unanswerable(format string, args ...any) error {
	return &node.Error{Code: "invalid_parameter", Message: "Nobody could answer this question: " + fmt.Sprintf(format, args...) + "."}
}
