package engine_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/weirflow/weir/internal/engine"
	"github.com/weirflow/weir/internal/graph/plan"
	"github.com/weirflow/weir/internal/local"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

// host keeps a family of runs as a store would, in JSON alone. Every turn that
// a run takes is therefore a restart.
type host struct {
	t      *testing.T
	runner *local.Runner
	// sources are the workflows by id, and plans those that have been defined.
	sources map[string]string
	plans   map[string]*plan.Plan
	runs    []*storedRun

	fromSnapshots bool
	// commits counts attempts, and the one numbered crashAt is lost.
	commits, crashAt int
	lastMail         int64
	began            time.Time
}

type storedRun struct {
	engine.Summary
	host      *host
	launch    *engine.Launch
	journal   journal
	snapshot  []byte
	questions []*engine.Question
	mail      []engine.Mail
	ready     bool
}

var errCrash = errors.New("the process died")

// inBothWays has a test restore its runs from their journals, and from snapshots.
func inBothWays(t *testing.T, test func(*testing.T, *host), extra ...*node.Processor) {
	for name, fromSnapshots := range map[string]bool{"journal": false, "snapshot": true} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				h := newHost(t, extra...)
				h.fromSnapshots = fromSnapshots
				test(t, h)
			})
		})
	}
}

func newHost(t *testing.T, extra ...*node.Processor) *host {
	h := &host{t: t, runner: newRunner(t, append(testNodes(true), extra...)), sources: map[string]string{}, plans: map[string]*plan.Plan{}, began: time.Now()}
	h.runner.Engine.Workflows, h.runner.Engine.MaxSleep = h, time.Nanosecond
	h.runner.Engine.Address = func(q *engine.Question) string { return "https://weir.example/answer/signed-" + q.ID }
	return h
}

func (h *host) Define(_ context.Context, _ string, children *node.Children) (string, error) {
	source, known := h.sources[children.WorkflowID]
	if children.Inline != nil {
		source = children.Inline.String()
	} else if !known {
		return "", &node.Error{Code: "workflow_not_found", Message: "none"}
	}
	return h.define(source), nil
}

func (h *host) define(source string) string {
	if h.plans[source] == nil {
		h.plans[source] = compile(h.t, h.runner, source)
	}
	return source
}

func (h *host) start(source string) *storedRun { return h.launch(source, engine.Launch{}) }

func (h *host) launch(source string, launch engine.Launch) *storedRun {
	launch.RunID, launch.Definition = engine.NewID(), h.define(source)
	run := h.add(engine.Record{Kind: engine.Launched, At: engine.InstantOf(time.Now()), Launch: &launch})
	h.settle()
	return run
}

func (h *host) add(launched engine.Record) *storedRun {
	run := &storedRun{host: h, launch: launched.Launch, ready: true, Summary: engine.Summary{Status: engine.StatusPending}}
	must(h.t, run.journal.Commit(h.t.Context(), &engine.Batch{Records: []engine.Record{launched}}))
	h.runs = append(h.runs, run)
	return run
}

func (h *host) run(id string) *storedRun {
	return h.runs[slices.IndexFunc(h.runs, func(r *storedRun) bool { return r.launch.RunID == id })]
}

func (h *host) settle() {
	for {
		i := slices.IndexFunc(h.runs, func(r *storedRun) bool { return r.ready && !r.Status.Final() })
		if i < 0 {
			return
		}
		h.runs[i].turn()
	}
}

func (r *storedRun) turn() {
	h := r.host
	snapshot, records := r.snapshot, []engine.Record(nil)
	if !h.fromSnapshots || snapshot == nil {
		snapshot, records = nil, r.journal.records(h.t)
	}
	run, err := h.runner.Engine.Restore(h.plans[r.launch.Definition], snapshot, records, engine.Hooks{Journal: r})
	must(h.t, err)
	run.Deliver(r.mail...)
	if err = run.Advance(h.t.Context()); !errors.Is(err, errCrash) {
		must(h.t, err)
		r.ready = false
	}
}

