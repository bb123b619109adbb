package schedule

import (
	"slices"

	"github.com/weirflow/weir/value"
)

// LongestHistory bounds what a schedule remembers (TRIG-3).
const LongestHistory = 10

// State is where a schedule stands. Times are Unix seconds, and 0 is none. Its JSON form is a stored format.
type State struct {
	// Next is the first tick that has not been dealt with.
	Next int64 `json:"next,omitzero"`
	// Seen is the last that has, so that a clock which is behind cannot bring it back.
	Seen     int64     `json:"seen,omitzero"`
	Held     *Held     `json:"held,omitzero"`
	Buffered *Buffered `json:"buffered,omitzero"`

	LastRun int64 `json:"last_run,omitzero"`
	// LastTick is the one that the last run was for.
	LastTick int64 `json:"last_tick,omitzero"`
	Runs     int64 `json:"run_count,omitzero"`
	Skips    int64 `json:"skip_count,omitzero"`
	// History has the newest first.
	History []Entry `json:"history,omitzero"`
}

// Held is a tick that waits out its jitter.
type Held struct {
	Tick  int64 `json:"tick"`
	Until int64 `json:"until"`
}

// Buffered is the one tick that waits for a run to end.
type Buffered struct {
	Tick      int64  `json:"tick"`
	BlockedBy string `json:"blocked_by_pipeline"`
	At        int64  `json:"buffered_at"`
}

// Entry is what became of a tick: a run, or else the reason for none.
type Entry struct {
	Tick   int64  `json:"tick"`
	At     int64  `json:"at"`
	RunID  string `json:"run_id,omitzero"`
	Reason string `json:"reason,omitzero"`
	Detail string `json:"detail,omitzero"`
}

// The reasons for which a tick starts no run.
const (
	Missed      = "missed"
	Jittered    = "jitter"
	Overlapped  = "overlap"
	Deferred    = "buffered"
	BufferFull  = "buffer_full"
	Replaced    = "replaced"
	CannotStart = "cannot_start"
)

// ReadState takes each member that it can, so that a damaged row stops no schedule (TRIG-3).
func ReadState(data []byte) (s State) {
	var stored *value.Object
	_ = value.Unmarshal(data, &stored)
	for name, member := range stored.All() {
		if one := value.ObjectOf(name, member); value.Decode(one, &State{}) == nil {
			_ = value.Decode(one, &s)
		}
	}
	s.History = s.History[:min(len(s.History), LongestHistory)]
	return s
}

// Ran records a run.
func (s *State) Ran(tick, now int64, runID string) {
	s.LastRun, s.LastTick, s.Runs = now, tick, s.Runs+1
	s.remember(Entry{Tick: tick, At: now, RunID: runID})
}

// Skipped records a tick that started none.
func (s *State) Skipped(tick, now int64, reason, detail string) {
	if reason != Deferred {
		s.Skips++
	}
	s.remember(Entry{Tick: tick, At: now, Reason: reason, Detail: detail})
}

func (s *State) remember(e Entry) {
	s.History = slices.Concat([]Entry{e}, s.History[:min(len(s.History), LongestHistory-1)])
}
