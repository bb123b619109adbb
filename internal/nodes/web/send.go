package web

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/weirflow/weir/internal/clients/outbound"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

const defaultTimeout = 30

// The kinds of a request's body. With none named, a file is sent as one, text
// as it is, and anything else as JSON.
const (
	BodyJSON      = "json"
	BodyText      = "text"
	BodyForm      = "form"
	BodyMultipart = "multipart"
	BodyFile      = "file"
)

// Request is one HTTP call, as the settings of http_request describe it. The
// defaults in its tags are that node's: Go callers get the zero values.
type Request struct {
	URL             string        `json:"url" title:"URL" tags:"url" doc:"The http or https address to call."`
	Method          string        `json:"method" node:"hidden" default:"GET" enum:"GET,POST,PUT,DELETE,PATCH,HEAD,OPTIONS" doc:"The HTTP method."`
	Credential      string        `json:"credential" extends:"url" node:"setting" format:"credential" doc:"The credential that signs the request in."`
	Query           *value.Object `json:"query" extends:"url" node:"hidden" doc:"Parameters to add to the URL, by name. A list repeats the name."`
	Headers         *value.Object `json:"headers" node:"hidden" tags:"header" default:"{}" doc:"Headers by name. A list sends the header once for each item."`
	Body            any           `json:"body" node:"hidden" tags:"json" format:"multiline" doc:"What to send. GET and HEAD send none."`
	BodyType        string        `json:"body_type" extends:"url" node:"setting" enum:"json,text,form,multipart,file" doc:"If it is unset, text and a file are sent as they are, and anything else as JSON. The body of form and multipart is an object of fields, which in multipart may be files."`
	ResponseType    string        `json:"response_type" extends:"url" node:"setting" enum:"file" doc:"With file, the response's body is streamed to the output file, and not read."`
	Timeout         int           `json:"timeout" node:"hidden" default:"30" min:"1" max:"300" doc:"How many seconds the whole call may take."`
	FollowRedirects bool          `json:"follow_redirects" node:"hidden" default:"true" doc:"Follow up to five redirects. Credentials never follow one to another origin."`
	AcceptStatuses  []int         `json:"accept_statuses" extends:"url" node:"setting" group:"advanced" doc:"Statuses of 400 or more that give a response and no failure, such as 404."`
	RetryStatuses   []int         `json:"retry_statuses" extends:"url" node:"setting" group:"advanced" doc:"Statuses that the node's retries apply to, besides 429 and those from 500."`
	Proxy           string        `json:"proxy" extends:"url" node:"setting" group:"advanced" doc:"The http, https or socks5 address of a proxy to tunnel through."`
	CA              string        `json:"ca_certificate" extends:"url" node:"setting" group:"advanced" title:"CA certificate" format:"multiline" doc:"Certificates in PEM form, to trust besides the system's."`
	AllowInternal   bool          `json:"allow_internal_requests" node:"closed" default:"false" doc:"Let every node of this type call private addresses."`
}

// Response is the outcome of a call that did not fail.
type Response struct {
	response
	URL         string `json:"url" title:"URL" doc:"The address that was asked for."`
	Method      string `json:"method" doc:"The method that was used."`
	RequestTime int64  `json:"request_time" doc:"When the request was sent, in Unix seconds."`
	// File is nil for a body that was read as text.
	File *node.File `json:"file" node:"hidden" doc:"The body, if it is not text or the response type is file. Otherwise null."`
}

// Send makes a call for the job in ctx. A status of 400 or more is an error
// with the code "http_error", which has the response as its details.
func Send(ctx context.Context, in Request) (Response, error) {
	out, _, err := send(ctx, in)
	return out, err
}

// send also gives the last request of a chain of redirects.
func send(ctx context.Context, in Request) (Response, *http.Request, error) {
	in.URL = strings.TrimSpace(in.URL)
	limited, cancel := in.limit(ctx)
	defer cancel()
	req, err := newRequest(limited, in)
	if err != nil {
		return Response{}, nil, err
	}

	job := node.JobFrom(ctx)
	out := Response{URL: in.URL, Method: req.Method, RequestTime: job.Now().Unix()}
	resp, err := job.HTTP.Do(req, in.options())
	if err != nil {
		return Response{}, nil, callFailure(ctx, req, err)
	}
	defer resp.Body.Close()
	failed := resp.StatusCode >= http.StatusBadRequest && !slices.Contains(in.AcceptStatuses, resp.StatusCode)
	if in.ResponseType == BodyFile && resp.StatusCode < http.StatusMultipleChoices {
		out.response = response{StatusCode: resp.StatusCode, Headers: readHeaders(ctx, resp.Header)}
		out.File, err = keep(limited, resp, resp.Body)
	} else {
		out.response, out.File, err = readResponse(ctx, resp, !failed)
	}
	if err != nil {
		return Response{}, nil, callFailure(ctx, req, err)
	} else if failed {
		return Response{}, nil, statusFailure(req, out.response, in.RetryStatuses, outbound.RetryAfter(resp.Header, job.Now()))
	}
	return out, cmp.Or(resp.Request, req), nil
}

// Pretend stands in for [Send] in a test. It builds the request, so that a faulty one still fails.
func Pretend(ctx context.Context, in Request) (Response, error) {
	in.URL = strings.TrimSpace(in.URL)
	req, err := newRequest(ctx, in)
	if err != nil {
		return Response{}, err
	}
	node.TestNote(ctx, "No request was sent. It would have been %s %s.", req.Method, in.URL)
	empty := response{StatusCode: http.StatusOK, Headers: &value.Object{}, Body: "{}", JSON: &value.Object{}}
	return Response{response: empty, URL: in.URL, Method: req.Method, RequestTime: node.JobFrom(ctx).Now().Unix()}, nil
}

// Idempotent reports whether a call with this method is safe to repeat.
func Idempotent(method string) bool {
	return slices.Contains([]string{"GET", "HEAD", "OPTIONS", "PUT", "DELETE"}, cmp.Or(method, http.MethodGet))
}

func (in Request) limit(ctx context.Context) (context.Context, context.CancelFunc) {
	seconds := cmp.Or(in.Timeout, defaultTimeout)
	return context.WithTimeoutCause(ctx, time.Duration(seconds)*time.Second, fmt.Errorf("%w of %d s", errTimeout, seconds))
}

func (in Request) options() node.HTTPOptions {
	return node.HTTPOptions{
		AllowInternal: in.AllowInternal, NoRedirects: !in.FollowRedirects, Streamed: in.ResponseType == BodyFile,
		Credential: strings.TrimSpace(in.Credential), Proxy: strings.TrimSpace(in.Proxy), CA: strings.TrimSpace(in.CA),
	}
}
