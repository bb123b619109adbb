package engine

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/weirflow/weir/internal/graph/catalog"
	"github.com/weirflow/weir/internal/graph/plan"
	"github.com/weirflow/weir/internal/lang/tags"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

// consent is the answer to a gate. It holds for one job, and only for the
// arguments that were asked about (RT-GATE-2, RT-GATE-3).
type consent struct {
	Digest string
	node.Answer
}

// CodeDeclined is the failure of a job whose gate was refused.
const CodeDeclined = "confirmation_declined"

// passGate returns nil if the call needs no approval, or has it.
func (c *call) passGate() error {
	n := c.job.Node
	armed := n.Kind.Governance.WireMayRequire && arms(c.inputs.Get(catalog.SettingConfirmation))
	if !n.Gated && !armed || c.job.Acted || c.standsIn() && !c.driver.sealed() {
		return nil
	}
	digest, given := c.digest(), c.job.Consent
	switch {
	case given == nil || given.Digest != digest:
		err := c.ask(c.gateQuestion())
		if c.question != nil {
			c.question.Gate = &Gate{Digest: digest, Arguments: c.shownArguments()}
			if call := c.job.Call; call != nil {
				c.question.Gate.Tool, c.question.Gate.ToolCallID = call.Name, call.ID
			}
		}
		return err
	case given.Value != true:
		return &node.Error{
			Code: CodeDeclined, Message: "The confirmation was declined.",
			Details: value.ObjectOf("type", CodeDeclined, "reason", "declined", "declined_by", given.UserID,
				"declined_at", given.At.Format(time.RFC3339), "interrupt_id", given.QuestionID),
		}
	}
	return nil
}

func (c *call) gateQuestion() node.Question {
	n := c.job.Node
	approval := n.Settings().Object(catalog.SettingApproval)
	q := node.Question{
		Kind: node.Confirmation, ConfirmLabel: "Approve", CancelLabel: "Decline",
		Message: fmt.Sprintf("Allow %q (%s) to run?", n.ID, n.Kind.Label), Link: approval.Get("link") == true,
	}
	if call := c.job.Call; call != nil {
		q.Message = fmt.Sprintf("Allow the model to call %q (%s)?", call.Name, n.Kind.Label)
	}
	for _, approver := range approval.List("approvers") {
		q.Approvers = append(q.Approvers, value.Text(approver))
	}
	if notify := approval.Get("notify"); notify != nil && notify != "" {
		q.Notify = &node.Notifier{Workflow: notify}
	}
	seconds, _ := value.Number(approval.Get("expires_in"))
	if expiry := cmp.Or(time.Duration(seconds*float64(time.Second)), c.driver.engine.GateExpiry); expiry > 0 {
		q.ExpiresAt = c.started.Time().Add(expiry)
	}
	return q
}

// arms reads all but a clear no as yes, since asking too often is the safe mistake (RT-GATE-9).
func arms(v any) bool {
	return !slices.Contains([]string{"", "false", "0", "0.0", "no", "off"}, strings.ToLower(strings.TrimSpace(value.Text(v))))
}

func (c *call) digest() string {
	arguments := c.params.Clone()
	for _, p := range c.job.Node.Params {
		if p.Internal || p.Schema.Has("x-extends") && arguments.Get(p.Name) == nil {
			arguments.Delete(p.Name)
		}
	}
	sum := sha256.Sum256(value.AppendJSON([]byte(c.NodeID), arguments))
	return hex.EncodeToString(sum[:])
}

// shownArguments leaves out what only settings can give, which is where
// credentials live, and masks whatever holds a secret (RT-GATE-1, RT-GATE-12).
func (c *call) shownArguments() *value.Object {
	if c.job.Call != nil && c.job.Node.Has(node.OffersTools) {
		return c.job.Call.Arguments
	}
	shown := &value.Object{}
	for name, v := range c.params.All() {
		switch p := c.job.Node.Param(name); {
		case p == nil:
			shown.Set(name, v)
		case p.Internal || !p.Open || v == nil:
		case holdsSecret(p) && !c.inputs.Has(name):
			shown.Set(name, Masked)
		default:
			shown.Set(name, v)
		}
	}
	return shown
}

func holdsSecret(p *plan.Param) bool {
	return slices.ContainsFunc(p.Template.Refs(), func(ref *tags.Ref) bool { return ref.Root == tags.Secrets })
}
