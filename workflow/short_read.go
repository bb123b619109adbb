package workflow

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/weirflow/weir/value"
)

const (
	confirmationKey = "requiresConfirmation"
	runSettingsKey  = "orchestrator_settings"
	waive           = "waive"
	require         = "require"
)

// runSettings are the short format's keys for members of "orchestrator_settings".
var runSettings = []struct {
	key, member string
	kind, hint  string
	accepts     func(any) bool
}{
	{"strategy", "type", "text", "Name a strategy, such as stategraph.", isText},
	{"max_iterations", "max_iterations", "a whole number above 0", "Write digits only, such as 500.", isCount},
	{"max_rounds", "max_rounds", "a whole number above 0", "Write digits only, such as 20.", isCount},
	{"timeout", "timeout", "a number of seconds above 0", "Write digits only, such as 300 for five minutes.",
		func(v any) bool { n, _ := value.Number(v); return n > 0 }},
	{"max_concurrent_runs", "max_concurrent_runs", "a whole number above 0", "Write digits only, such as 5.", isCount},
	{"keep_runs", "keep_runs", "a whole number above 0", "Write digits only, such as 1000.", isCount},
	{"keep_days", "keep_days", "a whole number above 0", "Write digits only, such as 30.", isCount},
	{"token_budget", "token_budget", "a whole number above 0", "Write digits only, such as 100000.", isCount},
	{"failure_workflow", "failure_workflow", "text", "Name a workflow by its id.", isText},
	{"chat_page", "chat_page", "true or false", "Write true to let visitors chat with the workflow.", isFlag},
	{"chat_greeting", "chat_greeting", "text", "Write what the chat page says first.", isText},
	{"chat_messages_per_minute", "chat_messages_per_minute", "a whole number above 0", "Write digits only, such as 10.", isCount},
	{"chat_messages_per_day", "chat_messages_per_day", "a whole number above 0", "Write digits only, such as 1000.", isCount},
	{"mcp_tool", "mcp_tool", "true or false", "Write true to offer the workflow to MCP clients.", isFlag},
	{"labels", "labels", "a mapping", `Write each label under its name, as in order: "{{ inputs.order }}".`, isMapping},
	{"form", "form", "text", "Name a form by its id.", isText},
	{"forms", "forms", "a mapping", "Write each form under its id, with no dash.", isMapping},
}

func isFlag(v any) bool { return value.TypeOf(v) == "boolean" }

func isText(v any) bool { return value.TypeOf(v) == "string" }

func isMapping(v any) bool { return value.TypeOf(v) == "object" }

func isCount(v any) bool { n, _ := v.(int64); return n > 0 }

type shortReader struct {
	w       *Workflow
	nodes   *value.Object // As written, to tell which ids exist.
	edgeIDs map[string]int
}

func readShort(file string, root part) *Workflow {
	top := root.members()
	w := &Workflow{ID: textOr(top.take("id"), fileStem(file))}
	w.Name = textOr(top.take("name"), w.ID)
	w.Description = top.take("description").text()
	w.Metadata = readRunSettings(top)

	nodes, ok := top.take("nodes").mapping(`Write each node under its id, with no dash: "fetch: {type: http_request}".`)
	r := &shortReader{w: w, nodes: nodes.object, edgeIDs: map[string]int{}}
	for id, n := range nodes.each {
		w.Nodes = append(w.Nodes, readShortNode(id, n.named(nodeLocator(id))))
	}
	for _, item := range top.take("edges").items() {
		r.addEdge(item.named(edgeLocator(len(w.Edges))))
	}
	for _, s := range sides {
		ports, _ := top.take(s.key).mapping(`Give each a name and a port, with no dash: "url: fetch.url".`)
		for name, entry := range ports.each {
			r.addPort(s, name, entry.named(s.nextLocator(w)))
		}
	}
	extra := top.take("extra").members()
	r.addExtra(extra)
	top.require("nodes", hintNotWorkflow)
	top.refuseRest()
	if !ok || top.object.Get("nodes") == nil {
		return nil
	}

	// Through FlowDrop's form, so that "extra" means here what it will mean there.
	w, err := FromObject(w.Object())
	if problems, ok := errors.AsType[Problems](err); ok {
		for _, p := range problems {
			extra.report(p.Code, `under "extra": `+p.Message, p.Hint)
		}
	}
	w.origin.format = Short
	w.exposeUsedPorts()
	return w
}

func textOr(p part, fallback string) string {
	if p.value == nil {
		return fallback
	}
	return p.text()
}

func fileStem(file string) string {
	if file == "" {
		return ""
	}
	return strings.ToValidUTF8(strings.TrimSuffix(filepath.Base(file), filepath.Ext(file)), "_")
}

func readRunSettings(top *members) *value.Object {
	metadata, settings := &value.Object{}, &value.Object{}
	confirm := top.take("confirm")
	if on, given := confirm.flag(); on {
		confirm.expected("false at the top of a file", `Put "confirm: true" on each node that must ask.`)
	} else if given {
		metadata.Set(confirmationKey, waive)
	}
	for _, setting := range runSettings {
		if p := top.take(setting.key); setting.accepts(p.value) {
			settings.Set(setting.member, p.value)
			if setting.key == "forms" {
				for id, form := range p.members().each {
					form.named("form." + id)
				}
			}
		} else if p.value != nil {
			p.expected(setting.kind, setting.hint)
		}
	}
	return withInner(metadata, runSettingsKey, settings)
}

