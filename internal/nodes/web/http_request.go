package web

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/weirflow/weir/internal/clients/outbound"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

const defaultTimeout = 30

type requestIn struct {
	URL             string        `json:"url" title:"URL" tags:"url" doc:"The http or https address to call."`
	Method          string        `json:"method" node:"hidden" default:"GET" enum:"GET,POST,PUT,DELETE,PATCH,HEAD,OPTIONS" doc:"The HTTP method."`
	Headers         *value.Object `json:"headers" node:"hidden" tags:"header" default:"{}" doc:"Headers by name. A list sends the header once for each item."`
	Body            any           `json:"body" node:"hidden" tags:"json" format:"multiline" doc:"Text is sent as it is, and anything else as JSON. GET and HEAD send none."`
	Timeout         int           `json:"timeout" node:"hidden" default:"30" min:"1" max:"300" doc:"How many seconds the whole call may take."`
	FollowRedirects bool          `json:"follow_redirects" node:"hidden" default:"true" doc:"Follow up to five redirects. Credentials never follow one to another origin."`
	AllowInternal   bool          `json:"allow_internal_requests" node:"closed" default:"false" doc:"Let every node of this type call private addresses."`
}

type requestOut struct {
	response
	URL         string `json:"url" title:"URL" doc:"The address that was asked for."`
	Method      string `json:"method" doc:"The method that was used."`
	RequestTime int64  `json:"request_time" doc:"When the request was sent, in Unix seconds."`
	File        any    `json:"file" node:"hidden" doc:"A body that is not text, as name, media_type, size and base64. Otherwise null."`
}

func httpRequest() *node.Processor {
	return node.New("flowdrop_node_processor:http_request", call,
		node.Waits, node.HasSideEffects, node.ResolvesFlowTags, node.StandIn(pretendCall).OnRequest(),
		node.IdempotentWhen(func(params *value.Object) bool { return idempotent(params.Text("method")) }),
		node.Description{
			Label:        "HTTP Request",
			Summary:      "Calls a URL and gives the response. A status of 400 or more fails the node.",
			Category:     "tools",
			Icon:         "mdi:api",
			Confirmation: "ask",
			Tool:         true,
		})
}

func idempotent(method string) bool {
	return slices.Contains([]string{"GET", "HEAD", "OPTIONS", "PUT", "DELETE"}, cmp.Or(method, http.MethodGet))
}

func (in requestIn) limit(ctx context.Context) (context.Context, context.CancelFunc) {
	seconds := cmp.Or(in.Timeout, defaultTimeout)
	return context.WithTimeoutCause(ctx, time.Duration(seconds)*time.Second, fmt.Errorf("%w of %d s", errTimeout, seconds))
}

func call(ctx context.Context, in requestIn) (requestOut, error) {
	in.URL = strings.TrimSpace(in.URL)
	limited, cancel := in.limit(ctx)
	defer cancel()
	req, err := newRequest(limited, in)
	if err != nil {
		return requestOut{}, err
	}

	job := node.JobFrom(ctx)
	sent := job.Now()
	resp, err := job.HTTP.Do(req, node.HTTPOptions{AllowInternal: in.AllowInternal, NoRedirects: !in.FollowRedirects})
	if err != nil {
		return requestOut{}, callFailure(ctx, req, err)
	}
	defer resp.Body.Close()
	body, err := io.ReadAll(resp.Body)
	if err != nil {
		return requestOut{}, callFailure(ctx, req, err)
	}

	answer, file := readResponse(ctx, resp, body)
	if resp.StatusCode >= http.StatusBadRequest {
		return requestOut{}, statusFailure(req, answer, outbound.RetryAfter(resp.Header, job.Now()))
	}
	return requestOut{response: answer, URL: in.URL, Method: req.Method, RequestTime: sent.Unix(), File: file}, nil
}

// pretendCall builds the request, so that a faulty one still fails.
func pretendCall(ctx context.Context, in requestIn) (requestOut, error) {
	in.URL = strings.TrimSpace(in.URL)
	req, err := newRequest(ctx, in)
	if err != nil {
		return requestOut{}, err
	}
	node.TestNote(ctx, "No request was sent. It would have been %s %s.", req.Method, in.URL)
	empty := response{StatusCode: http.StatusOK, Headers: &value.Object{}, Body: "{}", JSON: &value.Object{}}
	return requestOut{response: empty, URL: in.URL, Method: req.Method, RequestTime: node.JobFrom(ctx).Now().Unix()}, nil
}