func (r *storedRun) Commit(_ context.Context, batch *engine.Batch) error {
	h := r.host
	if h.commits++; h.commits == h.crashAt {
		return errCrash
	}
	r.Summary, r.journal.commits = throughJSON(h.t, batch.Summary), append(r.journal.commits, marshal(h.t, batch.Records))
	var err error
	r.snapshot, err = batch.Snapshot()
	r.mail = slices.DeleteFunc(slices.Clone(r.mail), func(m engine.Mail) bool { return slices.Contains(batch.Delivered, m.ID) })
	r.questions = slices.DeleteFunc(append(r.questions, batch.Asked...), func(q *engine.Question) bool { return slices.Contains(batch.Withdrawn, q.ID) })
	for _, launched := range batch.Spawned {
		h.add(launched)
	}
	for _, id := range batch.Recalled {
		h.run(id).post(engine.Mail{Kind: engine.Halting})
	}
	if batch.Return != nil {
		h.run(r.launch.Parent.RunID).post(*batch.Return)
	}
	return err
}

func marshal(t *testing.T, v any) []byte {
	data, err := value.Marshal(v)
	must(t, err)
	return data
}

func throughJSON[T any](t *testing.T, original T) (copied T) {
	must(t, value.Unmarshal(marshal(t, original), &copied))
	return copied
}

func (r *storedRun) post(mail engine.Mail) {
	r.host.lastMail++
	mail = throughJSON(r.host.t, mail)
	mail.ID = r.host.lastMail
	r.mail, r.ready = append(r.mail, mail), true
	r.questions = slices.DeleteFunc(slices.Clone(r.questions), func(q *engine.Question) bool { return q.ID == mail.Question })
}

func (r *storedRun) send(kind engine.Kind) {
	r.post(engine.Mail{Kind: kind})
	r.host.settle()
}

// open lists the messages of the family's open questions.
func (h *host) open() (messages []string) {
	for _, run := range h.runs {
		for _, q := range run.questions {
			messages = append(messages, q.Message)
		}
	}
	return messages
}

func (h *host) question(message string) (*storedRun, *engine.Question) {
	h.t.Helper()
	for _, run := range h.runs {
		if i := slices.IndexFunc(run.questions, func(q *engine.Question) bool { return q.Message == message }); i >= 0 {
			return run, run.questions[i]
		}
	}
	h.t.Fatalf("%q is not among the open questions %q", message, h.open())
	return nil, nil
}

func (h *host) answer(message string, answer any) {
	h.t.Helper()
	run, q := h.question(message)
	run.post(engine.Mail{Kind: engine.Answered, Question: q.ID, Value: answer, User: "ada"})
	h.settle()
}

// pass lets time go by in steps of a second, and fires what falls due.
func (h *host) pass(seconds int) {
	for range seconds {
		time.Sleep(time.Second)
		for _, run := range h.runs {
			run.ready = run.ready || run.WakeAt != 0 && !run.WakeAt.Time().After(time.Now())
			for _, q := range run.questions {
				if !q.ExpiresAt.IsZero() && !q.ExpiresAt.After(time.Now()) {
					run.post(engine.Mail{Kind: engine.Expired, Question: q.ID})
				}
			}
		}
		h.settle()
	}
}

func (h *host) statuses() (statuses []engine.Status) {
	for _, run := range h.runs {
		statuses = append(statuses, run.Status)
	}
	return statuses
}

// outcome is the status, and then the failure's code or the outputs.
func (r *storedRun) outcome() string {
	switch {
	case r.Failure != nil:
		return string(r.Status) + " " + r.Failure.Code
	case r.Status == engine.StatusCompleted:
		return value.JSON(r.Outputs)
	}
	return string(r.Status)
}

// same compares as text.
func same(t *testing.T, got any, want string) {
	t.Helper()
	if text := fmt.Sprint(got); text != want {
		t.Errorf("\n got %s\nwant %s", text, want)
	}
}
