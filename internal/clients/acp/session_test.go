package acp

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"testing"
	"testing/synctest"
	"time"

	sdk "github.com/coder/acp-go-sdk"

	"github.com/weirflow/weir/internal/testkit"
)

func TestASilentAgentsSetUpHasADeadlineAndItsTurnOnlyABudget(t *testing.T) {
	testkit.Covers(t, "DUR-16")
	synctest.Test(t, func(t *testing.T) {
		spent := errors.New("the budget is spent")
		silent := func() *Agent {
			budget, cancel := context.WithTimeoutCause(t.Context(), 7*24*time.Hour, spent)
			output, end := io.Pipe()
			t.Cleanup(func() { cancel(); end.Close(); time.Sleep(time.Minute) }) // The connection takes a while to wind down.
			a := &Agent{}
			a.ctx, a.fail = context.WithCancelCause(budget)
			a.conn = sdk.NewConnection(a.handle, io.Discard, output)
			a.conn.SetLogger(slog.New(slog.DiscardHandler))
			return a
		}
		if _, err := silent().Begin(); err == nil || errors.Is(err, spent) {
			t.Errorf("the set-up ended with %v, want its own deadline", err)
		}
		if _, err := silent().Prompt("Work."); !errors.Is(err, spent) {
			t.Errorf("the turn ended with %v, want %v", err, spent)
		}
	})
}
