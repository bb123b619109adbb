package coding

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/weirflow/weir/internal/clients/proc"
	"github.com/weirflow/weir/node"
)

// conversation is a run's note of one agent node, over all its jobs. Its JSON form is a stored format.
type conversation struct {
	Session   string  `json:"session,omitzero"`
	Rounds    int     `json:"rounds"`
	Turns     int     `json:"turns"`
	ToolCalls int     `json:"tool_calls"`
	Tokens    int64   `json:"tokens"`
	Seconds   float64 `json:"seconds"`
	// Told is the task that the agent has been given.
	Told string `json:"told"`
	round
}

// round is the part that belongs to one job.
type round struct {
	Job    string `json:"job"`
	Prompt string `json:"prompt"`
	// Begun is set once the prompt may have reached the agent.
	Begun bool `json:"begun,omitzero"`
	// Answers counts those that have been taken from the job's questions.
	Answers int `json:"answers,omitzero"`
	// Pending is the request that a person is being asked about, or has decided on while the agent was away.
	Pending *request `json:"pending,omitzero"`
	Done    bool     `json:"done,omitzero"`
	Reply   string   `json:"reply,omitzero"`
}

// sitting is one entry into an agent's job.
type sitting struct {
	ctx context.Context
	job *node.Job
	agentIn
	workspace *workspace
	// stop ends the agent, for a reason.
	stop context.CancelCauseFunc
	// asking has requests for permission take turns.
	asking sync.Mutex

	// mu guards the rest while the agent runs.
	mu sync.Mutex
	conversation
	// since is when its clock was last read, and zero while that stands still.
	since time.Time
	said  proc.Head
	// acted is set when a tool has been called since its last words.
	acted bool
}

func (s *sitting) key() string { return "agent " + s.job.NodeID }

// change also stores the conversation.
func (s *sitting) change(edit func()) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.readClock()
	edit()
	return note(s.ctx, s.key(), s.conversation)
}

func (s *sitting) readClock() {
	if now := time.Now(); !s.since.IsZero() {
		s.Seconds, s.since = s.Seconds+now.Sub(s.since).Seconds(), now
	}
}

// takeUp begins a round, or finds where this job's one stands.
func (s *sitting) takeUp() error {
	if err := noted(s.ctx, s.key(), &s.conversation); err != nil {
		return err
	} else if s.Job == s.job.ID {
		return s.catchUp()
	} else if s.Rounds >= s.MaxRounds {
		return failure("rework_exhausted", "The agent has had its %d rounds, and the change is still sent back.", s.MaxRounds)
	}
	prompt, err := s.nextPrompt()
	if err != nil {
		return err
	}
	return s.change(func() { s.Rounds, s.Told, s.round = s.Rounds+1, s.Task, round{Job: s.job.ID, Prompt: prompt} })
}

// nextPrompt has what the gates hold against the commit, and the task unless the agent knows it.
func (s *sitting) nextPrompt() (string, error) {
	commit, err := s.workspace.head(s.ctx, "")
	if err != nil {
		return "", err
	}
	verdicts, err := evidence(s.ctx, commit, allGates(s.ctx))
	var parts []string
	for _, v := range verdicts {
		if v.Status == failed {
			parts = append(parts, fmt.Sprintf("The gate %q has sent the change back. Mend what it says:\n\n%s", v.Gate, v.Comments))
		}
	}
	if s.Feedback != "" {
		parts = append(parts, s.Feedback)
	}
	if s.Session == "" || s.Task != s.Told || parts == nil {
		parts = append([]string{s.Task}, parts...)
	}
	return strings.Join(parts, "\n\n"), err
}

// resumption is the prompt after a stop. It repeats the round's, which may never have arrived.
func (s *sitting) resumption() string {
	text := "You were interrupted, and your changes so far are in the working tree. Go on with this:\n\n" + s.Prompt
	if p := s.Pending; p != nil && p.Allowed {
		text += fmt.Sprintf("\n\nYour request %q has been allowed. Make the same call again.", p.Title)
	} else if p != nil {
		text += fmt.Sprintf("\n\nYour request %q has been denied.", p.Title)
	}
	return text
}
