package validate

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/weirflow/weir/internal/graph"
	"github.com/weirflow/weir/internal/graph/catalog"
	"github.com/weirflow/weir/internal/graph/constraint"
	"github.com/weirflow/weir/internal/lang"
	"github.com/weirflow/weir/internal/lang/tags"
	"github.com/weirflow/weir/internal/suggest"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
	"github.com/weirflow/weir/workflow"
)

const invalidSetting = "R6_CONFIG_INVALID"

func (c *checker) settings(n *graph.Node) {
	if list, isList := n.Config.([]any); n.Type != "" && n.Config != nil && n.Settings() == nil && (!isList || len(list) > 0) {
		c.Refuse(invalidSetting, n.Locator()+".config", "The config of node %q must be an object.", n.ID).
			Hint = "Write it as pairs of name and value."
		return
	}
	if n.Kind == nil {
		return
	}
	for _, p := range n.Kind.Parameters {
		if p.MustBeSet() && !n.Settings().Has(p.Name) {
			c.Refuse("R6_CONFIG_REQUIRED", n.SettingLocator(p.Name), "Node %q needs the setting %q.", n.ID, p.Name).
				Hint = cmp.Or(p.Schema.Text("description"), "Add it to the node's config.")
		}
	}
	reserved := n.Kind.ReservedSettings()
	for name, v := range n.Settings().All() {
		c.setting(n, name, v, reserved)
	}
	c.dynamicPortNames(n)
	c.schedule(n)
}

func (c *checker) setting(n *graph.Node, name string, v any, reserved *value.Object) {
	switch p := n.Kind.Parameter(name); {
	case name == catalog.SettingVisual: // Only the editor reads it (SCH-20).
	case name == catalog.SettingConfirmation:
		c.confirmation(n, v)
	case p != nil && p.Configurable:
		if n.Templates[name] == nil { // Otherwise its value is known only in a run.
			c.settingValue(n, name, v, p.Schema)
		}
	case name == catalog.SettingApproval && reserved.Has(name):
		c.settingValue(n, name, v, reserved.Object(name))
		c.approval(n, reserved.Object(name).Object("properties"))
	case reserved.Has(name):
		c.settingValue(n, name, v, reserved.Object(name))
	case name != catalog.SettingPorts:
		c.unknownSetting(n, name, reserved.Keys())
	}
}

func (c *checker) settingValue(n *graph.Node, name string, v any, schema *value.Object) {
	violation := constraint.Setting(schema, v)
	if violation == nil {
		return
	}
	problem := c.Refuse(invalidSetting, n.SettingLocator(name), "The setting %q of node %q %s.", name, n.ID, violation.Message)
	problem.Hint = cmp.Or(schema.Text("description"), "`weir nodes "+n.Type+"` describes it.")
	var options []string
	for _, option := range schema.List("enum") {
		options = append(options, value.Text(option))
	}
	if _, near := suggest.Nearest(value.Text(v), options); near {
		problem.Hint = suggest.Hint(value.Text(v), options)
	} else if violation.Keyword == "type" && schema.Text("type") == "string" {
		problem.Hint = "Put it in quotes."
	} else if violation.Keyword == "type" && fitsUnquoted(schema, v) {
		problem.Hint = "Write it without quotes."
	}
}

func fitsUnquoted(schema *value.Object, v any) bool {
	text, _ := v.(string)
	unquoted, err := value.ParseJSON([]byte(text))
	return err == nil && constraint.Input(schema, unquoted) == nil
}

func (c *checker) unknownSetting(n *graph.Node, name string, reserved []string) {
	var known []string
	for _, p := range n.Kind.Parameters {
		if p.Configurable {
			known = append(known, p.Name)
		}
	}
	problem := c.Add(c.unknownName(), UnknownSetting, n.SettingLocator(name), "Node %q (%s) has no setting %q", n.ID, n.Type, name)
	if problem.Severity == workflow.Warning {
		problem.Message += ", so it is ignored"
	}
	problem.Message += "."
	if _, near := suggest.Nearest(name, reserved); near {
		known = append(known, reserved...)
	}
	problem.Hint = hintOr(name, known, "`weir nodes "+n.Type+"` lists its settings.")
	if n.Kind.Inputs.Find(name) != nil {
		problem.Hint = "It is an input port: connect an edge to it."
	}
}

// confirmation never refuses a choice that the type has since withdrawn (RT-GATE-8).
func (c *checker) confirmation(n *graph.Node, choice any) {
	locator := n.SettingLocator(catalog.SettingConfirmation)
	var wanted bool
	switch choice {
	case nil, "":
		return
	case catalog.Require, true:
		wanted = true
	case catalog.Waive, false:
	default:
		c.Refuse(invalidSetting, locator, `The setting %q of node %q must be "require" or "waive".`, catalog.SettingConfirmation, n.ID).
			Hint = "Leave it out to follow the node type's policy."
		return
	}
	if n.Kind.Governance.Gates(choice, nil) != wanted {
		c.Warn("CONFIRMATION_NOT_ALLOWED", locator, "The type %q does not let node %q choose whether it asks, so its choice is ignored.", n.Type, n.ID).
			Hint = "An admin can allow the choice on the node type."
	}
}