const hintEdge = `Write an edge as "fetch.json -> total.order".`

func (r *shortReader) addEdge(item part) {
	if _, ok := item.value.(*value.Object); ok {
		r.addEdgeInFull(item.members())
		return
	}
	text, ok := item.value.(string)
	if !ok {
		item.expected("text", hintEdge)
		return
	}
	ends := strings.Split(text, arrow)
	if len(ends) != 2 {
		item.report(codeReference, fmt.Sprintf("the edge %.200q must have exactly one %q", text, arrow), hintEdge)
		return
	}
	source, output, hasSource := r.reference(item, ends[0])
	target, input, hasTarget := r.reference(item, ends[1])
	if hasSource && hasTarget {
		r.w.Edges = append(r.w.Edges, r.numbered(Connect(source, output, target, input)))
	}
}

// numbered gives a repeated edge its own id, so that it is one fault (R13) and
// not two.
func (r *shortReader) numbered(e Edge) Edge {
	r.edgeIDs[e.ID]++
	if uses := r.edgeIDs[e.ID]; uses > 1 {
		e.ID = fmt.Sprintf("%s#%d", e.ID, uses)
	}
	return e
}

// addEdgeInFull reads an edge that an arrow cannot express.
func (r *shortReader) addEdgeInFull(m *members) {
	if !m.object.Has("source") || !m.object.Has("target") {
		m.report(codeMissingKey, m.name()+` is a mapping, so it needs a "source" and a "target"`, hintEdge)
		return
	}
	e := readEdgeFields(m)
	e.Extra = m.take("extra").members().rest()
	m.refuseRest()
	if m.object.Get("id") == nil {
		e.ID = Connect(e.Source, e.SourcePort(), e.Target, e.TargetPort()).ID
		e = r.numbered(e)
	}
	r.w.Edges = append(r.w.Edges, e)
}

func (r *shortReader) reference(at part, text string) (nodeID, port string, ok bool) {
	text = strings.TrimSpace(text)
	nodeID, port, ok = splitReference(text)
	switch {
	case r.nodes.Has(text) && (!ok || !r.nodes.Has(nodeID)):
		at.report(codeReference, fmt.Sprintf("%.80q names a node, but none of its ports", text), fmt.Sprintf("Write %.80s.PORT.", text))
		return "", "", false
	case !ok:
		at.report(codeReference, fmt.Sprintf("%.80q does not name a port", text), "Write NODE.PORT, such as fetch.url.")
	}
	return nodeID, port, ok
}

func (r *shortReader) addPort(s side, name string, entry part) {
	p := Port{Name: name}
	if _, ok := entry.value.(*value.Object); ok || entry.value == nil {
		m := entry.members()
		entry = m.take(s.binding)
		p = readPortNotes(m, "title")
		p.Name, p.Extra = name, m.take("extra").members().rest()
		if !s.mayBeUnbound {
			m.require(s.binding, fmt.Sprintf(`Add "%s: NODE.PORT".`, s.binding))
		}
		m.refuseRest()
		if entry.value == nil {
			if s.mayBeUnbound {
				s.add(r.w, p)
			}
			return
		}
	}
	text, ok := entry.value.(string)
	if !ok {
		entry.expected("one port of one node", "Write NODE.PORT, such as fetch.url.")
		return
	}
	if p.NodeID, p.Port, ok = r.reference(entry, text); ok {
		s.add(r.w, p)
	}
}

// addExtra hands out what the short format has no key for.
func (r *shortReader) addExtra(extra *members) {
	w := r.w
	nodes := map[string]int{}
	for i, n := range w.Nodes {
		nodes[n.ID] = i
	}
	for id, kept := range extra.take("nodes").members().each {
		if i, ok := nodes[id]; ok {
			w.Nodes[i].Extra = filled(w.Nodes[i].Extra, kept.members().rest())
		} else {
			reportOrphan(kept, "node")
		}
	}
	edges := map[string]int{}
	for i, e := range slices.Backward(w.Edges) {
		edges[link(e)] = i
	}
	for text, kept := range extra.take("edges").members().each {
		if i, ok := edges[text]; ok {
			m, e := kept.members(), &w.Edges[i]
			e.ID = textOr(m.take("id"), e.ID)
			e.Extra = filled(e.Extra, m.rest())
		} else {
			reportOrphan(kept, "edge")
		}
	}
	w.Metadata = filled(w.Metadata, extra.take("metadata").members().rest())
	w.Extra = extra.rest()
}

func reportOrphan(kept part, kind string) {
	kept.report(codeUnknownKey, fmt.Sprintf(`"extra" describes the %s %s, which the workflow does not have`, kind, kept.name()),
		fmt.Sprintf("Rename this entry along with its %s, or remove it.", kind))
}
