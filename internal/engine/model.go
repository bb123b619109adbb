package engine

import (
	"context"

	"github.com/weirflow/weir/node"
)

// Models are the host's providers.
type Models interface {
	node.Models
}

// Live is progress that is never stored, such as a model's text as it arrives.
type Live struct {
	RunID string
	// SessionID is empty outside a session.
	SessionID string
	Job       int
	Node      string
	// Text follows the job's earlier text. It is masked.
	Text string
	// Restart begins a new text: the job's next model turn, or another try at this one.
	Restart bool
}

// models is a call as its node's way to the providers.
type models call

func (m *models) Chat(ctx context.Context, request node.ChatRequest) (node.ChatReply, error) {
	return m.driver.engine.Models.Chat(ctx, request)
}

// use counts a [Used] record, or what a child run has used.
func (r *Run) use(j *job, usage node.Usage) {
	j.Usage, r.Usage = j.Usage.Plus(usage), r.Usage.Plus(usage)
}
