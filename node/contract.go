package node

import "github.com/weirflow/weir/value"

// Contract is something optional that a processor declares. The engine and the
// editor act on contracts, and never on the name of a node's type.
type Contract interface{ apply(*Processor) }

// Capability is a contract that needs no code. The catalogue lists each node
// type's capabilities, and an extension may add names of its own.
type Capability string

const (
	// IsStart marks a node that begins a graph. It has no trigger input.
	IsStart Capability = "is_start"
	// IsTerminal marks a node that ends a run. It has no trigger output.
	IsTerminal Capability = "is_terminal"
	// IsNote marks an annotation, which never runs.
	IsNote Capability = "is_note"
	// IsGateway marks a node that picks its exits, in the output "active_branches".
	IsGateway Capability = "is_gateway"
	// IsTrigger marks a node that an event fires. Only the one that fired runs.
	IsTrigger Capability = "is_trigger"
	// TakesChatMessage marks a node whose "message" is fed by a chat turn.
	TakesChatMessage Capability = "takes_chat_message"
	// HasSideEffects marks a node that changes something outside the run. It asks
	// for confirmation unless its type says otherwise, and is never repeated blindly.
	HasSideEffects Capability = "has_side_effects"
	// Idempotent marks a side effect that is always safe to repeat after a crash.
	Idempotent Capability = "idempotent"
	// Waits marks a node that waits on the outside. It overlaps with other jobs.
	Waits Capability = "waits"
	// UsesState marks a node that reads or changes shared state. Such nodes keep their order.
	UsesState Capability = "uses_state"
	// PausesRun marks a node that calls [Ask].
	PausesRun Capability = "pauses_run"
	// RunsWorkflows marks a node that calls [RunChildren] or [AwaitChild].
	RunsWorkflows Capability = "runs_workflows"
	// ResolvesFlowTags marks a node whose settings take flow tags, the verbatim ones aside.
	ResolvesFlowTags Capability = "resolves_flow_tags"
	// IteratesCollection marks the head of a loop over items. Its parameter
	// "__iterator__" holds the "index" of the next item and the "results" so far.
	// It reports {"iterator": {"index": N, "total": M}} in "state_update", and has
	// finished when N reaches M. Over a collection ([RowsFrom]) N may skip ahead, and
	// "dropped" is true if no results are kept because nothing reads them.
	IteratesCollection Capability = "iterates_collection"
)

func (c Capability) apply(p *Processor) {
	if !p.Has(c) {
		p.capabilities = append(p.capabilities, c)
	}
}

// Description fills in the processor's default node type.
type Description struct {
	Label    string
	Summary  string
	Category string
	// Icon is an Iconify name, such as "mdi:api".
	Icon string
	// Visuals lists the shapes that the editor may draw, the default first.
	Visuals []string
	// Confirmation is the gate's policy, "ask" or "skip". If it is empty, a node
	// asks when it has side effects.
	Confirmation string
	// Tool lets an agent call the node.
	Tool bool
	// UnifiedPorts adds the ports "input" and "output", which carry all the
	// others as one object.
	UnifiedPorts bool
	// TypeID is the type's id, if that is not the end of the processor's.
	TypeID string
}

func (d Description) apply(p *Processor) { p.description = d }

// Variant is a further node type over the same processor.
type Variant struct {
	ID string
	// Changes, in the form of a node type's export, are merged into the default type.
	Changes *value.Object
}

func (v Variant) apply(p *Processor) { p.variants = append(p.variants, v) }

// IdempotentWhen tells, from a call's parameters, whether it is safe to repeat.
type IdempotentWhen func(params *value.Object) bool

func (f IdempotentWhen) apply(p *Processor) {
	p.idempotent = f
	Idempotent.apply(p)
}

// DynamicPorts gives the ports that depend on a node's settings. The settings
// may be invalid. A processor with a reserved list of ports gets [ListedPorts].
type DynamicPorts func(settings *value.Object) Ports

func (f DynamicPorts) apply(p *Processor) {
	p.ports = f
	Capability("has_dynamic_ports").apply(p)
}

// ValidatesSettings checks a node's settings, defaults included, whenever its
// workflow is validated. Those that an edge or a flow tag supplies are absent,
// except that one tagged `tags:"item"` is given as it was written.
type ValidatesSettings func(settings *value.Object, expressions Expressions) []Finding

func (f ValidatesSettings) apply(p *Processor) {
	p.checkSettings = f
	Capability("validates_node_settings").apply(p)
}

// Finding is something wrong with one of a node's settings.
type Finding struct {
	Setting string
	// Code defaults to "R6_CONFIG_INVALID".
	Code    string
	Message string
	Hint    string
	// Warning lets the workflow run all the same.
	Warning bool
}

// JoinsWhen gives the number of a node's inputs that it waits for, or [JoinAll]
// or [JoinSettled]. Each wired port and each trigger edge is one input. With a
// number, the node runs as soon as that many have arrived.
type JoinsWhen func(settings *value.Object) int

const (
	// JoinAll waits for every input, and skips the node if one never arrives.
	JoinAll = 0
	// JoinSettled waits until no more can arrive, and runs with those that did.
	JoinSettled = -1
	// Joins is the capability of a processor with a [JoinsWhen].
	Joins Capability = "joins_inputs"
)

func (f JoinsWhen) apply(p *Processor) {
	p.quorum = f
	Joins.apply(p)
}

// WrapsWorkflow is the id of the one workflow that a processor runs. A run pins
// that workflow's version at launch, as it does for a [WorkflowFormat] setting.
type WrapsWorkflow string

func (id WrapsWorkflow) apply(p *Processor) {
	p.wraps = string(id)
	RunsWorkflows.apply(p)
}

// Shape adds a data type to the editor, which ports wear through the tag "lane".
// Its schema tells authors what such a value holds, and is never enforced.
type Shape struct {
	ID          string
	Label       string
	Description string
	Schema      *value.Object
}

func (s Shape) apply(p *Processor) { p.shapes = append(p.shapes, s) }

// ConfigEdit sends the editor elsewhere for a node's settings. The editor fills
// in {nodeId} and {nodeTypeId} in either address.
type ConfigEdit struct {
	// PageURL is a page on which people edit them.
	PageURL string
	// SchemaURL serves the JSON Schema of their form.
	SchemaURL string
}

func (e ConfigEdit) apply(p *Processor) { p.configEdit = e }
