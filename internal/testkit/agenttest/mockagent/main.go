// Command mockagent is a coding agent for tests, on the ACP SDK. It does what the lines
// of its prompts say, and keeps its conversations in the folder $SESSIONS.
//
//	@say TEXT          a message, in two chunks, with variables filled in
//	@plan TEXT         a thought and a plan
//	@write PATH TEXT   a tool call that writes a file
//	@ask KIND PATH     a request for permission, after which the file says yes or no
//	@sh SCRIPT         a tool call that runs a script
//	@get URL           a wait, for as long as the server holds the request
//	@recall            a message that counts the conversation's prompts
//	@context N         news that the conversation has so many tokens
//	@stop REASON       the turn's end
//
// "mockagent get URL" only waits. $RESUME is "load" (the default), "resume" or "none".
package main

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	acp "github.com/coder/acp-go-sdk"
)

type agent struct {
	acp.Agent // Weir calls no other method.
	ready     chan struct{}
	conn      *acp.AgentSideConnection
	open      acp.SessionId
}

func main() {
	if len(os.Args) == 3 && os.Args[1] == "get" {
		if err := get(os.Args[2]); err != nil {
			log.Fatal(err)
		}
		return
	}
	a := &agent{ready: make(chan struct{})}
	a.conn = acp.NewAgentSideConnection(a, os.Stdout, os.Stdin)
	close(a.ready)
	<-a.conn.Done()
}

func get(url string) error {
	response, err := http.Get(url)
	if err != nil {
		return err
	}
	return response.Body.Close()
}

func fileOf(id acp.SessionId) string { return filepath.Join(os.Getenv("SESSIONS"), string(id)) }

func (a *agent) Initialize(context.Context, acp.InitializeRequest) (acp.InitializeResponse, error) {
	<-a.ready
	can := acp.AgentCapabilities{LoadSession: cmp.Or(os.Getenv("RESUME"), "load") == "load"}
	if os.Getenv("RESUME") == "resume" {
		can.SessionCapabilities.Resume = &acp.SessionResumeCapabilities{}
	}
	return acp.InitializeResponse{ProtocolVersion: acp.ProtocolVersionNumber, AgentCapabilities: can}, nil
}

func (a *agent) NewSession(_ context.Context, p acp.NewSessionRequest) (acp.NewSessionResponse, error) {
	if here, _ := os.Getwd(); here != p.Cwd {
		return acp.NewSessionResponse{}, fmt.Errorf("started in %s, and told to work in %s", here, p.Cwd)
	}
	a.open = acp.SessionId(rand.Text())
	return acp.NewSessionResponse{SessionId: a.open}, os.WriteFile(fileOf(a.open), nil, 0o600)
}

func (a *agent) ResumeSession(_ context.Context, p acp.ResumeSessionRequest) (acp.ResumeSessionResponse, error) {
	a.open = p.SessionId
	_, err := os.Stat(fileOf(a.open))
	return acp.ResumeSessionResponse{}, err
}

// LoadSession replays more than the SDK's client can queue.
func (a *agent) LoadSession(ctx context.Context, p acp.LoadSessionRequest) (acp.LoadSessionResponse, error) {
	_, err := a.ResumeSession(ctx, acp.ResumeSessionRequest{SessionId: p.SessionId})
	for range 1100 {
		a.tell(ctx, acp.UpdateAgentMessageText("replayed"))
	}
	return acp.LoadSessionResponse{}, err
}

func (a *agent) Cancel(context.Context, acp.CancelNotification) error { return nil }

func (a *agent) tell(ctx context.Context, updates ...acp.SessionUpdate) {
	for _, update := range updates {
		_ = a.conn.SessionUpdate(ctx, acp.SessionNotification{SessionId: a.open, Update: update})
	}
}

