package graph

import (
	"slices"

	"github.com/weirflow/weir/internal/lang/tags"
	"github.com/weirflow/weir/value"
)

// The kinds of [Need].
const (
	NeedSecret     = "secret"
	NeedVariable   = "variable"
	NeedCredential = "credential"
)

// Need is something that a setting names, and that only its host can have.
type Need struct{ Kind, Name, Setting string }

var needKinds = map[tags.Root]string{tags.Secrets: NeedSecret, tags.Vars: NeedVariable}

// Needs lists those of a node's settings and defaults. A credential that a tag names is known only in a run.
func (n *Node) Needs() (needs []Need) {
	if n.Kind == nil {
		return nil
	}
	for _, p := range n.Kind.Parameters {
		add := func(kind, name string) {
			if need := (Need{kind, name, p.Name}); name != "" && !slices.Contains(needs, need) {
				needs = append(needs, need)
			}
		}
		for _, ref := range n.Templates[p.Name].Refs() {
			if kind := needKinds[ref.Root]; kind != "" {
				add(kind, ref.Path[0])
			}
		}
		if p.Schema.Text("format") == "credential" && n.Templates[p.Name] == nil {
			add(NeedCredential, value.Text(n.Effective.Get(p.Name)))
		}
	}
	return needs
}
