package workflow

import (
	"github.com/weirflow/weir/internal/document"
	"github.com/weirflow/weir/value"
)

// shortNode returns a node's entry, and what belongs under "extra".
func shortNode(n Node) (entry, extra *value.Object) {
	entry = filled(with(nil, "type", n.Type), object("label", n.Label))
	settings := n.Settings()
	if choice := settings.Get(confirmationKey); choice == waive || choice == require {
		entry.Set("confirm", choice == require)
		settings = without(settings, confirmationKey)
	}
	if choice := settings.Get(testKey); isTestChoice(choice) {
		entry.Set("test", choice)
		settings = without(settings, testKey)
	}
	for _, s := range sides {
		if ports, ok := shortDynamicPorts(s, settings.List(s.setting)); ok {
			entry.Set(s.key, ports)
			settings = without(settings, s.setting)
		}
	}
	if ports := settings.Object(portsKey); ports != nil {
		lists := &value.Object{}
		for key, list := range ports.All() {
			lists.Set(key, inline(list))
		}
		settings = with(settings, portsKey, lists)
	}
	if n.takesSettings() {
		n.Config = settings
	}
	entry = withInner(entry, "config", n.Config)
	if position := n.Extra.Get("position"); isPosition(position) {
		entry.Set("position", inline(position))
		return entry, without(n.Extra, "position")
	}
	return entry, n.Extra
}

// shortDynamicPorts abbreviates a list of ports, if the reader would make the
// same list of the result. Any other stays among the settings.
func shortDynamicPorts(s side, entries []any) (short any, ok bool) {
	var names []any
	ports, onlyNames := &value.Object{}, true
	for _, item := range entries {
		entry, _ := item.(*value.Object)
		name := entry.Text("name")
		details, bare := &value.Object{}, dynamicPort(name)
		for _, key := range append(bare.Keys(), entry.Keys()...) { // In the reader's order, so that a second trip changes nothing.
			if v, has := entry.Lookup(key); has && (!bare.Has(key) || v != bare.Get(key)) {
				details.Set(key, v)
			}
		}
		names, onlyNames = append(names, name), onlyNames && details.Len() == 0
		if computed := details.Get("value"); details.Len() == 1 && computed != nil && details.Object("value") == nil {
			ports.Set(name, computed)
		} else {
			ports.Set(name, details.Clone())
		}
	}
	check := part{reading: &reading{doc: &document.Document{}}, value: ports}
	if !value.Equal(readDynamicPorts(s, check), entries) || len(check.problems) > 0 || len(entries) == 0 {
		return nil, false
	}
	if onlyNames {
		return inline(names), true
	}
	for _, name := range ports.Keys() {
		if details := ports.Object(name); details != nil && !details.Has("value") {
			ports.Set(name, inline(details))
		}
	}
	return ports, true
}