func (a *agent) Prompt(ctx context.Context, p acp.PromptRequest) (acp.PromptResponse, error) {
	reply := acp.PromptResponse{StopReason: acp.StopReasonEndTurn, Usage: &acp.Usage{InputTokens: 100, OutputTokens: 10, TotalTokens: 110}}
	history, err := os.OpenFile(fileOf(p.SessionId), os.O_APPEND|os.O_WRONLY, 0)
	if err != nil || p.SessionId != a.open {
		return reply, errors.New("that conversation is not open")
	}
	defer history.Close()
	fmt.Fprintf(history, "%q\n", p.Prompt[0].Text.Text)
	for line := range strings.Lines(p.Prompt[0].Text.Text) {
		verb, rest, _ := strings.Cut(strings.TrimSpace(line), " ")
		if verb == "@stop" {
			reply.StopReason = acp.StopReason(rest)
		} else if err := a.do(ctx, verb, rest); err != nil {
			return reply, err
		}
	}
	return reply, nil
}

func (a *agent) do(ctx context.Context, verb, rest string) error {
	first, second, _ := strings.Cut(rest, " ")
	id := acp.ToolCallId(rand.Text())
	switch verb {
	case "@say":
		text := []rune(os.ExpandEnv(rest))
		a.tell(ctx, acp.UpdateAgentMessageText(string(text[:len(text)/2])), acp.UpdateAgentMessageText(string(text[len(text)/2:])))
	case "@plan":
		a.tell(ctx, acp.UpdateAgentThoughtText("First, a plan."), acp.UpdatePlan(acp.PlanEntry{Content: rest, Priority: "high", Status: "in_progress"}))
	case "@recall":
		history, err := os.ReadFile(fileOf(a.open))
		a.tell(ctx, acp.UpdateAgentMessageText(fmt.Sprintf("prompt %d", strings.Count(string(history), "\n"))))
		return err
	case "@context":
		used, _ := strconv.ParseInt(rest, 10, 64)
		a.tell(ctx, acp.SessionUpdate{UsageUpdate: &acp.SessionUsageUpdate{Used: used, Size: 1e6}})
	case "@get":
		return get(rest)
	case "@write":
		a.tell(ctx, acp.StartToolCall(id, "Write "+first, acp.WithStartKind(acp.ToolKindEdit)))
		defer a.tell(ctx, acp.UpdateToolCall(id, acp.WithUpdateStatus("completed"), acp.WithUpdateContent([]acp.ToolCallContent{acp.ToolDiffContent(first, second)})))
		return os.WriteFile(first, []byte(second+"\n"), 0o600)
	case "@sh":
		a.tell(ctx, acp.StartToolCall(id, rest, acp.WithStartKind(acp.ToolKindExecute)))
		defer a.tell(ctx, acp.UpdateToolCall(id, acp.WithUpdateStatus("completed")))
		return exec.Command("sh", "-c", rest).Run()
	case "@ask":
		a.tell(ctx, acp.StartToolCall(id, "Touch "+second, acp.WithStartKind(acp.ToolKind(first)), acp.WithStartRawInput(map[string]string{"path": second})))
		decided, err := a.conn.RequestPermission(ctx, acp.RequestPermissionRequest{SessionId: a.open, ToolCall: acp.ToolCallUpdate{ToolCallId: id}, Options: []acp.PermissionOption{
			{OptionId: "always", Name: "Always", Kind: acp.PermissionOptionKindAllowAlways},
			{OptionId: "yes", Name: "Yes", Kind: acp.PermissionOptionKindAllowOnce}, {OptionId: "no", Name: "No", Kind: acp.PermissionOptionKindRejectOnce},
		}})
		if err != nil || decided.Outcome.Selected == nil {
			return errors.Join(err, errors.New("nobody decided"))
		}
		a.tell(ctx, acp.UpdateToolCall(id, acp.WithUpdateStatus("completed")))
		return os.WriteFile(second, []byte(decided.Outcome.Selected.OptionId+"\n"), 0o600)
	}
	return nil
}
