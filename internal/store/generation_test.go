package store_test

import (
	"database/sql"
	"errors"
	"testing"
	"time"

	"github.com/weirflow/weir/internal/store"
	"github.com/weirflow/weir/internal/testkit/servertest"
)

func TestNoProcessKeepsAGenerationThatHasEnded(t *testing.T) {
	t.Parallel()
	db, writer, reader := twoProcesses(t)
	raw, err := sql.Open("pgx", db)
	want(t, err, nil)
	defer raw.Close()

	written, refused := make(chan struct{}), errors.New("refused")
	write := func() {
		defer close(written)
		for i := range 60 {
			outcome := []error{nil, nil, refused}[i%3]
			if err := writer.Write(t.Context(), func(tx *store.Tx) error { return errors.Join(tx.Touch(), tx.Touch(), outcome) }); !errors.Is(err, outcome) {
				t.Error(err)
			}
			time.Sleep(time.Duration(i%7) * time.Millisecond) // The next meets the readers at another point.
		}
	}
	read := func() {
		for last := false; !last; {
			select {
			case <-written:
				last = true
			default:
			}
			var stored int64
			failed := raw.QueryRowContext(t.Context(), `SELECT value FROM counters WHERE name = 'generation'`).Scan(&stored)
			if known, err := reader.Generation(t.Context()); failed != nil || err != nil || known < stored || last && known != stored {
				t.Errorf("the generation is %d after %d was stored: %v", known, stored, errors.Join(failed, err))
				return
			}
		}
	}
	servertest.Together(write, read, read)
}
