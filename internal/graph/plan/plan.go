// Package plan compiles a workflow into what the scheduler and the engine need:
// the nodes that run, their loops, their order and who must wait for whom.
// A plan never changes, and any number of runs may share it.
package plan

import (
	"github.com/bits-and-blooms/bitset"

	"github.com/weirflow/weir/internal/forms"
	"github.com/weirflow/weir/internal/graph"
	"github.com/weirflow/weir/internal/lang/tags"
	"github.com/weirflow/weir/node"
)

// Plan is a compiled workflow.
type Plan struct {
	Graph    *graph.Graph
	Settings Settings
	Labels   []Label
	// Nodes are those that can run, in plan order.
	Nodes []*Node
	Loops []*Loop
	// Tools are those that a node that runs can reach.
	Tools []*Tool
	// Slots lays the plan out in a line: each loop opens, has its members, and
	// closes. Whatever a slot waits for comes before it.
	Slots []Slot
	// Races marks the nodes that may run before their ancestors have settled.
	Races *bitset.BitSet
	// Forms are those that the workflow declares.
	Forms map[string]*forms.Form

	byID map[string]*Node
}

// Node returns the node with this id, or nil if there is none that can run.
func (p *Plan) Node(id string) *Node { return p.byID[id] }

// Slot is a node, or else the opening or the close of a loop.
type Slot struct {
	Node *Node
	Loop *Loop
}

// Place is where a node or a loop stands in the plan.
type Place struct {
	// Slot is a node's own, or that at which a loop opens.
	Slot uint
	// Loop is the innermost loop that has it as a member: in its body, or following it.
	Loop *Loop
	// Body is the innermost loop that has it in its body.
	Body *Loop
	// Blockers are the slots that must have settled before it is decided.
	Blockers *bitset.BitSet
}

// Node is a node that can run.
type Node struct {
	*graph.Node
	Place
	// Rank is the node's position in [Plan.All].
	Rank int
	// Triggers and Ports are the forward edges that enter the node.
	Triggers []*Edge
	Ports    []Port
	// Exits are the forward and loopback edges that leave it.
	Exits []*Edge
	// Tools are those that it may call. Awaited are the edges that feed them, as if
	// they entered it, and Awaiting such edges that leave it. They only order.
	Tools             []*Tool
	Awaited, Awaiting []*Edge

	// Iterates is the loop that a ForEach drives, and nil for other nodes.
	Iterates *Loop
	// DropsResults is set for a loop over a collection whose results nothing reads.
	DropsResults bool
	From         Sources
	// Quorum is how many inputs a join waits for, as node.JoinsWhen gives it.
	Joins  bool
	Quorum int
	// Models are those that it will call, as far as its settings tell before a run.
	Models []node.ModelUse
	// StateBlockers is nil unless the node uses shared state. It holds what
	// could still lead to an earlier use of it.
	StateBlockers *bitset.BitSet

	Params []Param
	// Tagged gives the node that each flow tag reads.
	Tagged map[*tags.Ref]*Node
	// Stripped names the outputs that nothing may see.
	Stripped      []string
	UnifiedInput  bool
	UnifiedOutput bool
	// StandsIn is whether a test calls its stand-in.
	StandsIn bool
	// Gated is whether a person must approve each job.
	Gated      bool
	Waits      bool
	HasEffects bool
	UsesState  bool
	MaxRetries int
	RetryDelay float64
}

// Port is a wired input, with its edges. Any one of them can fill it.
type Port struct {
	Name  string
	Edges []*Edge
}

// Edge is an edge between two nodes that can run.
type Edge struct {
	*graph.Edge
	From, To *Node
	Fails    bool // It leaves the error port.
	TimesOut bool // It leaves the timeout port of a node that waits for an answer.
	// Rounds says when it delivers, if its source iterates.
	Rounds Rounds
	// Repeats is the loop that a loopback edge continues.
	Repeats *Loop
	// Within is the innermost loop that has both ends as members, and InBody
	// the innermost that has both in its body.
	Within, InBody *Loop
}

// PortTimeout is the output by which a job leaves when its question expires.
const PortTimeout = "timeout"

// Rounds says in which of a ForEach's rounds one of its outputs delivers.
type Rounds string

// The values of an output's `round` tag.
const (
	ItemRounds Rounds = "item"
	LastRound  Rounds = "last"
	EveryRound Rounds = "every"
)

// Loop is a body that runs in rounds, with the nodes and loops that follow it.
type Loop struct {
	Place
	// Rank is the loop's position in [Plan.Loops].
	Rank int
	Head *Node
	// Iterators are the ForEach nodes that drive it: at most one, but for a tangle.
	Iterators []*Node
	// Close is the slot after the last member.
	Close uint
	// Depth is 1 for a loop that is a member of no other.
	Depth int
}

// Holds reports whether the slot is that of one of the loop's members.
func (l *Loop) Holds(slot uint) bool { return l.Slot < slot && slot < l.Close }

// Level is the loop's depth, and 0 for no loop.
func (l *Loop) Level() int {
	if l == nil {
		return 0
	}
	return l.Depth
}
