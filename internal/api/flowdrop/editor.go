package flowdrop

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/weirflow/weir/internal/api"
	"github.com/weirflow/weir/internal/graph/catalog"
	"github.com/weirflow/weir/internal/service"
	"github.com/weirflow/weir/internal/store"
	"github.com/weirflow/weir/value"
)

// EditorPrefix is the base URL for FlowDrop's editor 1.4.0, which is older than the rules that [Prefix] keeps to.
const EditorPrefix = "/api/flowdrop-1.4"

// editor serves the calls that 1.4.0 makes, by changing what the other doors take and give.
type editor struct{ *doors }

func (e editor) mount() {
	view, answer := service.Need{service.ViewWorkflows}, service.Need{service.AnswerAny, service.AnswerOwn}
	e.serve("GET /nodes", service.Need{service.ViewNodeTypes}, e.listNodes, func(entry *value.Object) { hidePorts(entry, nil) })
	e.serve("GET /port-config", service.Need{service.ViewNodeTypes}, e.portConfig, nil)
	e.serve("GET /categories", service.Need{service.ViewCategories}, e.listCategories, nil)
	e.serve("GET /workflows", view, e.listWorkflows, drawable)
	e.serve("GET /workflows/{id}", view, func(r request) (any, error) { return e.readWorkflow(r, r.id()) }, drawable)
	e.serve("POST /workflows", service.Need{service.CreateWorkflows}, e.createWorkflow, drawable)
	e.serve("PUT /workflows/{id}", service.Need{service.EditWorkflows}, e.putWorkflow, drawable)
	e.serve("GET /workflow/{id}/pipelines", viewRuns, repeated(e.listPipelines), nil)
	e.serve("GET /pipeline/{id}", viewRuns, repeated(e.withPipeline(e.timedPipeline)), nil)
	e.serve("GET /workflows/{id}/playground/sessions", service.NeedToViewSessions, e.listSessions, nil)
	e.serve("POST /workflows/{id}/playground/sessions", service.NeedToCreateSessions, e.createSession, nil)
	e.serve("GET /playground/sessions/{id}", service.NeedToViewSessions, e.readSession, nil)
	e.serve("DELETE /playground/sessions/{id}", service.NeedToDeleteSessions, e.deleteSession, nil)
	e.serve("POST /playground/sessions/{id}/messages", service.NeedToTakeTurns, e.sendMessage, nil)
	e.serve("GET /playground/sessions/{id}/messages", service.NeedToReadMessages, e.pollByTime, nil)
	e.serve("POST /playground/sessions/{id}/stop", service.NeedToTakeTurns, e.stop, nil)
	e.serve("POST /interrupts/{id}", answer, resolveWith(func(ctx context.Context, id string, given any) (*service.Question, error) {
		q, err := e.Answer(ctx, id, given)
		return e.settled(ctx, q, err)
	}), nil)
	e.serve("POST /interrupts/{id}/cancel", answer, func(r request) (any, error) {
		q, err := e.Dismiss(r.Context(), r.id())
		return oneInterrupt(e.settled(r.Context(), q, err))
	}, nil)
}

// serve has amend, unless nil, change the object that is the reply's data, or each in a list.
func (e editor) serve(route string, need service.Need, handle handler, amend func(*value.Object)) {
	e.addRefusing(strings.Replace(route, " ", " ^"+EditorPrefix, 1), need, func(r request) (any, error) {
		result, err := handle(r)
		if err != nil || amend == nil {
			return result, err
		}
		data := result
		if written, isReply := result.(reply); isReply {
			data = written.body.(envelope).Data
		}
		rows, isList := data.([]*value.Object)
		if !isList {
			rows = []*value.Object{data.(*value.Object)}
		}
		for _, row := range rows {
			amend(row)
		}
		return result, nil
	}, withFirstProblem)
}

// withFirstProblem is for a client that shows nothing but "error".
func withFirstProblem(f *api.Failure) any {
	r := enveloped(f).(refusal)
	if len(r.Details) > 0 && !strings.Contains(r.Error, r.Details[0].Message) {
		r.Error = strings.TrimSuffix(r.Error, ".") + ": " + r.Details[0].Message
	}
	return r
}

