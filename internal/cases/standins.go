package cases

import (
	"cmp"
	"slices"
	"strings"

	"github.com/weirflow/weir/internal/engine"
	"github.com/weirflow/weir/internal/graph"
	"github.com/weirflow/weir/internal/graph/catalog"
	"github.com/weirflow/weir/internal/graph/plan"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

// The keys by which a stand-in gives no outputs. A port's name cannot start as they do.
const (
	keyFails = "$fails"
	keyHangs = "$hangs"
)

// find returns the node at an address, and whether it lies in a sub-workflow.
func (s Suite) find(at part, address string) (found *plan.Node, nested bool) {
	for p := s.Plan; ; nested = true {
		if n := nodeOf(p, address); n != nil {
			return n, nested
		}
		id, rest, _ := strings.Cut(address, "/")
		if !at.among("node", id, nodeIDs(p)) {
			return nil, nested
		}
		if p, address = s.childOf(p, nodeOf(p, id)), rest; p == nil {
			at.refuse("Load it with --with, or stand in for the whole node.", "Node %q runs no workflow that is known before the run.", id)
			return nil, nested
		}
	}
}

func (s Suite) childOf(p *plan.Plan, n *plan.Node) *plan.Plan {
	if s.Host == nil {
		return nil
	}
	return s.Host.ChildPlan(p, n)
}

func nodeOf(p *plan.Plan, id string) *plan.Node {
	for n := range p.All {
		if n.ID == id {
			return n
		}
	}
	return nil
}

func nodeIDs(p *plan.Plan) (ids []string) {
	for n := range p.All {
		ids = append(ids, n.ID)
	}
	return ids
}

// outputsOf leaves out the ports that carry no value of the node's own.
func outputsOf(n *plan.Node) []string {
	names := n.ValuePorts(graph.Outputs).Names()
	names = slices.DeleteFunc(names, func(name string) bool {
		port := n.Declared(graph.Outputs).Find(name)
		return port != nil && port.Reserved || slices.Contains(n.Stripped, name) && !n.Has(node.IsTerminal)
	})
	add := func(name string, has bool) {
		if has && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	add(catalog.OutputBranches, n.Has(node.IsGateway))
	add(catalog.OutputStateUpdate, n.UsesState || n.Has(node.IteratesCollection))
	add(plan.PortTimeout, n.Has(node.PausesRun))
	return names
}

func parametersOf(n *plan.Node) (names []string) {
	for _, p := range n.Params {
		if !p.Internal {
			names = append(names, p.Name)
		}
	}
	for _, port := range n.DynamicPorts(graph.Inputs) {
		names = append(names, port.Name)
	}
	return names
}

func readStandIn(p part, n *plan.Node, nested bool) (s standIn) {
	if !nested || !p.isList() {
		return standIn{outcomes: readOutcomes(p, n)}
	}
	for _, child := range p.oneOrMore() {
		s.byChild = append(s.byChild, readOutcomes(child, n))
	}
	return s
}

func readOutcomes(p part, n *plan.Node) (outcomes []engine.Outcome) {
	for _, item := range p.oneOrMore() {
		outcome := engine.Outcome{Outputs: &value.Object{}, Repeats: !p.isList()}
		for key, member := range item.keyed("output", append(outputsOf(n), keyFails, keyHangs)...) {
			switch key {
			case keyFails:
				outcome.Failure = readFailure(member)
			case keyHangs:
				outcome.Hangs = member.flag()
			default:
				outcome.Outputs.Set(key, member.value())
			}
		}
		if outcome.Outputs.Len() > 0 && (outcome.Hangs || outcome.Failure != nil) || outcome.Hangs && outcome.Failure != nil {
			item.refuse("A list has one for each time that the node runs.", "A stand-in gives outputs, fails or hangs, and this one does several.")
		}
		outcome.TimedOut = n.Has(node.PausesRun) && outcome.Outputs.Get(plan.PortTimeout) == true
		outcomes = append(outcomes, outcome)
	}
	return outcomes
}

func readFailure(p part) *engine.Failure {
	if message, isText := p.v.(string); isText {
		return &engine.Failure{Message: message}
	}
	f := &engine.Failure{}
	for key, member := range p.keyed("part of a failure", "message", "code", "retryable", "details") {
		switch key {
		case "message":
			f.Message = member.text()
		case "code":
			f.Code = member.text()
		case "retryable":
			f.Retryable = member.flag()
		case "details":
			f.Details = member.data()
		}
	}
	f.Message = cmp.Or(f.Message, "Its stand-in failed.")
	return f
}

// readModel reads what models say, in turn: a text, or calls of tools.
func readModel(p part) (turns []node.Message) {
	for _, item := range p.oneOrMore() {
		turn := node.Message{Role: node.RoleAssistant}
		if _, isMapping := item.v.(*value.Object); !isMapping {
			turn.Content = item.text()
		} else {
			for key, member := range item.keyed("part of a model's turn", "say", "data", "call") {
				switch key {
				case "say":
					turn.Content = member.text()
				case "data":
					turn.Content = value.JSON(member.v)
				case "call":
					for tool, arguments := range member.members {
						turn.ToolCalls = append(turn.ToolCalls, node.ToolCall{Name: tool, Arguments: arguments.v})
					}
				}
			}
		}
		turns = append(turns, turn)
	}
	return turns
}
