// Package question holds the nodes that pause a run until a person answers.
package question

import (
	"context"
	"fmt"
	"time"

	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

// Nodes returns the family's processors.
func Nodes() []*node.Processor {
	return []*node.Processor{confirmation(), choiceInput(), textInput(), formInput(), reviewInput()}
}

func describe(label, icon, summary string, visuals ...string) node.Description {
	return node.Description{Label: label, Summary: summary, Category: "human_in_loop", Icon: icon, Visuals: visuals}
}

// Asking is what every question takes: who answers, how they hear of it, and by when.
type Asking struct {
	ExpiresIn  float64       `json:"expires_in" node:"hidden" min:"0" max:"3153600000" doc:"Seconds until the question expires. Without it, or with 0, it never does."`
	Approvers  []string      `json:"approvers" node:"hidden" group:"advanced" doc:"All who may answer: user names, role:NAME or email addresses."`
	Link       bool          `json:"link" node:"setting" group:"advanced" doc:"Make a signed link, at which somebody without an account can answer."`
	Notify     any           `json:"notify" node:"setting" group:"advanced" format:"workflow" doc:"A workflow, by id or inline, that tells somebody. Its input question has the link as url."`
	NotifyData *value.Object `json:"notify_data" node:"hidden" group:"advanced" doc:"Further inputs for that workflow."`
}

// Answered is what every question gives beside the answer itself.
type Answered struct {
	ResponseTime int64   `json:"response_time" node:"hidden" doc:"When the answer came, in Unix seconds."`
	UserID       *string `json:"user_id" node:"hidden" title:"User ID" doc:"Who answered, or null if they have no identity."`
	Timeout      bool    `json:"timeout" node:"hidden" doc:"The only output that fires if the question expires. If nothing uses it, the run is cancelled then."`
}

// Addressed adds those settings to a question.
func (a Asking) Addressed(ctx context.Context, q node.Question) node.Question {
	q.Approvers, q.Link = a.Approvers, a.Link
	if a.ExpiresIn > 0 {
		q.ExpiresAt = node.JobFrom(ctx).Now().Add(time.Duration(a.ExpiresIn * float64(time.Second)))
	}
	if a.Notify != nil && a.Notify != "" {
		q.Notify = &node.Notifier{Workflow: a.Notify, Inputs: a.NotifyData}
	}
	return q
}

// Ask returns the answer, which the engine has checked against the question.
func (a Asking) Ask(ctx context.Context, q node.Question) (any, Answered, error) {
	if q.Max > 0 && q.Min > q.Max {
		return nil, Answered{}, unanswerable("its minimum of %d is above its maximum of %d", q.Min, q.Max)
	}
	answer, err := node.Ask(ctx, a.Addressed(ctx, q))
	by := Answered{ResponseTime: answer.At.Unix()}
	if answer.UserID != "" {
		by.UserID = &answer.UserID
	}
	return answer.Value, by, err
}

// unanswerable fails a question that would leave its run waiting for good.
func unanswerable(format string, args ...any) error {
	return node.Invalid("Nobody could answer this question: %s.", fmt.Sprintf(format, args...))
}
