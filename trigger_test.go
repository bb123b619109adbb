package weir_test

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/weirflow/weir"
	"github.com/weirflow/weir/internal/testkit/servertest"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
	"github.com/weirflow/weir/workflow"
)

func TestAProgramFiresItsOwnTrigger(t *testing.T) {
	type bellIn struct {
		Event *value.Object `json:"__event__" node:"closed"`
		Door  string        `json:"door" node:"setting"`
	}
	rung := make(chan string, 8)
	bell := node.New("bell", func(_ context.Context, in bellIn) (struct{}, error) {
		rung <- in.Door + " " + in.Event.Text("who")
		return struct{}{}, nil
	}, node.ListensTo(func(settings *value.Object) []string { return []string{"bell:" + settings.Text("door")} }))

	var calls atomic.Int32
	var ended atomic.Bool
	listener := func(ctx context.Context, fire weir.Fire) error {
		switch calls.Add(1) {
		case 1:
			return errors.New("no connection")
		case 2:
			panic("a fault")
		}
		_, err := fire(ctx, weir.Event{Topic: "bell:back", Data: map[string]string{"who": "the cat"}})
		<-ctx.Done()
		ended.Store(true)
		return err
	}
	app := openApp(t, weir.Config{
		Nodes: []*node.Processor{bell}, Listeners: []weir.Listener{listener}, Log: slog.New(slog.NewTextHandler(t.Output(), nil)),
		Workflows: []*workflow.Workflow{
			parsed(t, `{id: both, nodes: {front: {type: bell, config: {door: front}}, back: {type: bell, config: {door: back}}}}`),
			parsed(t, `{id: front, nodes: {front: {type: bell, config: {door: front}}}}`),
		},
	})
	event := weir.Event{Topic: "bell:front", Key: "1", Data: map[string]string{"who": "Ada"}}
	if _, err := app.Fire(t.Context(), event); !errors.Is(err, weir.ErrNotStarted) {
		t.Errorf("before the start it gave %v", err)
	}
	noError(t, app.Start(t.Context(), weir.ServerConfig{Data: t.TempDir()}))
	first, err := app.Fire(t.Context(), event)
	noError(t, err)
	if again, err := app.Fire(t.Context(), event); len(first) != 2 || !slices.Equal(again, first) || err != nil {
		t.Errorf("one key gave %v, and then %v and %v", first, again, err)
	}
	if _, err := app.Fire(t.Context(), weir.Event{Topic: "bell:front", Data: "text"}); err == nil {
		t.Error("it took data that is no object")
	}
	servertest.Eventually(t, "three bells", func() bool { return len(rung) >= 3 })
	noError(t, app.Close())
	got := slices.Sorted(slices.Values([]string{<-rung, <-rung, <-rung}))
	if !slices.Equal(got, []string{"back the cat", "front Ada", "front Ada"}) || len(rung) > 0 || !ended.Load() {
		t.Errorf("rung: %q and %d more; the listener has ended: %v", got, len(rung), ended.Load())
	}
}
