// Package sched decides what runs next, and what it reads. Its state follows
// from the plan and the order in which jobs finish, and from nothing else, so a
// run is resumed by telling a new state the same outcomes.
//
// A node is decided once all above it has settled, a loop finishes one round
// before the next, and nodes that share state keep their order. Timing
// therefore never changes a result.
package sched

import (
	"errors"

	"github.com/bits-and-blooms/bitset"

	"github.com/weirflow/weir/internal/graph/plan"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

// State is one run's progress through its plan.
type State struct {
	plan *plan.Plan
	progress

	// watched marks the slots that a scan visits: those not idle, and the races.
	watched *bitset.BitSet
	// live and parked are what the scan has found so far.
	live, parked *bitset.BitSet
	// held is the first node that waits only for its turn at the shared state.
	held *plan.Node

	decided  []*Job
	warnings []Warning
}

// progress is the part of a state that cannot be worked out from the rest.
type progress struct {
	Slots []slotState
	Nodes []nodeState
	Loops []loopState
	// Jobs counts the jobs decided, and so is the next one's ordinal.
	Jobs   int
	Halted bool
}

type status uint8

const (
	idle status = iota
	candidate
	active // A job that has not finished, or the close of a running loop.
)

type slotState struct {
	Status status `json:",omitzero"`
	// Fed is the depth of the innermost loop whose current round fed the slot.
	Fed int `json:",omitzero"`
}

type nodeState struct {
	// Newest is the node's last finished job, if it has one.
	Newest *result `json:",omitzero"`
	// Return is the loopback delivery that starts a round here.
	Return *delivery `json:",omitzero"`
	// Spent marks a race that has already run.
	Spent    bool      `json:",omitzero"`
	Iterator *iterator `json:",omitzero"`
	// Warned names what was already said about the node.
	Warned []string `json:",omitzero"`
}

// result is a finished job, as far as later jobs can tell.
type result struct {
	Ordinal int
	Pass    int
	Slot    uint
	// Epochs places the job in run order: see [State.epochs].
	Epochs   []int
	Outputs  *value.Object
	Failed   bool `json:",omitzero"`
	TimedOut bool `json:",omitzero"`
	// Finishing marks a ForEach's job after its last item.
	Finishing bool
}

// Job is one execution of a node that has been decided.
type Job struct {
	Ordinal int
	Node    *plan.Node `json:"-"`
	// Pass is one more than that of the job's latest source (ORC-10).
	Pass int
	// Round counts those of the innermost running loop, from 1.
	Round  int
	Inputs *value.Object
	// Sources says where each input came from.
	Sources []Source
	// Iterator is the position of a ForEach.
	Iterator *value.Object
	// Unfillable, unless empty, is why the job must fail without running (SG-20).
	Unfillable string
	Warnings   []string
	Epochs     []int
}

// Source refers to the output that filled an input.
type Source struct {
	Input  string `json:"input"`
	Job    int    `json:"job"`
	Output string `json:"output"`
}

// Outcome is how a job ended.
type Outcome struct {
	Outputs *value.Object
	// Failed follows the error edges, and TimedOut the timeout edges, and no others.
	Failed, TimedOut bool
}

// Warning is something that a loop did and its author may not expect.
type Warning struct {
	Node    string `json:"node,omitzero"`
	Message string `json:"message"`
}

// New starts a run. If trigger names a node, no other trigger runs (ORC-8).
func New(p *plan.Plan, trigger string) *State {
	s := blank(p)
	s.Slots, s.Nodes, s.Loops = make([]slotState, len(p.Slots)), make([]nodeState, len(p.Nodes)), make([]loopState, len(p.Loops))
	for _, n := range p.Nodes {
		if len(n.Triggers)+len(n.Ports) == 0 && (trigger == "" || n.ID == trigger || !n.Has(node.IsTrigger)) {
			s.feed(n, 0)
		}
	}
	s.settle()
	return s
}

func blank(p *plan.Plan) *State {
	slots := uint(len(p.Slots))
	return &State{plan: p, watched: p.Races.Clone(), live: bitset.New(slots), parked: bitset.New(slots)}
}

// Save writes down a state whose jobs and warnings have been taken.
func (s *State) Save() ([]byte, error) { return value.Marshal(&s.progress) }

// Load reads what [State.Save] wrote for the same plan.
func Load(p *plan.Plan, saved []byte) (*State, error) {
	s := blank(p)
	if err := value.Unmarshal(saved, &s.progress); err != nil {
		return nil, err
	}
	if len(s.Slots) != len(p.Slots) || len(s.Nodes) != len(p.Nodes) || len(s.Loops) != len(p.Loops) {
		return nil, errors.New("the saved state is of another plan")
	}
	for slot, state := range s.Slots {
		s.setStatus(uint(slot), state.Status)
	}
	if !s.Halted {
		s.settle() // It decides nothing new, and finds the node that is held.
	}
	return s, nil
}

// Take hands over the jobs decided since the last call, in plan order. The
// slice is valid until the state next changes.
func (s *State) Take() []*Job {
	jobs := s.decided
	s.decided = s.decided[:0]
	return jobs
}

// TakeWarnings hands over the warnings since the last call.
func (s *State) TakeWarnings() []Warning {
	warnings := s.warnings
	s.warnings = nil
	return warnings
}

// Finish records a job's outcome, and decides all that follows from it.
func (s *State) Finish(job *Job, outcome Outcome) {
	n := job.Node
	r := &result{Ordinal: job.Ordinal, Pass: job.Pass, Slot: n.Slot, Epochs: job.Epochs, Outputs: outcome.Outputs, Failed: outcome.Failed, TimedOut: outcome.TimedOut}
	s.Nodes[n.Rank].Newest = r
	s.setStatus(n.Slot, idle)
	if s.Halted {
		return
	}
	if n.Iterates != nil {
		s.noteIteration(n, r)
	}
	for _, e := range n.Exits {
		switch {
		case !r.follows(e):
		case e.Repeats != nil:
			s.noteReturn(e, r)
		default:
			s.feed(e.To, s.runningAround(e.Within).Level())
		}
	}
	s.settle()
}

// Halt starts nothing more. Jobs in flight may still be finished.
func (s *State) Halt() { s.Halted, s.held = true, nil }

// Holding reports whether a node waits only for its turn at the shared state.
func (s *State) Holding() bool { return s.held != nil }

// GoOutOfTurn starts that node, for when nothing else can run until a question
// is answered.
func (s *State) GoOutOfTurn() {
	if s.held != nil {
		s.start(s.held, "")
		s.settle()
	}
}

func (s *State) setStatus(slot uint, to status) {
	s.Slots[slot].Status = to
	s.watched.SetTo(slot, to != idle || s.plan.Races.Test(slot))
}

// feed makes a node a candidate, and with it each loop that must open first.
func (s *State) feed(n *plan.Node, depth int) {
	state := &s.Nodes[n.Rank]
	if state.Spent {
		return
	}
	state.Iterator = nil
	s.nominate(&n.Place, depth)
}

func (s *State) nominate(p *plan.Place, depth int) {
	s.setStatus(p.Slot, candidate)
	s.Slots[p.Slot].Fed = max(s.Slots[p.Slot].Fed, depth)
	if p.Body != nil && !s.running(p.Body) {
		s.nominate(&p.Body.Place, depth)
	}
}
