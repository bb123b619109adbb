package node

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
)

// Responds marks a node that calls [Respond]. The sender of a request waits for it.
const Responds Capability = "responds_to_request"

// Response answers the request that started a run.
type Response struct {
	Status int         `json:"status"`
	Header http.Header `json:"header,omitzero"`
	Body   string      `json:"body,omitzero"`
	// File, unless nil, is sent in place of Body.
	File *File `json:"file,omitzero"`
}

// Responder keeps a job's response. Nodes use it through [Respond].
type Responder interface{ Respond(Response) }

// serverHeaders frame the message, or reach beyond it to all of the server's origin or to its proxy.
var serverHeaders = []string{
	"connection", "content-length", "keep-alive", "trailer", "transfer-encoding", "upgrade",
	"alt-svc", "clear-site-data", "content-security-policy", "nel", "referrer-policy", "report-to", "service-worker-allowed",
	"set-cookie", "set-cookie2", "strict-transport-security", "x-content-type-options", "x-sendfile",
}

// MaySetHeader reports whether a [Response] may have a header of this name.
func MaySetHeader(name string) bool {
	name = strings.ToLower(name)
	return !slices.Contains(serverHeaders, name) && !strings.HasPrefix(name, "x-accel-")
}

// Respond answers the request that started the run, once the job has finished. The
// run goes on. Only its first response is sent, and with the run's secrets masked.
func Respond(ctx context.Context, response Response) error {
	if response.Status < http.StatusOK || response.Status > 599 {
		return &Error{Code: "invalid_status", Message: fmt.Sprintf("The status is %d, and must be from 200 to 599.", response.Status)}
	}
	for name := range response.Header {
		if !MaySetHeader(name) {
			return &Error{Code: "invalid_header", Message: fmt.Sprintf("A response may not set the header %s.", name)}
		}
	}
	JobFrom(ctx).Responder.Respond(response)
	return nil
}
