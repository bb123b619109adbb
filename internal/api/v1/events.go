package v1

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"sync"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"github.com/weirflow/weir/internal/api"
	"github.com/weirflow/weir/internal/engine"
	"github.com/weirflow/weir/internal/store"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

// heartbeat keeps proxies from closing a quiet stream.
const heartbeat = 20 * time.Second

// Event is something that has happened in a run, and is stored.
type Event struct {
	Number   int64                  `json:"number" doc:"Counts from 1, with no gaps. It is also the event's id in the stream."`
	Kind     engine.Kind            `json:"kind" doc:"Such as launched, intent, asked, answered, retrying, finished, paused or ended. More may be added."`
	At       time.Time              `json:"at"`
	NodeID   string                 `json:"node_id,omitzero"`
	Job      *int                   `json:"job,omitzero" nullable:"false"`
	Round    int                    `json:"round,omitzero"`
	Status   engine.Status          `json:"status,omitzero" doc:"How the run ends."`
	Outputs  *value.Object          `json:"outputs,omitzero"`
	Error    *StepError             `json:"error,omitzero"`
	Warnings []string               `json:"warnings,omitzero"`
	Replies  []string               `json:"replies,omitzero"`
	Progress []node.TranscriptEntry `json:"progress,omitzero" doc:"The next entries of a job's transcript. One without data continues the text of the last of its kind."`
	Until    time.Time              `json:"until,omitzero"`
	Question string                 `json:"question_id,omitzero"`
	Child    string                 `json:"child_id,omitzero"`
}

func eventOf(e *store.Event) *Event {
	event := &Event{
		Number: e.Number, Kind: e.Kind, At: e.At.Time(), NodeID: e.Node, Round: e.Round, Status: e.Status,
		Outputs: e.Outputs, Error: errorOf(e.Failure), Warnings: e.Warnings, Replies: e.Replies, Until: timeOf(e.Until), Progress: e.Progress,
	}
	if e.Node != "" && e.Kind != engine.Warned {
		event.Job = &e.Job
	}
	if e.Question != nil {
		event.Question = e.Question.ID
	}
	if e.Child != nil {
		event.Child = e.Child.RunID
	}
	return event
}

func (d *doors) events() {
	addWhole(d, door{
		route: "GET /runs/{id}/events", id: "followRun", summary: "Stream a run's events, until it ends", need: viewJobs,
		responses: respondsWith(http.StatusOK, "Server-sent events, each with this as its data", "text/event-stream", Event{}),
	}, func(ctx context.Context, in *struct {
		ByID
		After int64 `query:"after" minimum:"0" doc:"The number of the last event seen."`
		Last  int64 `header:"Last-Event-ID" minimum:"0"`
	},
	) (*huma.StreamResponse, error) {
		run, err := d.RunWithData(ctx, in.ID)
		if err != nil {
			return nil, err
		}
		after := max(in.After, in.Last)
		return &huma.StreamResponse{Body: func(c huma.Context) {
			_, w := humago.Unwrap(c)
			if run.Status.Final() && after >= run.Records {
				w.WriteHeader(http.StatusNoContent) // This stops a browser from reconnecting.
				return
			}
			s := openStream(ctx, w)
			defer s.close()
			if err := d.Follow(ctx, run, after, s.send); err != nil && s.err == nil {
				_ = d.router.Failure(ctx, "GET /runs/{id}/events", err) // It is logged, and the client reconnects.
			}
		}}, nil
	})
}

// stream writes server-sent events, and gives up on a client that does not read.
type stream struct {
	w     http.ResponseWriter
	stop  context.CancelFunc
	beats sync.WaitGroup

	mu  sync.Mutex
	err error
}

func openStream(ctx context.Context, w http.ResponseWriter) *stream {
	w.Header().Set("Content-Type", "text/event-stream")
	w.Header().Set("X-Accel-Buffering", "no")
	s := &stream{w: w}
	ctx, s.stop = context.WithCancel(ctx)
	_ = s.write([]byte(":\n\n")) // send reports it.
	s.beats.Go(func() {
		for {
			select {
			case <-time.After(heartbeat):
				_ = s.write([]byte(":\n\n"))
			case <-ctx.Done():
				return
			}
		}
	})
	return s
}

func (s *stream) close() {
	s.stop()
	s.beats.Wait()
	_ = http.NewResponseController(s.w).SetWriteDeadline(time.Time{})
}

// events are those that go out in one write.
type events struct {
	text []byte
	err  error
}

// add takes the id 0 for an event that is not stored, and so has none.
func (e *events) add(id int64, event any) {
	data, err := value.Marshal(event)
	if e.err = cmp.Or(e.err, err); id > 0 {
		e.text = fmt.Appendf(e.text, "id: %d\n", id)
	}
	e.text = fmt.Appendf(e.text, "data: %s\n\n", data)
}

func (s *stream) sendAll(e events) error {
	if e.err != nil {
		return e.err
	}
	return s.write(e.text)
}

func (s *stream) send(stored []store.Event) error {
	var out events
	for i := range stored {
		out.add(stored[i].Number, eventOf(&stored[i]))
	}
	return s.sendAll(out)
}

func (s *stream) write(text []byte) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	controller := http.NewResponseController(s.w)
	if s.err == nil {
		_ = controller.SetWriteDeadline(time.Now().Add(api.Patience))
		_, s.err = s.w.Write(text)
	}
	if s.err == nil {
		s.err = controller.Flush()
	}
	return s.err
}
