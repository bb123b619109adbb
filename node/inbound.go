package node

import (
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/weirflow/weir/value"
)

const (
	// HasInboundToken marks a trigger that a server addresses at /hooks/{token}. The
	// server mints the token, and shows it to editors in the injected [SettingToken].
	// The node's own code never sees it. It goes with a [HandlesInboundRequest].
	HasInboundToken Capability = "has_inbound_token"
	// TakesRequests is the capability of a processor with a [HandlesInboundRequest].
	TakesRequests Capability = "handles_inbound_request"
	// SupportsTestListen lets the editor wait for one event of a draft's trigger,
	// which must have a [HandlesInboundRequest] or a [ListensTo].
	SupportsTestListen Capability = "supports_test_listen"
)

// SettingToken is injected into a processor that declares [HasInboundToken].
const SettingToken = "token"

// Request is what has arrived at a trigger's address. It must not be changed.
type Request struct {
	Method string
	Header http.Header
	// Query and Body are as they were sent, as a signature needs them.
	Query string
	Body  []byte
	At    time.Time
	// Files makes files for the event. They are kept only if the request is accepted.
	Files Files
}

// ReplyMode says when the sender of a request is answered.
type ReplyMode string

const (
	// ReplyAuto waits for a node that [Responds], if the trigger leads to one, and otherwise for nothing.
	ReplyAuto ReplyMode = "auto"
	// ReplyAtOnce answers as soon as the run is stored.
	ReplyAtOnce ReplyMode = "at_once"
	// ReplyAtEnd answers with the run's outputs, unless a node responds first.
	ReplyAtEnd ReplyMode = "at_end"
)

// Verdict is a trigger's decision on a request. Its zero value refuses.
type Verdict struct {
	Accept bool
	// Event is what the run's "__event__" will be. It must hold no credentials.
	Event *value.Object
	// Key, unless empty, starts one run, however many requests have it.
	Key string
	// Reply defaults to [ReplyAuto].
	Reply ReplyMode
	// PerMinute, unless 0, limits the requests that the trigger accepts.
	PerMinute int

	// Reason explains a refusal to an author who is listening for a test event.
	// The sender is told only what it would be told of an unknown token.
	Reason string
	// Malformed tells the sender the Reason too. It is for one who has passed every check.
	Malformed bool
}

// HandlesInboundRequest checks and captures a request, before any run exists. An
// error or a panic is a refusal. The settings have their secrets and vars filled in,
// and in the run those that hold a secret have their defaults instead.
type HandlesInboundRequest func(ctx context.Context, settings *value.Object, req *Request) (Verdict, error)

func (f HandlesInboundRequest) apply(p *Processor) {
	p.inbound = f
	IsStart.apply(p)
	IsTrigger.apply(p)
	TakesRequests.apply(p)
}

// HandleRequest calls the processor's [HandlesInboundRequest]. With none, it refuses.
func (p *Processor) HandleRequest(ctx context.Context, settings *value.Object, req *Request) (Verdict, error) {
	if p.inbound == nil {
		return Verdict{}, nil
	}
	return p.inbound(ctx, p.numbers.forNulls(ctx, settings), req)
}

// StartsByItself reports whether publishing is all that the processor needs to start runs.
func (p *Processor) StartsByItself() bool {
	return p.inbound != nil || p.listensTo != nil || p.Has(IsScheduledTrigger)
}

func (p *Processor) injectToken() {
	switch {
	case p.Has(HasInboundToken) != (p.inbound != nil) || p.Has(TakesRequests) != (p.inbound != nil):
		p.fault = errors.New("it must declare both HasInboundToken and a HandlesInboundRequest, or neither")
	case p.Has(SupportsTestListen) && p.inbound == nil && p.listensTo == nil:
		p.fault = errors.New("it declares SupportsTestListen, and has neither a HandlesInboundRequest nor a ListensTo")
	case p.inbound != nil && p.parameters.Object("properties").Has(SettingToken):
		p.fault = errors.New(`it declares HasInboundToken, so the parameter "token" is the server's`)
	case p.inbound != nil:
		p.parameters = withProperty(p.parameters, SettingToken, value.ObjectOf(
			"type", "string", "title", "Token", "readOnly", true, "configurable", true, "connectable", false,
			"description", "The end of the node's address, /hooks/TOKEN. A server mints it, and ignores one that it is given."))
	}
}
