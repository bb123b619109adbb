// Package acp is the client's side of the Agent Client Protocol.
package acp

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"strings"
	"sync/atomic"
	"time"

	sdk "github.com/coder/acp-go-sdk"

	"github.com/weirflow/weir/internal/clients/proc"
	"github.com/weirflow/weir/node"
)

const (
	grace = time.Second
	// longestSetUp allows for an agent that is first downloaded (DUR-16).
	longestSetUp = 5 * time.Minute
	longestLine  = 8 << 20
	// mostBytes bounds one turn, or the replay of a conversation.
	mostBytes = 256 << 20
)

// Host hears from an agent.
type Host interface {
	// Update is called in order, and never for the replay of a conversation.
	Update(Update)
	// Permit decides on a tool call. An error ends the agent.
	Permit(ctx context.Context, call ToolCall) (bool, error)
}

// Agent is a running one.
type Agent struct {
	process *proc.Process
	conn    *sdk.Connection
	host    Host
	dir     string
	can     sdk.AgentCapabilities
	session sdk.SessionId
	// ctx ends when the agent must, with the reason as its cause.
	ctx     context.Context
	fail    context.CancelCauseFunc
	stopped chan struct{}
	heard   chan struct{}
	inTurn  atomic.Pointer[sdk.SessionId]
	read    atomic.Int64
	calls   calls
}

// Start starts an agent, and greets it. It lives until ctx ends, or it is closed.
func Start(ctx context.Context, command proc.Command, host Host) (a *Agent, err error) {
	command.Grace = grace
	a = &Agent{host: host, dir: command.Dir, stopped: make(chan struct{}), heard: make(chan struct{})}
	if a.process, err = proc.Start(command); err != nil {
		return nil, &node.Error{Code: "agent_not_started", Message: fmt.Sprintf("The agent cannot be started: %v.", err)}
	}
	a.ctx, a.fail = context.WithCancelCause(ctx)
	rest, forward := io.Pipe()
	a.conn = sdk.NewConnection(a.handle, a.process.Stdin, rest)
	a.conn.SetLogger(slog.New(slog.DiscardHandler))
	go a.listen(forward)
	go a.stopWhenDue(rest)

	greeting, err := request[sdk.InitializeResponse](a, longestSetUp, sdk.AgentMethodInitialize, sdk.InitializeRequest{
		ProtocolVersion: sdk.ProtocolVersionNumber, ClientInfo: &sdk.Implementation{Name: "weir", Version: "1"},
	})
	if a.can = greeting.AgentCapabilities; err == nil && greeting.ProtocolVersion != sdk.ProtocolVersionNumber {
		err = broken("speaks version %d of the protocol, and Weir speaks %d", greeting.ProtocolVersion, sdk.ProtocolVersionNumber)
	}
	if err != nil {
		a.Close()
		return nil, err
	}
	return a, nil
}

func broken(format string, args ...any) error {
	return &node.Error{Code: "agent_protocol", Message: "The agent " + fmt.Sprintf(format, args...) + "."}
}

func (a *Agent) stopWhenDue(rest io.Closer) {
	defer close(a.stopped)
	select {
	case <-a.ctx.Done():
	case <-a.process.Exited(): // A child of its own may keep its output open.
		select {
		case <-a.heard:
		case <-time.After(grace):
		}
	}
	if session := a.inTurn.Load(); session != nil {
		told := make(chan error, 1) // It may have stopped reading.
		go func() {
			told <- a.conn.SendNotification(context.Background(), sdk.AgentMethodSessionCancel, sdk.CancelNotification{SessionId: *session})
		}()
		select {
		case <-told:
		case <-time.After(grace / 10):
		}
	}
	a.process.Stop()
	<-a.heard
	rest.Close()
}

// Close returns once the agent and all that it has started have ended.
func (a *Agent) Close() {
	a.fail(nil)
	<-a.stopped
}

// listen takes updates itself, since the SDK drops a connection on which a thousand are
// waiting, as in a replay. It also ends an agent whose output is not the protocol.
func (a *Agent) listen(forward *io.PipeWriter) {
	defer close(a.heard)
	defer forward.Close()
	lines := bufio.NewScanner(a.process.Stdout)
	lines.Buffer(nil, longestLine)
	for lines.Scan() {
		var message struct {
			JSONRPC, Method string
			ID              json.RawMessage
			Params          json.RawMessage
		}
		switch line := bytes.TrimSpace(lines.Bytes()); {
		case a.read.Add(int64(len(lines.Bytes()))+64) > mostBytes:
			a.fail(&node.Error{Code: "output_flood", Message: fmt.Sprintf("The agent sent more than %d MB in one turn.", mostBytes>>20)})
			return
		case len(line) == 0:
		case json.Unmarshal(line, &message) != nil || message.JSONRPC != "2.0" || message.Method == "" && message.ID == nil:
			a.fail(broken("wrote something that is not the Agent Client Protocol: %.200q", strings.ToValidUTF8(proc.Hide(a.ctx, string(line)), "")))
			return
		case message.Method == sdk.ClientMethodSessionUpdate:
			if err := a.update(message.Params); err != nil {
				a.fail(broken("sent an update that cannot be read: %v", err))
				return
			}
		case message.ID != nil || message.Method == "$/cancel_request":
			_, _ = forward.Write(append(bytes.Clone(line), '\n'))
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		a.fail(broken("sent a message of more than %d MB", longestLine>>20))
	}
}

// request gives the agent's own refusal, or else why it has ended.
func request[Reply any](a *Agent, patience time.Duration, method string, params any) (Reply, error) {
	if patience > 0 {
		defer time.AfterFunc(patience, func() { a.fail(broken("has not answered %s in %v", method, patience)) }).Stop()
	}
	a.read.Store(0)
	var reply Reply
	raw, err := sdk.SendRequest[json.RawMessage](a.conn, a.ctx, method, params)
	if err == nil && a.ctx.Err() == nil {
		if err := json.Unmarshal(raw, &reply); err != nil && len(raw) > 0 {
			return reply, broken("answered %s with something that cannot be read: %v", method, err)
		}
		return reply, nil
	} else if a.ctx.Err() != nil {
		return reply, context.Cause(a.ctx)
	}
	refusal, refused := errors.AsType[*sdk.RequestError](err)
	select {
	case <-a.heard:
	case <-a.process.Exited():
	case <-time.After(grace / 10):
		if refused {
			return reply, refusalOf(a.ctx, method, refusal)
		}
	}
	state, stderr := a.process.LastWords(a.ctx)
	if refused && refusal.Code != sdk.NewInternalError(nil).Code {
		return reply, refusalOf(a.ctx, method, refusal)
	}
	return reply, &node.Error{Code: "agent_exited", Message: strings.TrimSpace(fmt.Sprintf("The agent ended (%s) before it had answered %s. %s", state, method, stderr))}
}

func refusalOf(ctx context.Context, method string, refusal *sdk.RequestError) error {
	said := proc.Hide(ctx, refusal.Message)
	if refusal.Code == sdk.NewAuthRequired(nil).Code {
		return &node.Error{Code: "agent_not_signed_in", Message: fmt.Sprintf("The agent needs a key or a sign-in, which its registration can pass in the environment. It said: %.500s", said)}
	}
	detail, _ := json.Marshal(refusal.Data)
	return &node.Error{Code: "agent_failed", Message: fmt.Sprintf("The agent refused %s: %.500s %.500s", method, said, strings.TrimPrefix(proc.Hide(ctx, string(detail)), "null"))}
}
