package monitor

import (
	"context"
	"errors"
	"maps"
	"os"
	"time"

	"github.com/weirflow/weir/internal/buildinfo"
	"github.com/weirflow/weir/internal/store"
)

const reportEvery = 10 * time.Second

func (m *Monitor) tally(workflowID string, more store.Tally) {
	m.mu.Lock()
	defer m.mu.Unlock()
	t := m.tallies[workflowID]
	t.Add(more)
	m.tallies[workflowID] = t
}

// Start lists the process among the workers, and has it report now and then.
func (m *Monitor) Start(ctx context.Context) {
	_ = m.report(ctx) // A full disk must not stop the start. The next report logs it.
	ctx, cancel := context.WithCancel(context.Background())
	stopped := make(chan struct{})
	m.stopReporting = func() { cancel(); <-stopped }
	go func() {
		defer close(stopped)
		for ticks, failing := time.Tick(reportEvery), false; ; {
			select {
			case <-ticks:
			case <-ctx.Done():
				return
			}
			err := errors.Join(m.report(ctx), m.Flush(ctx))
			if err != nil && !failing && ctx.Err() == nil {
				m.Log.Warn("cannot store this process's figures for now", "error", err)
			}
			failing = err != nil
		}
	}()
}

func (m *Monitor) report(ctx context.Context) error {
	host, _ := os.Hostname() // It is only shown.
	p := store.Process{ID: m.id, Host: host, Role: m.Role, Version: buildinfo.Version(), Home: m.worker.Home, Places: m.worker.MaxRuns, InUse: m.worker.InUse()}
	return m.Store.Write(ctx, func(tx *store.Tx) error { return tx.Report(p) })
}

// Flush adds this process's counts, and the queue's depth, to the charts. What it cannot store waits for the next time.
func (m *Monitor) Flush(ctx context.Context) error {
	if m.worker.Paused {
		return nil
	}
	backlogs, err := m.Store.Backlogs(ctx)
	if err != nil {
		return err
	}
	m.mu.Lock()
	counted := m.tallies
	m.tallies = map[string]store.Tally{}
	m.mu.Unlock()
	if len(counted)+len(backlogs) == 0 {
		return nil
	}
	var all store.Tally
	rows := maps.Clone(counted)
	for _, t := range counted {
		all.Add(t)
	}
	for _, b := range backlogs {
		t := rows[b.WorkflowID]
		t.Queued, all.Queued = t.Queued+b.Runs, all.Queued+b.Runs
		rows[b.WorkflowID] = t
	}
	rows[""] = all
	if err = m.Store.Write(ctx, func(tx *store.Tx) error { return tx.AddTallies(store.Now(), rows) }); err != nil {
		for id, t := range counted {
			m.tally(id, t)
		}
	}
	return err
}

func (m *Monitor) leave(ctx context.Context) {
	if m.stopReporting == nil {
		return
	}
	m.stopReporting()
	if err := errors.Join(m.Flush(ctx), m.Store.Write(ctx, func(tx *store.Tx) error { return tx.Leave(m.id) })); err != nil {
		m.Log.Warn("this process's last figures are lost", "error", err)
	}
}