// approval is strict in every format, since a slip would let anybody approve.
func (c *checker) approval(n *graph.Node, fields *value.Object) {
	approval, locator := n.Settings().Object(catalog.SettingApproval), n.SettingLocator(catalog.SettingApproval)
	for name, v := range approval.All() {
		if !fields.Has(name) {
			c.Refuse(invalidSetting, locator, "The approval of node %q has the unknown key %q.", n.ID, name).
				Hint = hintOr(name, fields.Keys(), "Its keys are "+strings.Join(fields.Keys(), ", ")+".")
		} else if violation := constraint.Setting(fields.Object(name), v); violation != nil {
			c.Refuse(invalidSetting, locator, "In the approval of node %q, %q %s.", n.ID, name, violation.Message).
				Hint = fields.Object(name).Text("description")
		}
	}
	for _, approver := range approval.List("approvers") {
		if name, _ := approver.(string); strings.TrimSpace(name) == "" || strings.Contains(name, "{{") {
			c.Refuse(invalidSetting, locator, "In the approval of node %q, %s names no approver.", n.ID, value.JSON(approver)).
				Hint = "Write a user's name, role:NAME or an email address. A gate's approvers take no flow tags."
		}
	}
}

var (
	portName = regexp.MustCompile(`^[a-zA-Z][a-zA-Z0-9_]*$`)
	// A dynamic port with one of these names would change what its edges do.
	forbiddenPortNames = []string{
		catalog.PortTrigger, catalog.PortError, catalog.PortLoopBack, catalog.PortTool,
		catalog.OutputBranches, catalog.OutputStateUpdate, catalog.SettingConfirmation,
	}
)

// dynamicPortNames follows DYN-3.
func (c *checker) dynamicPortNames(n *graph.Node) {
	seen := map[string]bool{}
	for i, side := range []graph.Side{graph.Inputs, graph.Outputs} {
		locator := n.SettingLocator([]string{"dynamicInputs", "dynamicOutputs"}[i])
		for _, port := range n.DynamicPorts(side) {
			switch {
			case !portName.MatchString(port.Name):
				c.Refuse(invalidSetting, locator, "Node %q cannot have a port called %q.", n.ID, port.Name).
					Hint = "Start with a letter, and use only letters, digits and underscores."
			case slices.Contains(forbiddenPortNames, port.Name):
				c.Refuse(invalidSetting, locator, "The port name %q of node %q is reserved.", port.Name, n.ID).Hint = "Choose another."
			case seen[port.Name]:
				c.Refuse(invalidSetting, locator, "Node %q has two ports called %q.", n.ID, port.Name).
					Hint = "Inputs and outputs share one set of names."
			case isTaken(n, side, port.Name):
				c.Warn("DYNAMIC_PORT_SHADOWED", locator, "The type of node %q already uses the name %q, so the added port is ignored.", n.ID, port.Name).
					Hint = "Rename the port."
			}
			seen[port.Name] = true
		}
	}
}

// isTaken reports whether a declared name beats a dynamic port (DYN-5).
func isTaken(n *graph.Node, side graph.Side, name string) bool {
	if side == graph.Inputs {
		return n.Kind.Inputs.Find(name) != nil || n.Kind.Parameter(name) != nil
	}
	return n.Kind.Outputs.Find(name) != nil || slices.Contains(n.Kind.Withheld, name)
}

// ownChecks asks the processor about the settings whose values are known now.
func (c *checker) ownChecks(n *graph.Node) {
	if n.Kind == nil {
		return
	}
	known := n.Effective.Clone()
	for name := range n.Templates {
		if n.Kind.Parameter(name).Schema.Text("x-flow-tags") != string(tags.Item) {
			known.Delete(name)
		}
	}
	for _, e := range n.In {
		if e.Kind == graph.Data && !n.Settings().Has(e.Input) {
			known.Delete(e.Input)
		}
	}
	earlier := c.Problems
	var findings []node.Finding
	n.Ask(func(p *node.Processor) { findings = p.CheckSettings(known, lang.Strict(c.expressions)) })
	for _, finding := range findings {
		severity := workflow.Error
		if finding.Warning {
			severity = workflow.Warning
		}
		locator := n.Locator()
		if finding.Setting != "" {
			locator = n.SettingLocator(finding.Setting)
		}
		code := cmp.Or(finding.Code, invalidSetting)
		if slices.ContainsFunc(earlier, func(p workflow.Problem) bool { return p.Code == code && p.Locator == locator }) {
			continue // The schema has refused this setting already (R6.d).
		}
		c.Add(severity, code, locator, "Node %q: %s", n.ID, finding.Message).Hint = finding.Hint
	}
}
