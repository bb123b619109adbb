package acp

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	sdk "github.com/coder/acp-go-sdk"

	"github.com/weirflow/weir/node"
)

// Begin starts a conversation, and returns its id.
func (a *Agent) Begin() (string, error) {
	made, err := request[sdk.NewSessionResponse](a, longestSetUp, sdk.AgentMethodSessionNew, sdk.NewSessionRequest{Cwd: a.dir, McpServers: []sdk.McpServer{}})
	if a.session = made.SessionId; err == nil && a.session == "" {
		err = broken("gave its conversation no id")
	}
	return string(a.session), err
}

// Resume takes up a conversation, or fails. It never starts an empty one (DUR-24).
func (a *Agent) Resume(id string) (err error) {
	switch a.session = sdk.SessionId(id); {
	case a.can.SessionCapabilities.Resume != nil:
		_, err = request[json.RawMessage](a, longestSetUp, sdk.AgentMethodSessionResume, sdk.ResumeSessionRequest{SessionId: a.session, Cwd: a.dir})
	case a.can.LoadSession:
		_, err = request[json.RawMessage](a, longestSetUp, sdk.AgentMethodSessionLoad, sdk.LoadSessionRequest{SessionId: a.session, Cwd: a.dir, McpServers: []sdk.McpServer{}})
	default:
		err = &node.Error{Code: "agent_failed", Message: "It offers neither session/resume nor session/load."}
	}
	if refusal, is := errors.AsType[*node.Error](err); is && refusal.Code == "agent_failed" {
		return &node.Error{Code: "agent_cannot_resume", Message: "The agent cannot take up its conversation. " + refusal.Message}
	}
	return err
}

// Turn is how one ended.
type Turn struct {
	// StopReason is "end_turn", "max_tokens", "max_turn_requests", "refusal" or "cancelled".
	StopReason string
	Usage      node.Usage
}

// Prompt lasts for as long as the agent works, since only a budget may end that (DUR-16).
func (a *Agent) Prompt(text string) (Turn, error) {
	a.inTurn.Store(&a.session)
	reply, err := request[struct {
		StopReason string
		Usage      map[string]any
	}](a, 0, sdk.AgentMethodSessionPrompt, sdk.PromptRequest{SessionId: a.session, Prompt: []sdk.ContentBlock{sdk.TextBlock(text)}})
	if err != nil {
		return Turn{}, err
	}
	a.inTurn.Store(nil)
	counts := map[string]int64{} // An agent may spell a count in either way, or in both (DUR-24).
	for name, count := range reply.Usage {
		n, _ := count.(float64)
		counts[strings.ToLower(strings.ReplaceAll(name, "_", ""))] = int64(min(max(n, 0), 1e15))
	}
	return Turn{reply.StopReason, node.Usage{InputTokens: counts["inputtokens"], OutputTokens: counts["outputtokens"], Calls: 1}}, nil
}

// handle answers an agent's requests. Weir offers it no files and no terminal, since it has the worktree.
func (a *Agent) handle(_ context.Context, method string, params json.RawMessage) (any, *sdk.RequestError) {
	if method != sdk.ClientMethodSessionRequestPermission {
		return nil, sdk.NewMethodNotFound(method)
	}
	var asked struct {
		ToolCall ToolCall
		Options  []sdk.PermissionOption
	}
	if err := json.Unmarshal(params, &asked); err != nil {
		return nil, sdk.NewInvalidParams(err.Error())
	}
	allowed, err := a.host.Permit(a.ctx, a.calls.merge(asked.ToolCall))
	if err != nil {
		a.fail(err)
		<-a.stopped // Any answer would be a decision that nobody has made.
		return sdk.RequestPermissionResponse{Outcome: sdk.NewRequestPermissionOutcomeCancelled()}, nil
	}
	// "Always" would allow calls that nobody has seen.
	kinds := []sdk.PermissionOptionKind{sdk.PermissionOptionKindRejectOnce, sdk.PermissionOptionKindRejectAlways}
	if allowed {
		kinds = []sdk.PermissionOptionKind{sdk.PermissionOptionKindAllowOnce}
	}
	for _, kind := range kinds {
		if i := slices.IndexFunc(asked.Options, func(o sdk.PermissionOption) bool { return o.Kind == kind }); i >= 0 {
			return sdk.RequestPermissionResponse{Outcome: sdk.NewRequestPermissionOutcomeSelected(asked.Options[i].OptionId)}, nil
		}
	}
	if allowed {
		a.fail(broken("offers no way to allow one call only"))
	}
	return sdk.RequestPermissionResponse{Outcome: sdk.NewRequestPermissionOutcomeCancelled()}, nil
}
