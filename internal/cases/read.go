package cases

import (
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/weirflow/weir/internal/document"
	"github.com/weirflow/weir/internal/engine"
	"github.com/weirflow/weir/internal/graph/plan"
	"github.com/weirflow/weir/internal/local"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
	"github.com/weirflow/weir/workflow"
)

var (
	sharedKeys = []string{"now", "secrets", "vars", "stand_ins", "answers"}
	caseKeys   = append([]string{"name", "inputs", "message", "event", "trigger", "model", "expect"}, sharedKeys...)
	statuses   = []string{"completed", "failed", "paused", "cancelled", string(engine.StatusExceeded)}
)

// Suite is a workflow, with what its cases need in order to be read and run.
type Suite struct {
	Plan *plan.Plan
	// Host has the sub-workflows. It may be nil.
	Host *local.Runner
}

// Read checks a file of cases against the workflow. With any problem, it gives no case.
func (s Suite) Read(name string, data []byte) ([]*Case, workflow.Problems) {
	doc, err := document.Parse(data)
	if fault, ok := errors.AsType[*document.Error](err); ok {
		return nil, workflow.Problems{{
			File: name, Line: fault.Line, Column: fault.Column, Code: fault.Code, Severity: workflow.Error, Locator: "workflow",
			Message: "The file cannot be read: " + fault.Message + ".", Hint: fault.Hint,
		}}
	}
	top := part{source: &source{name: name, doc: doc}, v: doc.Value}
	defaults := Case{now: usualStart, secrets: map[string]string{}, vars: map[string]string{}, standIns: map[string]standIn{}, answers: map[string][]any{}}
	var items []part
	for key, member := range top.keyed("key", "cases", "defaults") {
		if key == "cases" {
			items = member.items()
		} else {
			s.fill(&defaults, member, sharedKeys)
		}
	}
	if len(items) == 0 && top.problems == nil {
		top.refuse(`List them under "cases".`, "The file has no cases.")
	}
	all, lines := make([]*Case, len(items)), map[string]int{}
	for i, item := range items {
		all[i] = s.readCase(defaults, item)
		if line, taken := lines[all[i].Name]; taken && all[i].Name != "" {
			item.refuse("Rename one of the two.", "The case on line %d is also named %.80q.", line, all[i].Name)
		}
		lines[all[i].Name] = all[i].Line
	}
	if top.problems != nil {
		plan.SortByLine(top.problems)
		return nil, top.problems
	}
	return all, nil
}

func (s Suite) readCase(c Case, item part) *Case {
	c.Line = item.doc.At(item.path...).Line
	c.secrets, c.vars, c.standIns, c.answers = maps.Clone(c.secrets), maps.Clone(c.vars), maps.Clone(c.standIns), maps.Clone(c.answers)
	before := len(item.problems)
	switch s.fill(&c, item, caseKeys); {
	case len(item.problems) > before:
	case c.Name == "":
		item.refuse(`Give it a "name".`, "The case has no name.")
	case c.expect.status == "":
		item.refuse(`Say what must come of it, as in "expect: {status: completed}".`, "The case %.80q expects nothing.", c.Name)
	}
	return &c
}

func (s Suite) fill(c *Case, from part, keys []string) {
	for key, p := range from.keyed("key", keys...) {
		switch key {
		case "name":
			c.Name = p.text()
		case "inputs":
			c.launch.Inputs = p.object("input", portNames(s.Plan.Graph.Workflow.Inputs))
		case "message":
			c.launch.Message = new(p.text())
		case "event":
			c.launch.Event = p.data()
		case "trigger":
			c.launch.Trigger = p.text()
			p.among("trigger", c.launch.Trigger, triggersOf(s.Plan))
		case "now":
			c.now = p.time()
		case "secrets":
			p.textsInto(c.secrets)
		case "vars":
			p.textsInto(c.vars)
		case "stand_ins":
			for address, given := range p.members {
				if n, nested := s.find(given, address); n != nil {
					c.standIns[address] = readStandIn(given, n, nested)
				}
			}
		case "answers":
			for address, given := range p.members {
				s.find(given, address)
				c.answers[address] = nil
				for _, answer := range given.oneOrMore() {
					c.answers[address] = append(c.answers[address], answer.v)
				}
			}
		case "model":
			c.model = readModel(p)
		case "expect":
			c.expect = s.readExpectation(p)
		}
	}
	if triggers := triggersOf(s.Plan); c.launch.Event != nil && c.launch.Trigger == "" && len(triggers) > 1 {
		from.refuse(`Choose one with "trigger".`, "The case has an event, and the workflow several triggers.")
	}
}

