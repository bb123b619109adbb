package weir

import (
	"context"
	"errors"
	"fmt"

	"github.com/weirflow/weir/internal/local"
	"github.com/weirflow/weir/value"
)

// ErrNotStarted refuses an event before [App.Start], or after [App.Close].
var ErrNotStarted = errors.New("weir: the app has not been started")

// Event is something that has happened, for the triggers whose [node.ListensTo] names its topic.
type Event struct {
	Topic string
	// Data, unless nil, must encode as an object. A trigger has it in "__event__".
	Data any
	// Key, unless empty, starts one run for each trigger, however often it is fired.
	Key string
}

// Fire is the form of [App.Fire].
type Fire func(ctx context.Context, event Event) (runIDs []string, err error)

// Listener watches something outside, and fires its events until ctx ends. One
// that fails or panics is logged and called again; one that returns nil is done.
type Listener func(ctx context.Context, fire Fire) error

// Fire starts a run of each published workflow that listens to the event, and
// returns once they are stored. A key that was used before gives its first run.
// A workflow that cannot start is in the error, and does not stop the others.
func (a *App) Fire(ctx context.Context, event Event) (runIDs []string, err error) {
	s := a.server.Load()
	if s == nil {
		return nil, ErrNotStarted
	}
	return fireWith(s.Fire)(ctx, event)
}

func fireWith(fire local.Fire) Fire {
	return func(ctx context.Context, event Event) ([]string, error) {
		data, err := value.From(event.Data)
		object, isObject := data.(*value.Object)
		switch {
		case err != nil:
			return nil, fmt.Errorf("weir: the event's data: %w", err)
		case data != nil && !isObject:
			return nil, errors.New("weir: the event's data must be an object")
		case event.Topic == "":
			return nil, errors.New("weir: the event has no topic")
		}
		return fire(ctx, event.Topic, event.Key, object)
	}
}

func (c Config) listeners() (listeners []local.Listener) {
	for _, listen := range c.Listeners {
		listeners = append(listeners, func(ctx context.Context, fire local.Fire) error { return listen(ctx, fireWith(fire)) })
	}
	return listeners
}
