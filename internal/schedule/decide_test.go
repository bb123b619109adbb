package schedule_test

import (
	"reflect"
	"testing"
	"time"

	"github.com/weirflow/weir/internal/schedule"
	"github.com/weirflow/weir/internal/testkit"
)

var noon = at("2027-01-01T12:00:00Z")

func started(spec schedule.Spec) (*schedule.Plan, *schedule.State) {
	plan, state := schedule.Read(spec), &schedule.State{}
	plan.Adopt(state, noon.Add(-time.Second))
	return plan, state
}

func TestJitterIsRolledOnceWithinItsBounds(t *testing.T) {
	t.Parallel()
	testkit.Covers(t, "TRIG-2")
	for _, c := range []struct{ least, most, soonest, latest int64 }{{10, 30, 10, 30}, {-5, 30, 0, 30}, {40, 30, 40, 40}, {0, 1, 0, 1}} {
		for want, roll := range map[int64]func(int64) int64{c.soonest: func(int64) int64 { return 0 }, c.latest: func(n int64) int64 { return n - 1 }} {
			spec := every("1h")
			spec.LeastJitter, spec.Jitter = c.least, c.most
			plan, state := started(spec)
			if tick := plan.Take(state, noon, roll); tick != 0 || state.Due(noon) != noon.Unix()+want {
				t.Fatalf("%v: fired %d, with the state %+v", c, tick, state)
			}
			release := noon.Add(time.Duration(want) * time.Second)
			plan.Adopt(state, noon) // As when it is published again.
			// A second roll would call nil.
			if early, tick := plan.Take(state, release.Add(-time.Second), nil), plan.Take(state, release, nil); early != 0 || tick != noon.Unix() || state.Held != nil {
				t.Errorf("%v: fired %d early and %d on time, with the state %+v", c, early, tick, state)
			}
			if plan.Take(state, noon.Add(time.Hour), roll); state.Held == nil {
				t.Errorf("%v: the next tick was not held", c)
			}
		}
	}
	for _, most := range []int64{0, -1} {
		off := every("1h")
		off.LeastJitter, off.Jitter = 10, most
		if plan, state := started(off); plan.Take(state, noon, nil) != noon.Unix() || state.Held != nil {
			t.Errorf("jitter that is off held a tick: %+v", state)
		}
	}
}

func TestASkipIsRecordedAndIsNoRun(t *testing.T) {
	t.Parallel()
	testkit.Covers(t, "TRIG-3")
	var state schedule.State
	for i := range int64(12) {
		state.Ran(i, 100+i, "run")
	}
	if len(state.History) != 10 || state.History[0].Tick != 11 || state.History[9].Tick != 2 || state.History[0].RunID != "run" || state.History[0].At != 111 {
		t.Errorf("after runs: %+v", state)
	}
	for i := range int64(12) {
		state.Skipped(20+i, 200, schedule.Overlapped, "")
	}
	if state.Runs != 12 || state.LastRun != 111 || state.Skips != 12 || len(state.History) != 10 || state.History[0].Tick != 31 || state.History[0].Reason != "overlap" {
		t.Errorf("after skips: %+v", state)
	}
}

func TestADamagedStateKeepsWhatCanBeRead(t *testing.T) {
	t.Parallel()
	testkit.Covers(t, "TRIG-3")
	for stored, want := range map[string]schedule.State{
		`"text"`: {}, `{"next": 5`: {}, `null`: {},
		`{"next": 5, "run_count": "many", "history": {"3": {"tick": 1}}, "last_run": 4}`: {Next: 5, LastRun: 4},
	} {
		if got := schedule.ReadState([]byte(stored)); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v", stored, got)
		}
	}
}

func TestEachOverlapPolicyWithAndWithoutUnfinishedRuns(t *testing.T) {
	t.Parallel()
	testkit.Covers(t, "TRIG-1")
	tick, unfinished := noon.Unix(), []string{"one", "two"}
	for policy, want := range map[string]struct {
		start int64
		stop  []string
	}{
		"": {}, "unheard_of": {}, schedule.Skip: {}, schedule.Buffer: {},
		schedule.Cancel: {tick, unfinished}, schedule.Terminate: {tick, unfinished}, schedule.Allow: {tick, nil},
	} {
		spec := every("1h")
		spec.Overlap = policy
		plan, state := started(spec)
		if start, stop := plan.Admit(state, noon, tick, nil); start != tick || stop != nil || state.Buffered != nil {
			t.Errorf("%q, alone: started %d and stopped %q", policy, start, stop)
		}
		if start, stop := plan.Admit(state, noon, tick, unfinished); start != want.start || !reflect.DeepEqual(stop, want.stop) {
			t.Errorf("%q: started %d and stopped %q", policy, start, stop)
		}
		if buffered := state.Buffered != nil; buffered != (policy == schedule.Buffer) {
			t.Errorf("%q left %+v", policy, state)
		}
	}
}

func TestABufferWhoseRunIsUnknownOrWhosePlanHasEndedIsReleased(t *testing.T) {
	t.Parallel()
	testkit.Covers(t, "TRIG-1")
	spec := every("1h")
	spec.Overlap = schedule.Buffer
	plan, state := started(spec)
	state.Buffered = &schedule.Buffered{Tick: 3600}
	if start, _ := plan.Admit(state, noon, noon.Unix(), []string{"other"}); start != 3600 || state.Buffered != nil {
		t.Errorf("started %d, with %+v", start, state)
	}
	spec.Every, spec.At = "", "2027-01-01 12:00"
	plan, state = started(spec)
	plan.Admit(state, noon, plan.Take(state, noon, nil), []string{"other"})
	if plan.Adopt(state, noon); state.Due(noon) == 0 {
		t.Fatalf("the only tick is stranded: %+v", state)
	} else if start, _ := plan.Admit(state, noon.Add(time.Minute), 0, nil); start != noon.Unix() {
		t.Errorf("started %d", start)
	}
}

func TestYearsOfDowntimeStartOneRun(t *testing.T) {
	t.Parallel()
	plan, state := started(every("1s"))
	later := noon.AddDate(3, 0, 0)
	if tick := plan.Take(state, later, nil); tick != later.Unix() || state.History[0].Tick != tick-1 || state.Next != tick+1 {
		t.Errorf("fired %d, with %+v", tick, state)
	}
}

func TestAClockThatIsBehindBringsNoTickBack(t *testing.T) {
	t.Parallel()
	plan, state := started(every("1m"))
	plan.Take(state, noon, nil)
	if plan.Adopt(state, noon.Add(-2*time.Second)); state.Next != noon.Unix()+60 {
		t.Errorf("the next tick is %v", time.Unix(state.Next, 0))
	}
}
