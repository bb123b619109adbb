package coding

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/weirflow/weir/internal/clients/acp"
	"github.com/weirflow/weir/internal/clients/proc"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

// longestRequest is the most that a person can be asked to read. Nobody allows what they were not shown.
const longestRequest = 256 << 10

// request is an agent's, for permission. Its JSON form is a stored format.
type request struct {
	Digest string `json:"digest"`
	Title  string `json:"title"`
	// Message is dropped once the request is Decided.
	Message string `json:"message,omitzero"`
	Decided bool   `json:"decided,omitzero"`
	Allowed bool   `json:"allowed,omitzero"`
}

var indented = strings.NewReplacer("\n", "\n    ", "\r", `\r`)

func requestOf(ctx context.Context, call acp.ToolCall) *request {
	detail := &bytes.Buffer{}
	if json.Indent(detail, call.RawInput, "", "  ") != nil || detail.Len() <= len("null") {
		detail = bytes.NewBufferString(call.Output())
	}
	// A question is read as Markdown, in which only a block of code can hide nothing.
	said := strings.TrimSpace(fmt.Sprintf("%s: %s\n%s", call.Kind, call.Title, detail))
	message := "The agent asks for permission:\n\n    " + indented.Replace(strings.ToValidUTF8(said, "\uFFFD"))
	return &request{Digest: fmt.Sprintf("%x", sha256.Sum256([]byte(message))), Title: fmt.Sprintf("%.200s", proc.Hide(ctx, call.Title)), Message: message}
}

func (s *sitting) question(r *request) node.Question {
	return s.Addressed(s.ctx, node.Question{Kind: node.Confirmation, Message: r.Message, ConfirmLabel: "Allow", CancelLabel: "Deny"})
}

// catchUp passes the answers that the job has taken, and waits for the one that it has not.
func (s *sitting) catchUp() error {
	for range s.Answers {
		if _, err := node.Ask(s.ctx, node.Question{}); err != nil {
			return err
		}
	}
	if s.Pending == nil || s.Pending.Decided {
		return nil
	}
	answer, err := node.Ask(s.ctx, s.question(s.Pending))
	if err != nil {
		return err
	}
	s.showDecision(s.Pending.Title, answer.Value == true, "person")
	return s.change(func() {
		s.Answers++
		s.Pending = &request{Digest: s.Pending.Digest, Title: s.Pending.Title, Decided: true, Allowed: answer.Value == true}
	})
}

// Permit goes by the policy, or else asks a person.
func (s *sitting) Permit(ctx context.Context, call acp.ToolCall) (allowed bool, err error) {
	s.asking.Lock()
	defer s.asking.Unlock()
	asked, earlier := requestOf(s.ctx, call), s.Pending
	switch allowed = s.Permissions == "allow" || slices.Contains(s.Allowed, call.Kind); {
	case ctx.Err() != nil:
		return false, context.Cause(ctx)
	case allowed || s.Permissions == "deny":
		s.showDecision(asked.Title, allowed, "policy")
		return allowed, nil
	case earlier != nil && earlier.Digest == asked.Digest: // It holds once.
		return earlier.Allowed, s.change(func() { s.Pending = nil })
	case len(asked.Message) > longestRequest:
		node.Warn(s.ctx, fmt.Sprintf("The request %q was denied, because it has more than the %d KB that a person is shown.", asked.Title, longestRequest>>10))
		s.showDecision(asked.Title, false, "policy")
		return false, nil
	}
	if err := s.change(func() { s.Pending, s.since = asked, time.Time{} }); err != nil {
		return false, err
	}
	answer, err := s.job.Supervisor.AskAndStay(ctx, s.question(asked))
	if err != nil {
		s.stop(err) // Before the next request has its turn.
		return false, err
	}
	s.showDecision(asked.Title, answer.Value == true, "person")
	return answer.Value == true, s.change(func() { s.Answers, s.Pending, s.since = s.Answers+1, nil, time.Now() })
}

func (s *sitting) showDecision(title string, allowed bool, by string) {
	s.job.Supervisor.Show(node.TranscriptEntry{Kind: "permission", Text: title, Data: value.ObjectOf("allowed", allowed, "by", by)})
}
