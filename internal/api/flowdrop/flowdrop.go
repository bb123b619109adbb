// Package flowdrop serves FlowDrop's API. Its mixed casings, its several
// envelopes and the order of its keys are the contract, and are not to be tidied.
package flowdrop

import (
	"net/http"
	"strings"
	"time"

	"github.com/weirflow/weir/internal/api"
	"github.com/weirflow/weir/internal/engine"
	"github.com/weirflow/weir/internal/service"
	"github.com/weirflow/weir/workflow"
)

// Prefix starts most routes' paths.
const Prefix = "/api/flowdrop"

type doors struct {
	*service.Service
	router *api.Router
}

// Mount adds the routes.
func Mount(router *api.Router) {
	d := &doors{router.Service, router}
	d.add("POST /workflow/{id}/run", service.Need{service.ExecuteWorkflows}, d.launch)
	d.workflows()
	d.bundles()
	d.doctor()
	d.catalog()
	d.pipelines()
	d.interrupts()
	d.signals()
	d.sessions()
	d.snapshots()
	d.assistant()
	d.triggers()
	d.orchestration()
	editor{d}.mount()
}

// handler returns the data of a 200, or else a [reply].
type handler func(request) (any, error)

// reply is a response that is written as it stands.
type reply struct {
	status int
	body   any
}

type envelope struct {
	Success    bool        `json:"success"`
	Data       any         `json:"data"`
	Pagination *pagination `json:"pagination,omitzero"`
}

func success(status int, data any) reply { return reply{status, envelope{Success: true, Data: data}} }

// add takes a method and a path under [Prefix], or a whole path after "^".
func (d *doors) add(route string, need service.Need, handle handler) {
	d.addRefusing(route, need, handle, enveloped)
}

// addRefusing is add for a route whose refusals have a shape of their own.
func (d *doors) addRefusing(route string, need service.Need, handle handler, shape func(*api.Failure) any) {
	method, path, _ := strings.Cut(route, " ")
	path, whole := strings.CutPrefix(path, "^")
	if !whole {
		path = Prefix + path
	}
	d.router.Add(api.Route{
		Method: method, Path: path, Need: need,
		Handle: func(w http.ResponseWriter, req *http.Request) error {
			result, err := handle(request{req, w})
			if err != nil {
				return err
			}
			r, isReply := result.(reply)
			if !isReply {
				r = success(http.StatusOK, result)
			}
			return api.WriteJSON(w, r.status, r.body)
		},
		Refuse: func(w http.ResponseWriter, f *api.Failure) { _ = api.WriteJSON(w, f.Status, shape(f)) },
	})
}

type refusal struct {
	Success bool     `json:"success"`
	Error   string   `json:"error"`
	Code    string   `json:"error_code"`
	Details []detail `json:"details,omitempty"`
}

type detail struct {
	Code    string `json:"code"`
	Message string `json:"message"`
	Locator string `json:"locator"`
}

// wordings are the refusals whose text FlowDrop's clients may match, by code.
var wordings = map[string]string{"RUN_NOT_FOUND": "Pipeline not found"}

// enveloped leaves out warnings (STORE-5).
func enveloped(f *api.Failure) any {
	r := refusal{Error: f.Message, Code: f.Code}
	if wording, fixed := wordings[f.Code]; fixed {
		r.Error = wording
	}
	for _, p := range f.Details {
		if p.Severity == workflow.Error {
			r.Details = append(r.Details, detail{p.Code, p.Message, p.Locator})
		}
	}
	return r
}

// stamp writes a time as PHP's date('c') does, and no time as null.
func stamp(i engine.Instant) any {
	if i == 0 {
		return nil
	}
	return i.Time().Format("2006-01-02T15:04:05-07:00")
}

func stampNow() any { return stamp(engine.InstantOf(time.Now())) }

// orNull writes a zero value as null.
func orNull[T comparable](v T) any {
	if v == *new(T) {
		return nil
	}
	return v
}