// drawable puts back the id from which a node's handles are drawn.
func drawable(w *value.Object) {
	w.Set("nodes", api.Project(w.List("nodes"), func(item any) any {
		n := item.(*value.Object).Clone()
		data := n.Object("data").Clone()
		data.Set("nodeId", n.Get("id"))
		if entry := data.Object("metadata"); entry.Has("inputs") {
			entry = entry.Clone()
			hidePorts(entry, data.Object("config").Object(catalog.SettingPorts))
			data.Set("metadata", entry)
		}
		n.Set("data", data)
		return n
	}))
}

// hidePorts leaves out those on which an edge would be refused, since the editor draws all that are listed.
func hidePorts(entry, chosen *value.Object) {
	for _, side := range []string{"inputs", "outputs"} {
		entry.Set(side, slices.DeleteFunc(slices.Clone(entry.List(side)), func(item any) bool {
			port := item.(*value.Object)
			for _, item := range chosen.List(side) {
				choice, _ := item.(*value.Object)
				if exposed, says := choice.Get("exposed").(bool); says && choice.Text("id") == port.Text("id") {
					return !exposed
				}
			}
			return port.Get("exposedByDefault") == false
		}))
	}
}

// putWorkflow creates one that is unknown, since the editor saves an imported file under that file's id.
func (e editor) putWorkflow(r request) (any, error) {
	body, err := r.body()
	if err != nil {
		return nil, err
	}
	updated, err := e.updateFrom(r, body)
	if err == nil || service.RefusalOf(err).Reason != service.NotFound {
		return updated, err
	}
	body.Set("id", r.id())
	return e.createFrom(r, body)
}

// repeated gives the members of the data at the top level too.
func repeated(handle handler) handler {
	return func(r request) (any, error) {
		data, err := handle(r)
		if err != nil {
			return nil, err
		}
		body := value.ObjectOf("success", true, "data", data)
		for key, v := range data.(*value.Object).All() {
			body.Set(key, v)
		}
		return reply{http.StatusOK, body}, nil
	}
}

// timedPipeline gives each job its time in milliseconds, and the count of its node's jobs.
func (e editor) timedPipeline(r request, p *service.Pipeline) (any, error) {
	data, err := e.pipeline(r, p)
	if err != nil {
		return nil, err
	}
	row := data.(*value.Object)
	for _, item := range row.List("jobs") {
		job := item.(*value.Object)
		var milliseconds any
		if took, finished := job.Get("execution_time_us").(int64); finished {
			milliseconds = took / 1000
		}
		job.Set("execution_time", milliseconds)
		job.Set("execution_count", row.Object("node_statuses").Object(job.Text("node_id")).Get("executions"))
	}
	return row, nil
}

// pollByTime gives every message from the first that is not before "since". The
// editor drops those that it has, and never asks for another page.
func (e editor) pollByTime(r request) (any, error) {
	var since time.Time
	if text := r.URL.Query().Get("since"); r.cursor("since") != nil {
		return e.poll(r)
	} else if text != "" {
		var err error
		if since, err = time.Parse(time.RFC3339, strings.ReplaceAll(text, " ", "+")); err != nil { // A "+" that was not escaped.
			return nil, invalid(`The parameter "since" must be a message's timestamp or its sequence number.`)
		}
	}
	t, err := e.Transcript(r.Context(), r.id())
	if err != nil {
		return nil, err
	}
	wanted := func(m *service.Message) bool { return !m.CreatedAt.Time().Before(since) }
	var messages []*service.Message
	for filter := (store.MessageFilter{Limit: largestPage}); ; filter.Before = messages[0].Number {
		page, hasOlder, err := t.Messages(r.Context(), filter)
		if err != nil {
			return nil, err
		}
		if messages = append(page, messages...); !hasOlder || !wanted(page[0]) {
			break
		}
	}
	first := slices.IndexFunc(messages, wanted)
	if first < 0 {
		first = len(messages)
	}
	return reply{http.StatusOK, polled{true, api.Project(messages[first:], messageRow), false, first > 0, sessionStatus(t.Session.Status)}}, nil
}

// settled holds the reply, since the editor then fetches the messages only once.
func (e editor) settled(ctx context.Context, q *service.Question, err error) (*service.Question, error) {
	if err != nil {
		return nil, err
	}
	return q, e.AwaitTurn(ctx, q)
}
