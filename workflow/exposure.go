package workflow

import (
	"slices"

	"github.com/weirflow/weir/value"
)

// portsKey is the setting that shows and hides a node's ports (EXPO-2).
const portsKey = "ports"

// usedPorts lists, by node, the ports of one side that edges or the interface use.
func (w *Workflow) usedPorts(s side) map[string][]string {
	used, seen := map[string][]string{}, map[[2]string]bool{}
	use := func(nodeID, port string) {
		if key := [2]string{nodeID, port}; port != "" && !seen[key] {
			seen[key] = true
			used[nodeID] = append(used[nodeID], port)
		}
	}
	for i := range w.Edges {
		use(s.end(&w.Edges[i]))
	}
	for _, p := range *s.ports(w) {
		use(p.NodeID, p.Port)
	}
	return used
}

// rewriteUsedPorts replaces the entries of "config.ports" wherever a port is
// used. It leaves a malformed setting as it is.
func (w *Workflow) rewriteUsedPorts(rewrite func(entries []any, used []string) []any) {
	for _, s := range sides {
		used := w.usedPorts(s)
		for i := range w.Nodes {
			n := &w.Nodes[i]
			ports := n.Settings().Object(portsKey)
			entries := ports.List(s.key)
			wellFormed := (ports != nil || isHollow(n.Settings().Get(portsKey))) && (entries != nil || isHollow(ports.Get(s.key)))
			if len(used[n.ID]) > 0 && n.takesSettings() && wellFormed {
				ports = withInner(ports, s.key, rewrite(slices.Clone(entries), used[n.ID]))
				n.Config = withInner(n.Settings(), portsKey, ports).Clone()
			}
		}
	}
}

// exposeUsedPorts spares a short file's author from listing ports.
func (w *Workflow) exposeUsedPorts() {
	w.rewriteUsedPorts(func(entries []any, used []string) []any {
		rank, listed := ranks(used), map[string]bool{}
		for i, item := range entries {
			if entry, _ := item.(*value.Object); rank[entry.Text("id")] > 0 {
				listed[entry.Text("id")] = true
				entries[i] = with(entry, "exposed", true)
			}
		}
		for _, port := range used {
			if !listed[port] {
				entries = append(entries, object("id", port, "exposed", true))
			}
		}
		return entries
	})
}

// omitUsedPorts leaves out what exposeUsedPorts puts back. An entry's place in
// its list is the port's place on the canvas, so only a tail that would come
// back in the same order can go altogether.
func (w *Workflow) omitUsedPorts() {
	w.exposeUsedPorts()
	w.rewriteUsedPorts(func(entries []any, used []string) []any {
		rank, count := ranks(used), map[string]int{}
		for i, item := range entries {
			if entry, _ := item.(*value.Object); rank[entry.Text("id")] > 0 {
				count[entry.Text("id")]++
				entries[i] = without(entry, "exposed")
			}
		}
		for next := len(used) + 1; len(entries) > 0; entries = entries[:len(entries)-1] {
			last, _ := entries[len(entries)-1].(*value.Object)
			id := last.Text("id")
			if last.Len() != 1 || count[id] != 1 || rank[id] > next {
				break
			}
			next = rank[id]
		}
		return entries
	})
}

// ranks numbers names from 1.
func ranks(names []string) map[string]int {
	rank := make(map[string]int, len(names))
	for i, name := range names {
		rank[name] = i + 1
	}
	return rank
}
