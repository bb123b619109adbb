package schedule

import (
	"slices"
	"time"
)

// The overlap policies. Any other is [Skip], the one that destroys nothing (TRIG-1).
const (
	Skip      = "skip"
	Buffer    = "buffer"
	Cancel    = "cancel"
	Terminate = "terminate"
	Allow     = "allow"
)

// CatchUpNone drops a tick that is more than a minute late.
const CatchUpNone = "none"

const (
	minute = 60
	// longestCount is how many missed ticks are counted one by one before the rest are passed over.
	longestCount  = 10_000
	longestJitter = 365 * 24 * 60 * minute
)

// Adopt puts a state on this plan. What was pending stays if the plan has that tick too.
func (p *Plan) Adopt(s *State, now time.Time) {
	stands := func(tick int64) bool {
		return p.Off == nil && tick != 0 && secondsOf(p.Next(time.Unix(tick-1, 0))) == tick
	}
	if s.Held != nil && !stands(s.Held.Tick) {
		s.Held = nil
	}
	if s.Buffered != nil && (p.Overlap != Buffer || !stands(s.Buffered.Tick)) {
		s.Buffered = nil
	}
	if s.Next > now.Unix() || !stands(s.Next) {
		s.Next = secondsOf(p.Next(time.Unix(max(now.Unix(), s.Seen), 0)))
	}
	if p.Off != nil || p.MaxRuns > 0 && s.Runs >= p.MaxRuns {
		s.Next, s.Held, s.Buffered = 0, nil, nil
	}
}

// Due is when the state next needs attention, or 0 for never.
func (s *State) Due(now time.Time) int64 {
	switch {
	case s.Held != nil:
		return s.Held.Until
	case s.Next == 0 && s.Buffered != nil: // No later tick will release it.
		return now.Unix() + 1
	}
	return s.Next
}

// Take deals with all the ticks that are due, and returns the one that fires now,
// or 0. roll draws a number from 0 up to, and without, its argument.
func (p *Plan) Take(s *State, moment time.Time, roll func(int64) int64) (tick int64) {
	now, held := moment.Unix(), s.Held
	if held != nil && now < held.Until {
		return 0
	}
	tick = p.latest(s, now)
	due := tick
	if held != nil {
		if tick != 0 {
			s.Skipped(tick, now, missedBecause(s, tick), "")
		}
		tick, due, s.Held = held.Tick, held.Until, nil
	}
	switch {
	case tick == 0:
	case p.CatchUp == CatchUpNone && now-due > minute:
		s.Skipped(tick, now, Missed, "")
		return 0
	case held == nil && p.Jitter > 0: // It is rolled once, and kept (TRIG-2).
		least := min(max(0, p.LeastJitter), longestJitter)
		most := min(max(least, p.Jitter), longestJitter)
		s.Held = &Held{tick, now + least + roll(most-least+1)}
		return 0
	}
	return tick
}

// latest returns the last tick that is due, and records those before it as skipped.
func (p *Plan) latest(s *State, now int64) (tick int64) {
	for first, count := s.Next, 1; s.Next != 0 && s.Next <= now; count++ {
		if tick != 0 {
			s.Skipped(tick, now, missedBecause(s, tick), "")
		}
		after := s.Next
		if count == longestCount { // On to a last stretch that is a tenth as long.
			after = max(after, now-(after-first)/10)
		}
		tick, s.Seen, s.Next = s.Next, s.Next, secondsOf(p.Next(time.Unix(after, 0)))
	}
	return tick
}

func missedBecause(s *State, tick int64) string {
	if s.Held != nil && tick <= s.Held.Until {
		return Jittered
	}
	return Missed
}

// Admit applies the overlap policy to what [Plan.Take] gave, given the workflow's
// unfinished runs. It returns the tick to start a run for, or 0, and the runs to stop first.
func (p *Plan) Admit(s *State, moment time.Time, tick int64, unfinished []string) (start int64, stop []string) {
	now := moment.Unix()
	if waiting := s.Buffered; waiting != nil && (tick != 0 || s.Next == 0) && !slices.Contains(unfinished, waiting.BlockedBy) {
		if s.Buffered = nil; tick != 0 {
			s.Skipped(tick, now, Replaced, "")
		}
		return waiting.Tick, nil
	}
	switch {
	case tick == 0 || len(unfinished) == 0 || p.Overlap == Allow:
		return tick, nil
	case p.Overlap == Cancel || p.Overlap == Terminate:
		return tick, unfinished
	case p.Overlap != Buffer:
		s.Skipped(tick, now, Overlapped, unfinished[0])
	case s.Buffered != nil:
		s.Skipped(tick, now, BufferFull, s.Buffered.BlockedBy)
	default:
		s.Buffered = &Buffered{tick, unfinished[0], now}
		s.Skipped(tick, now, Deferred, unfinished[0])
	}
	return 0, nil
}
