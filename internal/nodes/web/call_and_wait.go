package web

import (
	"context"
	"net/http"
	"strings"
	"time"

	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

type callbackIn struct {
	URL           string        `json:"url" node:"required" title:"URL" tags:"url" doc:"The address that is sent callback_url, interrupt_id and payload, as JSON in a POST."`
	Payload       any           `json:"payload" default:"{}" doc:"What the other side needs to do its work."`
	Headers       *value.Object `json:"headers" node:"hidden" tags:"header" default:"{}" doc:"Headers by name."`
	Timeout       int           `json:"timeout" node:"hidden" default:"30" min:"1" max:"300" doc:"How many seconds the POST may take."`
	ExpiresIn     int           `json:"expires_in" node:"hidden" default:"3600" min:"1" max:"3153600000" doc:"How many seconds to wait for the callback."`
	AllowInternal bool          `json:"allow_internal_requests" node:"closed" default:"false" doc:"Let every node of this type call private addresses."`
}

type callbackOut struct {
	Response     any    `json:"response" doc:"The value that the callback brought."`
	InterruptID  string `json:"interrupt_id" node:"hidden" title:"Interrupt ID" doc:"The id that the other side was given."`
	ResponseTime int64  `json:"response_time" node:"hidden" doc:"When the callback came, in Unix seconds."`
	Timeout      bool   `json:"timeout" node:"hidden" doc:"The only output that fires if no callback comes in time. If nothing uses it, the run is cancelled then."`
}

func callAndWait() *node.Processor {
	// Entering it again is safe, since Expect never sends twice.
	return node.New("flowdrop_interrupt:call_and_wait", awaitCallback,
		node.Waits, node.HasSideEffects, node.Idempotent, node.PausesRun, node.ResolvesFlowTags, node.StandIn(pretendCallback).OnRequest(),
		node.Description{
			Label:        "Call and Wait",
			Summary:      "Hands work to another system, and waits until that calls back.",
			Category:     "tools",
			Icon:         "mdi:phone-sync",
			Confirmation: "ask",
		})
}

// awaitCallback keeps the order of INT-20: check the address, store the wait, call.
func awaitCallback(ctx context.Context, in callbackIn) (callbackOut, error) {
	request := Request{URL: strings.TrimSpace(in.URL), Method: http.MethodPost, Headers: in.Headers, Timeout: in.Timeout, FollowRedirects: true, AllowInternal: in.AllowInternal}
	host, err := node.Step(ctx, "check", func() (string, error) { return check(ctx, request) })
	if err != nil {
		return callbackOut{}, err
	}
	answer, err := node.Expect(ctx, node.Question{
		Kind: node.Callback, Message: "Waiting for a callback from " + host + ".",
		ExpiresAt: node.JobFrom(ctx).Now().Add(time.Duration(in.ExpiresIn) * time.Second),
	}, func(ticket node.Ticket) error {
		if ticket.URL == "" {
			node.Warn(ctx, "The callback_url is empty, because no server listens.")
		}
		request.Body = value.ObjectOf("callback_url", ticket.URL, "interrupt_id", ticket.ID, "payload", in.Payload)
		_, err := Send(ctx, request)
		return err
	})
	return callbackOut{Response: answer.Value, InterruptID: answer.QuestionID, ResponseTime: answer.At.Unix()}, err
}

func pretendCallback(ctx context.Context, in callbackIn) (callbackOut, error) {
	sent, err := Pretend(ctx, Request{URL: in.URL, Method: http.MethodPost, Headers: in.Headers})
	node.TestNote(ctx, "No request was sent to %s, and no callback was awaited.", sent.URL)
	return callbackOut{Response: &value.Object{}, ResponseTime: sent.RequestTime}, err
}

// check sends nothing. It returns the host.
func check(ctx context.Context, in Request) (string, error) {
	limited, cancel := in.limit(ctx)
	defer cancel()
	req, err := newRequest(limited, in)
	if err != nil {
		return "", err
	}
	//nolint:bodyclose // A check has no response.
	if _, err := node.JobFrom(ctx).HTTP.Do(req, node.HTTPOptions{AllowInternal: in.AllowInternal, CheckOnly: true}); err != nil {
		return "", callFailure(ctx, req, err)
	}
	return req.URL.Host, nil
}