func portNames(ports []workflow.Port) []string {
	names := make([]string, len(ports))
	for i, port := range ports {
		names[i] = port.Name
	}
	return names
}

func triggersOf(p *plan.Plan) (ids []string) {
	for _, n := range p.Nodes {
		if n.Has(node.IsTrigger) {
			ids = append(ids, n.ID)
		}
	}
	return ids
}

// object reads values, files among them. Unless kind is empty, their names must be known.
func (p part) object(kind string, known []string) *value.Object {
	o := &value.Object{}
	for name, member := range p.members {
		if kind == "" || member.among(kind, name, known) {
			o.Set(name, member.value())
		}
	}
	return o
}

func (p part) textsInto(texts map[string]string) {
	for name, member := range p.members {
		texts[name] = member.text()
	}
}

func (p part) time() time.Time {
	at, err := time.Parse(time.RFC3339, value.Text(p.v))
	if err != nil || at.Unix() <= 0 {
		p.mustBe("a time after 1970 with its zone, such as 2030-01-07T09:00:00Z")
	}
	return at
}

func (s Suite) readExpectation(from part) (e expectation) {
	for key, p := range from.keyed("expectation", "status", "outputs", "error", "path", "nodes", "replies", "response") {
		switch key {
		case "status":
			e.status = engine.Status(p.text())
			p.among("status", string(e.status), statuses)
		case "outputs":
			e.outputs = p.object("output", portNames(s.Plan.Graph.Workflow.Outputs))
		case "error":
			e.error = &value.Object{}
			for name, member := range p.keyed("part of an error", "node", "code", "message") {
				if e.error.Set(name, member.text()); name == "node" {
					member.among("node", e.error.Text(name), nodeIDs(s.Plan))
				}
			}
		case "path":
			e.path = []string{}
			for _, step := range p.items() {
				e.path = append(e.path, step.text())
				step.among("node", e.path[len(e.path)-1], nodeIDs(s.Plan))
			}
		case "nodes":
			e.nodes = &value.Object{}
			for address, member := range p.members {
				if n, _ := s.find(member, address); n != nil {
					e.nodes.Set(address, readNodeExpectation(member, n))
				}
			}
		case "replies":
			e.replies = []any{}
			for _, reply := range p.items() {
				e.replies = append(e.replies, reply.text())
			}
		case "response":
			e.response = p.object("part of a response", []string{"status", "body"})
		}
	}
	switch {
	case e.status != "":
	case e.error != nil:
		e.status = engine.StatusFailed
	case e.outputs.Len()+e.nodes.Len()+e.response.Len() > 0 || e.path != nil || e.replies != nil:
		e.status = engine.StatusCompleted
	}
	return e
}

func readNodeExpectation(from part, n *plan.Node) *value.Object {
	expected := &value.Object{}
	for key, p := range from.keyed("expectation of a node", "runs", "given", "outputs") {
		if key == "runs" {
			if count, whole := p.v.(int64); !whole || count < 0 {
				p.mustBe("a whole number")
			}
			expected.Set(key, p.v)
			continue
		}
		kind, known := "output", outputsOf(n)
		if key == "given" {
			kind, known = "parameter", parametersOf(n)
		}
		var each []any
		for _, item := range p.oneOrMore() {
			each = append(each, item.object(kind, known))
		}
		if !slices.ContainsFunc(each, func(v any) bool { return v.(*value.Object).Len() > 0 }) {
			continue
		} else if expected.Set(key, each); !p.isList() {
			expected.Set(key, each[0])
		}
	}
	if expected.Len() == 0 && from.problems == nil {
		from.refuse(`Give it "runs", "given" or "outputs".`, "Nothing is expected of node %q.", n.ID)
	}
	return expected
}
