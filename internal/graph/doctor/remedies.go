package doctor

import (
	"slices"
	"strconv"

	"github.com/weirflow/weir/internal/graph"
	"github.com/weirflow/weir/internal/graph/edit"
	"github.com/weirflow/weir/internal/suggest"
)

// The remedies that the doctor treats apart from the rest.
const (
	replaceType = "replace_type"
	closeLoop   = "close_loop"
)

// remediesFor lists what might remove a finding, the likeliest first.
func remediesFor(g *graph.Graph, f *Finding) (remedies []Remedy) {
	switch at := f.part; {
	case at.edge != nil:
		remedies = edgeRemedies(g, f.Code, at)
	case at.entry != nil:
		remedies = entryRemedies(g, f.Code, at)
	case at.setting != "":
		remedies = settingRemedies(f.Code, at.node, at.setting)
	case at.node != nil:
		remedies = nodeRemedies(g, f.Code, at.node)
	case f.Code == "STRATEGY_CANNOT_LOOP" || f.Code == "STRATEGY_UNKNOWN":
		remedies = []Remedy{plain("use_stategraph", "Use the stategraph strategy", edit.Op{Op: edit.SetRunSetting, Setting: "type", Value: "stategraph"})}
	}
	return slices.DeleteFunc(remedies, func(r Remedy) bool { return r.ops == nil })
}

// plain makes a remedy that changes what the workflow does, and loses nothing.
func plain(id, label string, ops ...edit.Op) Remedy {
	return Remedy{ID: id, Label: label, ops: func(string) []edit.Op { return ops }}
}

func safe(id, label string, ops ...edit.Op) Remedy {
	r := plain(id, label, ops...)
	r.Safe = true
	return r
}

func destructive(id, label string, ops ...edit.Op) Remedy {
	r := plain(id, label, ops...)
	r.Destructive = true
	return r
}

// asking makes a remedy whose label is completed by the author's choice.
func asking(id, label string, p Param, op func(choice string) edit.Op) Remedy {
	return Remedy{ID: id, Label: label, Params: []Param{p}, ops: func(choice string) []edit.Op { return []edit.Op{op(choice)} }}
}

// instead asks for one of the options in place of a wrong name, and suggests the nearest.
func instead(id, label, param, wrong string, options []string, op func(choice string) edit.Op) Remedy {
	if len(options) == 0 {
		return Remedy{}
	}
	p := Param{Name: param, Options: options}
	if wrong != "" {
		p.Default, _ = suggest.Nearest(wrong, options)
	}
	return asking(id, label, p, op)
}

// freeName returns the stem, or else the first numbered name that is not taken.
func freeName(stem string, taken []string) string {
	name := stem
	for i := 2; slices.Contains(taken, name); i++ {
		name = stem + "_" + strconv.Itoa(i)
	}
	return name
}

func otherNodes(g *graph.Graph, except string) []string {
	return slices.DeleteFunc(g.NodeIDs(), func(id string) bool { return id == "" || id == except })
}
