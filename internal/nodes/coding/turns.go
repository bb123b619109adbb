package coding

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/weirflow/weir/internal/clients/acp"
	"github.com/weirflow/weir/internal/clients/proc"
	"github.com/weirflow/weir/internal/clients/workshop"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

const (
	clockEvery = 100 * time.Millisecond
	// noteEvery bounds the working time that a crash can hide from the budget.
	noteEvery = 30 * time.Second

	longestReply, longestDetail = 1 << 20, 8 << 10
)

func (s *sitting) command() (c proc.Command, err error) {
	shop, err := workshop.From(s.ctx)
	if err != nil {
		return c, err
	}
	agent, err := shop.Agent(s.ctx, s.Agent)
	if err != nil {
		return c, err
	}
	c = proc.Command{Path: agent.Command, Args: agent.Args, Env: s.workspace.environment(), Dir: s.workspace.Dir}
	for name, text := range agent.Env {
		if text, err = s.job.Supervisor.Expand(text); err != nil {
			return c, err
		}
		c.Env = append(c.Env, name+"="+text)
	}
	c.Witness, err = shop.Witness()
	return c, err
}

// work runs the agent until it has ended its turn. However that goes, the agent has stopped when it returns (DUR-6).
func (s *sitting) work() (err error) {
	command, err := s.command()
	if err != nil {
		return err
	} else if err := s.overBudget(1, 0); err != nil {
		return err
	}
	ctx, stop := context.WithCancelCause(s.ctx)
	s.stop, s.since = stop, time.Now()
	clockStopped := make(chan struct{})
	go s.keepTime(ctx, clockStopped)
	agent, err := acp.Start(ctx, command, s)
	if err == nil {
		err = s.converse(agent)
		agent.Close()
	}
	stop(nil)
	<-clockStopped
	s.asking.Lock() // A request that is still open ends with the context.
	defer s.asking.Unlock()
	if unsaved := s.change(func() { s.since = time.Time{} }); unsaved != nil {
		return unsaved
	}
	return err
}

func (s *sitting) converse(agent *acp.Agent) (err error) {
	s.mu.Lock()
	session, prompt := s.Session, s.Prompt
	if s.Begun {
		prompt = s.resumption()
	}
	s.mu.Unlock()
	if session == "" {
		session, err = agent.Begin()
	} else {
		err = agent.Resume(session)
	}
	for ; err == nil; prompt = "Go on." {
		if err := s.change(func() { s.Session, s.Begun, s.Turns = session, true, s.Turns+1 }); err != nil {
			return err
		}
		s.job.Supervisor.Show(node.TranscriptEntry{Kind: "prompt", Text: prompt, Data: value.ObjectOf("round", s.Rounds)})
		var turn acp.Turn
		if turn, err = agent.Prompt(prompt); err != nil {
			return err
		}
		s.job.Supervisor.Use("agent/"+s.Agent, turn.Usage)
		if turn.Usage.Tokens() == 0 && s.MaxTokens > 0 {
			node.Warn(s.ctx, "The agent reports no tokens for its turns, so max_tokens may not hold it.")
		}
		if err = s.change(func() {
			s.Tokens += turn.Usage.Tokens()
			s.Done, s.Reply = turn.StopReason == "end_turn" && s.overBudget(0, 0) == nil, strings.ToValidUTF8(s.said.Text(s.ctx), "")
		}); err != nil || s.Done {
			return err
		}
		s.mu.Lock()
		err = s.overBudget(1, 0)
		s.mu.Unlock()
		if reason := turn.StopReason; reason != "end_turn" && reason != "max_tokens" && reason != "max_turn_requests" {
			return failure("agent_gave_up", "The agent ended its turn with %.40q. %.500s", reason, proc.Hide(s.ctx, s.Reply))
		}
	}
	return err
}

// overBudget counts in the turns that are about to begin, and the tokens that one under way has shown.
func (s *sitting) overBudget(turns int, tokens int64) error {
	var setting string
	var limit any
	switch {
	case s.MaxTokens > 0 && max(s.Tokens, tokens) > s.MaxTokens:
		setting, limit = "max_tokens", s.MaxTokens
	case s.Seconds > s.Timeout:
		setting, limit = "timeout", s.Timeout
	case s.Turns+turns > s.MaxTurns:
		setting, limit = "max_turns", s.MaxTurns
	case s.ToolCalls > s.MaxToolCalls:
		setting, limit = "max_tool_calls", s.MaxToolCalls
	default:
		return nil
	}
	spent := failure("agent_budget", "The agent was stopped at its %s of %v.", setting, limit)
	spent.Details = value.ObjectOf("budget", setting, "seconds", s.Seconds, "turns", s.Turns, "tool_calls", s.ToolCalls, "tokens", max(s.Tokens, tokens))
	return spent
}

func (s *sitting) keepTime(ctx context.Context, stopped chan<- struct{}) {
	defer close(stopped)
	look, save := time.Tick(clockEvery), time.Tick(noteEvery)
	for {
		var err error
		select {
		case <-look:
			s.mu.Lock()
			if s.readClock(); !s.Done {
				err = s.overBudget(0, 0)
			}
			s.mu.Unlock()
		case <-save:
			err = s.change(func() {})
		case <-ctx.Done():
			return
		}
		if err != nil {
			s.stop(err)
		}
	}
}

// Update shows what the agent does, and holds it to its budget.
func (s *sitting) Update(u acp.Update) {
	show := s.job.Supervisor.Show
	switch {
	case u.Call != nil:
		input, output := proc.Hide(s.ctx, string(u.Call.RawInput)), proc.Hide(s.ctx, u.Call.Output())
		data := value.ObjectOf("id", u.Call.ID, "kind", u.Call.Kind, "status", u.Call.Status, "truncated", max(len(input), len(output)) > longestDetail)
		for _, part := range [][2]string{{"input", input}, {"output", output}} {
			if part[1] != "" {
				data.Set(part[0], strings.ToValidUTF8(part[1][:min(len(part[1]), longestDetail)], ""))
			}
		}
		show(node.TranscriptEntry{Kind: "tool", Text: u.Call.Title, Data: data})
	case u.Plan != nil:
		steps, _ := value.From(u.Plan)
		show(node.TranscriptEntry{Kind: "plan", Data: value.ObjectOf("steps", steps)})
	case u.Thought != "":
		show(node.TranscriptEntry{Kind: "thought", Text: u.Thought})
	case u.Message != "":
		show(node.TranscriptEntry{Kind: "message", Text: u.Message})
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if u.NewCall {
		s.ToolCalls, s.acted = s.ToolCalls+1, true
	} else if u.Message != "" && s.acted {
		s.acted = false
		s.said = proc.Head{Limit: longestReply}
	}
	if _, _ = s.said.Write([]byte(u.Message)); s.said.Cut {
		node.Warn(s.ctx, fmt.Sprintf("The agent's reply is cut at %d MB.", longestReply>>20))
	}
	if err := s.overBudget(0, u.Context); err != nil {
		s.stop(err)
	}
}
