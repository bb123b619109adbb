package web

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

var errTimeout = errors.New("it took longer than its timeout")

// describe leaves out the password and the query, where secrets travel.
func describe(req *http.Request) string {
	return fmt.Sprintf("%s %s://%s%.200s", req.Method, req.URL.Scheme, req.URL.Host, req.URL.EscapedPath())
}

// statusFailure hands the whole response to the error edge.
func statusFailure(req *http.Request, answer response, alsoRetry []int, wait time.Duration) error {
	code := answer.StatusCode
	failure := &node.Error{
		Code:      "http_error",
		Message:   strings.TrimSpace(fmt.Sprintf("%s answered %d %s", describe(req), code, http.StatusText(code))) + ".",
		Retryable: code == http.StatusTooManyRequests || code >= http.StatusInternalServerError || slices.Contains(alsoRetry, code),
		Details:   value.ObjectOf("status_code", code, "headers", answer.Headers, "body", answer.Body, "json", answer.JSON),
	}
	if failure.Retryable {
		failure.RetryAfter = wait
	}
	return failure
}

// callFailure explains a call that brought no whole response. The job's context
// tells a cancelled run from the request's own timeout.
func callFailure(job context.Context, req *http.Request, err error) error {
	if job.Err() != nil {
		return job.Err()
	}
	if refusal, ok := errors.AsType[*node.Error](err); ok {
		return refusal
	}
	code := "connection_failed"
	if cause := context.Cause(req.Context()); errors.Is(cause, errTimeout) {
		code, err = "timeout", cause
	}
	return &node.Error{
		Code:      code,
		Message:   fmt.Sprintf("%s failed: %v.", describe(req), withoutURL(err)),
		Retryable: worthRetrying(req.Method, err),
	}
}

// worthRetrying is false for a POST that the server may already have acted on.
func worthRetrying(method string, err error) bool {
	if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return false
	}
	network, ok := errors.AsType[*net.OpError](err)
	return Idempotent(method) || ok && network.Op == "dial"
}
