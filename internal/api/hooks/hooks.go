// Package hooks is the door for requests to a trigger's address. The address, and
// whatever its node checks, are all the authority that they need.
package hooks

import (
	"context"
	"io"
	"maps"
	"net/http"
	"strings"

	"github.com/weirflow/weir/internal/api"
	"github.com/weirflow/weir/internal/engine"
	"github.com/weirflow/weir/internal/service"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

// policy gives a response an origin of its own and no scripts or forms, since
// its author is not trusted with the origin of the console.
const policy = "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data: https:; frame-ancestors 'none'"

// Mount adds the door to the table of routes.
func Mount(router *api.Router) {
	for _, method := range []string{http.MethodGet, http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete} {
		router.Add(api.Route{Method: method, Path: service.HookPath + "{token...}", Public: true, Handle: door{router.Service}.take, Refuse: refuse})
	}
}

type door struct{ *service.Service }

// standing is the reply where no node has given one. It says nothing of why a run failed.
type standing struct {
	ID      string        `json:"id,omitzero"`
	Status  string        `json:"status"`
	Outputs *value.Object `json:"outputs,omitzero"`
}

func (d door) take(w http.ResponseWriter, req *http.Request) error {
	body, err := api.ReadBody(w, req) // First, so that its limit is the same for every token.
	if err != nil {
		return err
	}
	received, err := d.Receive(req.Context(), req.PathValue("token"), api.AddressOf(req),
		&node.Request{Method: req.Method, Header: req.Header, Query: req.URL.RawQuery, Body: body})
	if err != nil {
		return err
	} else if received.Outcome == nil {
		return api.WriteJSON(w, http.StatusAccepted, standing{Status: service.Captured})
	}
	w.Header().Set("Weir-Run-Id", received.RunID)
	if received.Duplicate {
		w.Header().Set("Weir-Duplicate", "true")
	}
	status, reply := http.StatusOK, standing{ID: received.RunID, Status: string(received.Status)}
	switch {
	case received.Reply != node.ReplyAtOnce && received.Response != nil:
		return d.respond(req.Context(), w, received.Response)
	case received.Reply == node.ReplyAtOnce || !received.Status.Final():
		status = http.StatusAccepted
	case received.Status != engine.StatusCompleted:
		status = http.StatusInternalServerError
	case received.Reply == node.ReplyAtEnd:
		reply.Outputs = received.Outputs
	}
	return api.WriteJSON(w, status, reply)
}

func (d door) respond(ctx context.Context, w http.ResponseWriter, response *node.Response) error {
	var body io.Reader = strings.NewReader(response.Body)
	if response.File != nil {
		content, err := d.Files().Open(ctx, *response.File)
		if err != nil {
			return err
		}
		defer content.Close()
		body = content
	}
	header := w.Header()
	header.Set("Content-Type", "text/plain; charset=utf-8")
	maps.Copy(header, response.Header)
	header.Set("Content-Security-Policy", policy)
	header.Set("Referrer-Policy", "no-referrer")
	w.WriteHeader(response.Status)
	if _, err := io.Copy(w, body); err != nil && response.File != nil {
		panic(http.ErrAbortHandler) // So that half a file does not pass for a whole one.
	}
	return nil
}

func refuse(w http.ResponseWriter, failure *api.Failure) {
	status := failure.Status
	switch {
	case failure.Code == "BODY_TOO_LARGE":
		status = http.StatusRequestEntityTooLarge
	case status == http.StatusTooManyRequests && failure.Code != service.CodeQueueFull:
		w.Header().Set("Retry-After", "60")
	case status == http.StatusUnauthorized:
		w.Header().Add("WWW-Authenticate", `Basic realm="Webhook"`) // Some senders send nothing until asked.
	}
	_ = api.WriteJSON(w, status, failure)
}
