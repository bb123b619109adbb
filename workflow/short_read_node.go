package workflow

import (
	"fmt"

	"github.com/weirflow/weir/value"
)

func readShortNode(id string, entry part) Node {
	n := Node{ID: id}
	m, ok := entry.mapping(fmt.Sprintf(`Write "%.80s: {type: TYPE}".`, id))
	if !ok {
		return n
	}
	n.Type = m.take("type").text()
	n.Label = m.take("label").text()
	n.Config = readConfig(m.take("config"))
	for _, s := range sides {
		ports := m.take(s.key)
		if entries := readDynamicPorts(s, ports); len(entries) > 0 {
			n.addSetting(s.setting, entries, ports)
		}
	}
	confirm := m.take("confirm")
	if on, given := confirm.flag(); on {
		n.addSetting(confirmationKey, require, confirm)
	} else if given {
		n.addSetting(confirmationKey, waive, confirm)
	}
	if test := m.take("test"); isTestChoice(test.value) {
		n.addSetting(testKey, test.value, test)
	} else if test.value != nil {
		test.expected("stand_in or real", `Write "test: stand_in" to keep a test run from making the real call.`)
	}
	if position := m.take("position"); isPosition(position.value) {
		n.Extra = object("position", position.value)
	} else if position.value != nil {
		position.expected("the numbers x and y", "Write {x: 100, y: 200}.")
	}
	m.require("type", `Add "type: TYPE". The command "weir nodes" lists the types.`)
	m.refuseRest()
	return n
}

// testKey is the setting that "test" stands for.
const testKey = "inTest"

func isTestChoice(v any) bool { return v == "stand_in" || v == "real" }

// addSetting stores what a key beside "config" stands for.
func (n *Node) addSetting(key string, v any, from part) {
	switch {
	case n.Settings().Has(key):
		from.report(codeConflict, fmt.Sprintf("%s and the setting %q say the same thing", from.name(), key), "Remove one of the two.")
	case n.takesSettings():
		from.named(from.locator + ".config." + key)
		n.Config = with(n.Settings(), key, v)
	}
}

// takesSettings is false for a config that is no mapping, which must reach the
// validator as it is.
func (n *Node) takesSettings() bool { return n.Config == nil || n.Settings() != nil }

func isPosition(v any) bool {
	position, _ := v.(*value.Object)
	_, hasX := value.Number(position.Get("x"))
	_, hasY := value.Number(position.Get("y"))
	return hasX && hasY && position.Len() == 2
}

// dynamicPort is the entry that a bare name stands for (DYN-2).
func dynamicPort(name string) *value.Object {
	return object("name", name, "label", name, "dataType", "mixed")
}

// readDynamicPorts reads a list of names, or a mapping from names to details.
func readDynamicPorts(s side, ports part) []any {
	var entries []any
	add := func(name string, at part, details *value.Object) {
		if name == "" {
			at.report(codeWrongType, at.name()+" must be the name of a port", "Write a list of names: [first, second].")
			return
		}
		entry := dynamicPort(name)
		for key, v := range details.All() {
			entry.Set(key, v)
		}
		entries = append(entries, entry)
	}
	if _, ok := ports.value.(*value.Object); ok {
		for name, details := range ports.members().each {
			add(name, details, readPortDetails(s, details))
		}
		return entries
	}
	for _, item := range ports.items() {
		name := ""
		if kind := value.TypeOf(item.value); kind != "object" && kind != "array" {
			name = item.text()
		}
		add(name, item, nil)
	}
	return entries
}

func readPortDetails(s side, details part) *value.Object {
	isComputed := s.name == "output"
	if _, ok := details.value.(*value.Object); !ok && details.value != nil && isComputed {
		return with(nil, "value", details.value)
	}
	m, _ := details.mapping(`List the names, as in "inputs: [order]", and feed each with an edge.`)
	given := &value.Object{}
	for _, key := range []string{"label", "description", "dataType"} {
		if p := m.take(key); p.value != nil {
			given.Set(key, p.text())
		}
	}
	if required, ok := m.take("required").flag(); ok {
		given.Set("required", required)
	}
	if isComputed {
		if p := m.take("value"); m.object.Has("value") {
			given.Set("value", p.value)
		}
	}
	m.refuseRest()
	return given
}
