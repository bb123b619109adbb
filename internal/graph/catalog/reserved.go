package catalog

import (
	"strings"

	"github.com/weirflow/weir/internal/graph/lanes"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

// The ports that the platform adds to a node.
const (
	PortTrigger       = "trigger"
	PortError         = "error"
	PortLoopBack      = "loop_back"
	PortTool          = "tool"
	PortUnifiedInput  = "input"
	PortUnifiedOutput = "output"
)

// The outputs that steer a run. They are never stripped (EXPO-12).
const (
	OutputBranches    = "active_branches"
	OutputStateUpdate = "state_update"
)

// OutputArtifacts is what a node that runs as a tool shows to the user (RT-TOOL-2).
const OutputArtifacts = "artifacts"

// The parameters that the engine fills.
const (
	ParamState    = "__state__"
	ParamData     = "__data__"
	ParamMessages = "__messages__"
	ParamIterator = "__iterator__"
	ParamEvent    = "__event__"
	ParamToolCall = "__tool_call__"
)

// The settings that the platform adds to a node.
const (
	SettingPorts        = "ports"
	SettingMaxRetries   = "maxRetries"
	SettingRetryDelay   = "retryDelay"
	SettingConfirmation = "requiresConfirmation"
	SettingApproval     = "approval"
	SettingVisual       = "nodeType"
)

// IsInternal reports whether the engine, and never an author, fills a parameter.
func IsInternal(name string) bool { return strings.HasPrefix(name, "__") }

// IsPortList reports whether a parameter lists a node's own ports or branches.
func IsPortList(name string) bool {
	return name == "dynamicInputs" || name == "dynamicOutputs" || name == "branches"
}

// addReservedPorts follows SCH-11 to SCH-18 and SCH-32. A port that the
// processor declares itself is kept.
func (t *Type) addReservedPorts() {
	passes := t.Processor.Has(node.PassesTools)
	runs := !t.Processor.Has(node.IsNote) && !passes
	starts, ends := t.Processor.Has(node.IsStart), t.Processor.Has(node.IsTerminal)
	for _, r := range []struct {
		side    *Ports
		name    string
		key     string // In the node type's reserved_port_exposure.
		wanted  bool
		exposed bool
		order   int
		lane    string
		title   string
		about   string
	}{
		{&t.Inputs, PortUnifiedInput, "input", t.UnifiedInput, false, 0, lanes.JSON, "Input", "All inputs as one object" + t.Inputs.keys()},
		{&t.Outputs, PortUnifiedOutput, "output", t.UnifiedOutput, false, 0, lanes.JSON, "Output", "All outputs as one object" + t.Outputs.keys()},
		{&t.Inputs, PortLoopBack, "loop_back_input", runs && !starts && !ends, false, 95, lanes.Trigger, "Loop back", "Runs the node again, in a new round."},
		{&t.Inputs, PortTrigger, "trigger_input", !starts, !passes, 100, lanes.Trigger, "Trigger", "Runs the node, and carries no data."},
		{&t.Outputs, PortTrigger, "trigger_output", !ends, !passes, 100, lanes.Trigger, "Trigger", "Fires when the node succeeds."},
		{&t.Inputs, PortTool, "tool_input", passes || t.Processor.Has(node.TakesTools), true, 90, lanes.Tool, "Tools", "The nodes that a model may call."},
		{&t.Outputs, PortTool, "tool", t.Tool, passes || t.Processor.Has(node.OffersTools), 110, lanes.Tool, "Tool", "Offers the node to an agent."},
		{&t.Outputs, PortError, "error", runs, false, 120, lanes.Error, "Error", "Fires when the node fails."},
		{&t.Inputs, SettingConfirmation, SettingConfirmation, t.Governance.WireMayRequire, false, 0, "boolean", "Requires confirmation", "Asks for confirmation when true."},
	} {
		if !r.wanted || r.side.Find(r.name) != nil {
			continue
		}
		port := Port{Name: r.name, Exposed: r.exposed, Reserved: true, Order: r.order}
		port.Schema = value.ObjectOf("title", r.title, "description", r.about, "x-data-type", r.lane)
		if r.name == PortError {
			port.Schema.Set("type", "object")
		}
		if row := t.Stored.Object("parameters").Object(r.name); r.side == &t.Inputs && row.Get("connectable") == true {
			port.Exposed = row.Get("exposed_by_default") != false // FlowDrop's agent nodes declare these ports themselves.
		}
		if exposed, ok := t.Stored.Object("reserved_port_exposure").Get(r.key).(bool); ok {
			port.Exposed = exposed
		}
		if r.lane == lanes.JSON {
			*r.side = append(Ports{port}, *r.side...)
		} else {
			*r.side = append(*r.side, port)
		}
	}
}

// keys ends the description of a unified port (SCH-19).
func (ps Ports) keys() string {
	var names []string
	for _, p := range ps {
		if p.Name != PortTrigger && !isConcealed(p.Schema) {
			names = append(names, p.Name)
		}
	}
	if names == nil {
		return "."
	}
	return ": " + strings.Join(names, ", ") + "."
}

var approvalFields = value.ObjectOf(
	"approvers", value.ObjectOf("type", "array", "items", value.ObjectOf("type", "string"), "title", "Approvers",
		"description", "A list of all who may approve: user names, role:NAME or email addresses."),
	"link", value.ObjectOf("type", "boolean", "title", "Link",
		"description", "Make a signed link, at which somebody without an account can decide."),
	"notify", value.ObjectOf("format", node.WorkflowFormat, "title", "Notify",
		"description", "A workflow that tells somebody: its id, or the workflow itself."),
	"expires_in", value.ObjectOf("type", "number", "minimum", 0, "maximum", node.LongestWait.Seconds(), "title", "Expires in",
		"description", "Seconds until an undecided gate cancels the run."),
)

// ReservedSettings returns the schemas of the settings that the platform adds
// to a node of this type, by name (SCH-20, SCH-21).
func (t *Type) ReservedSettings() *value.Object {
	settings := &value.Object{}
	add := func(name, group, title, about string, keywords ...any) {
		if p := t.Parameter(name); p == nil || !p.Configurable || name == SettingVisual {
			settings.Set(name, value.ObjectOf(append(keywords, "title", title, "description", about, "x-group", group)...))
		}
	}
	add("instanceTitle", "general", "Title", "Shown on the node in place of its label.", "type", "string")
	add("instanceDescription", "general", "Description", "Shown on the node in place of its type's.", "type", "string", "format", "multiline")
	if visuals := t.visuals(); len(visuals) > 1 {
		add(SettingVisual, "general", "Shape", "How the editor draws the node.",
			"type", "string", "enum", visuals, "default", t.visual())
	}
	if t.Processor.Has(node.IsNote) {
		return settings
	}
	add(SettingMaxRetries, "execution", "Retries", "How often a failure that may pass is tried again.",
		"type", "integer", "minimum", 0, "default", 0)
	add(SettingRetryDelay, "execution", "Retry delay", "Seconds before the first retry. Each further one waits twice as long, up to an hour.",
		"type", "number", "minimum", 0, "default", 0)
	if choices := t.Governance.choices(); len(choices) > 1 {
		add(SettingConfirmation, "execution", "Confirmation", "Whether a person approves each call first.",
			"type", "string", "enum", choices, "default", "")
	}
	if g := t.Governance; g.Asks || g.AuthorMayRequire || g.WireMayRequire {
		add(SettingApproval, "execution", "Approval", "Who may approve a call, how they hear of it, and how long they have.",
			"type", "object", "properties", approvalFields)
	}
	if t.Processor.Has(node.HasTestOverride) {
		add(SettingInTest, "execution", "In a test", t.aboutInTest(), "type", "string", "enum", []any{"", CallStandIn, CallReal}, "default", "")
	}
	add(SettingPorts, "ports", "Ports", "Which ports are shown, and in what order.", "type", "object", "format", "ports")
	return settings
}
