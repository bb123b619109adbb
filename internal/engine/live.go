package engine

import (
	"github.com/weirflow/weir/node"
)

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

// stream shows a reply's text as it arrives. It holds back what may turn out to
// be a secret, until more text tells, or finish is called.
func (c *call) stream(request *node.ChatRequest) (finish func()) {
	d := c.driver
	if d.engine.Live == nil {
		return func() {}
	}
	live := Live{RunID: c.RunID, Job: c.job.Ordinal, Node: c.NodeID, Restart: true}
	if session := d.Launch.Session; session != nil {
		live.SessionID = session.ID
	}
	held := ""
	show := func(size int) {
		if size > 0 {
			live.Text, held = d.mask.Load().Text(held[:size]), held[size:]
			d.engine.Live(live)
			live.Restart = false
		}
	}
	onText, onRestart := request.OnText, request.OnRestart
	request.OnText = func(text string) {
		held += text
		if show(d.mask.Load().settled(held)); onText != nil {
			onText(text)
		}
	}
	request.OnRestart = func() {
		if held = ""; !live.Restart {
			live.Text, live.Restart = "", true
			d.engine.Live(live)
		}
		if onRestart != nil {
			onRestart()
		}
	}
	return func() { show(len(held)) }
}
