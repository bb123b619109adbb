package coding

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/weirflow/weir/internal/clients/proc"
	"github.com/weirflow/weir/internal/nodes/question"
	"github.com/weirflow/weir/internal/suggest"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

type agentIn struct {
	Agent        string   `json:"agent" node:"setting,required" format:"agent" doc:"The name under which an admin has registered it."`
	Task         string   `json:"task" node:"required" format:"multiline" doc:"What to do."`
	Feedback     string   `json:"feedback" node:"hidden" default:"" format:"multiline" doc:"More for a later round, beside the comments of the gates."`
	Permissions  string   `json:"permissions" node:"setting" default:"ask" enum:"ask,allow,deny" doc:"What becomes of its requests for permission."`
	Allowed      []string `json:"allowed" node:"setting,verbatim" title:"Always allowed" doc:"The kinds of request that are granted even so: read, search, think, edit, delete, move, execute, fetch, switch_mode, other."`
	MaxRounds    int      `json:"max_rounds" node:"setting" default:"4" min:"1" doc:"How often the node may run: once for the task, and once for each rework."`
	Timeout      float64  `json:"timeout" node:"setting" default:"3600" min:"0.01" max:"604800" doc:"The seconds that it may work, in all rounds. Waiting for a person does not count."`
	MaxTurns     int      `json:"max_turns" node:"setting" group:"advanced" default:"20" min:"1" doc:"How many prompts it may get: one a round, and one whenever it must be told to go on."`
	MaxToolCalls int      `json:"max_tool_calls" node:"setting" group:"advanced" default:"2000" min:"1" doc:"How many tools it may call, in all rounds."`
	MaxTokens    int64    `json:"max_tokens" node:"setting" group:"advanced" default:"0" min:"0" doc:"How many tokens it may report, in all rounds, or 0 for any number."`
	Message      string   `json:"commit_message" node:"hidden" default:"" format:"multiline" group:"advanced" doc:"For what it leaves uncommitted. The default is the task."`
	question.Asking
}

type agentOut struct {
	Reply  string `json:"reply" doc:"Its last message."`
	Commit string `json:"commit" doc:"The workspace's commit, with all that it has changed."`
	Files  []any  `json:"files" node:"hidden" doc:"The paths that differ from the base."`
	Round  int    `json:"round" node:"hidden" doc:"Counts from 1."`
}

var toolKinds = []string{"read", "search", "think", "edit", "delete", "move", "execute", "fetch", "switch_mode", "other"}

func codingAgent() *node.Processor {
	return node.New("weir:coding_agent", runAgent, supervised("Coding Agent", "mdi:robot-industrial-outline", "Has an agent work on a task in the run's workspace.", "skip",
		node.HasSideEffects, node.Idempotent, node.PausesRun, node.HasTranscript, node.ValidatesSettings(checkKinds), node.StandIn(func(ctx context.Context, in agentIn) (agentOut, error) {
			node.TestNote(ctx, "The agent %q was not started.", in.Agent)
			return agentOut{Files: []any{}, Round: 1}, nil
		}))...)
}

func checkKinds(settings *value.Object, _ node.Expressions) (findings []node.Finding) {
	for _, kind := range settings.List("allowed") {
		if !slices.Contains(toolKinds, value.Text(kind)) {
			findings = append(findings, node.Finding{Setting: "allowed", Message: fmt.Sprintf("there is no kind %s.", value.JSON(kind)), Hint: suggest.Hint(value.Text(kind), toolKinds)})
		}
	}
	return findings
}

func runAgent(ctx context.Context, in agentIn) (out agentOut, err error) {
	if strings.TrimSpace(in.Task) == "" {
		return out, node.Invalid("The task is empty.")
	}
	w, err := openWorkspace(ctx)
	if err != nil {
		return out, err
	}
	defer w.close()
	s := &sitting{ctx: ctx, agentIn: in, workspace: w, job: node.JobFrom(ctx), said: proc.Head{Limit: longestReply}}
	if err := s.takeUp(); err != nil {
		return out, err
	} else if !s.Done {
		if err := s.work(); err != nil {
			return out, err
		}
	}
	out = agentOut{Reply: strings.TrimSpace(s.Reply), Round: s.Rounds, Files: []any{}}
	if out.Commit, err = w.head(ctx, s.commitMessage()); err != nil {
		return out, err
	}
	diff, err := w.diff(ctx, out.Commit, 0)
	for _, file := range diff.Files {
		out.Files = append(out.Files, file.Path)
	}
	return out, err
}

func (s *sitting) commitMessage() string {
	const longestSubject = 72
	message := strings.TrimSpace(s.Task)
	if s.Message != "" {
		return s.Message
	} else if s.Rounds > 1 {
		message = "Rework: " + message
	}
	subject, _, _ := strings.Cut(message, "\n")
	if runes := []rune(strings.TrimSpace(subject)); len(runes) > longestSubject {
		subject = string(runes[:longestSubject-1]) + "…"
	}
	if subject == message {
		return message
	}
	return subject + "\n\n" + strings.TrimSpace(strings.TrimPrefix(message, subject))
}
