// Package edit changes a workflow's document, for the doctor and for migrations.
// It works on what is stored: it adds no defaults, and touches nothing that an
// operation does not name (MIG-7). It does not judge the result.
package edit

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/weirflow/weir/internal/graph"
	"github.com/weirflow/weir/internal/graph/catalog"
	"github.com/weirflow/weir/internal/suggest"
	"github.com/weirflow/weir/value"
	"github.com/weirflow/weir/workflow"
)

// Op is one operation. Its name decides which other members it takes.
type Op struct {
	Op string `json:"op"`
	// Node is an id. OfType, in its place, means every node of a type.
	Node   string `json:"node,omitzero"`
	OfType string `json:"of_type,omitzero"`
	// Index is the position of a node, an edge or an entry of the interface.
	Index *int `json:"index,omitzero"`

	Type    string            `json:"type,omitzero"`
	Inputs  map[string]string `json:"inputs,omitzero"`
	Outputs map[string]string `json:"outputs,omitzero"`
	Config  *value.Object     `json:"config,omitzero"`
	Input   string            `json:"input,omitzero"`
	Output  string            `json:"output,omitzero"`
	Setting string            `json:"setting,omitzero"`
	Value   any               `json:"value,omitzero"`
	Side    graph.Side        `json:"side,omitzero"`
	Port    string            `json:"port,omitzero"`
	Name    string            `json:"name,omitzero"`

	// These are written NODE.PORT.
	From    string `json:"from,omitzero"`
	To      string `json:"to,omitzero"`
	NewFrom string `json:"new_from,omitzero"`
	NewTo   string `json:"new_to,omitzero"`
}

// The operations.
const (
	ReplaceNodeType   = "replace_node_type"
	InsertNodeBetween = "insert_node_between"
	RemoveNode        = "remove_node"
	SetNodeID         = "set_node_id"
	SetSetting        = "set_setting"
	RenameSetting     = "rename_setting"
	RemoveSetting     = "remove_setting"
	SetRunSetting     = "set_run_setting"
	RenamePort        = "rename_port"
	ExposePort        = "expose_port"
	AddEdge           = "add_edge"
	Rewire            = "rewire"
	RemoveEdge        = "remove_edge"
	SetEdgeID         = "set_edge_id"
	RemoveEdgeData    = "remove_edge_data"
	RenameEntry       = "rename_interface_entry"
	BindEntry         = "bind_interface_entry"
	RemoveEntry       = "remove_interface_entry"
)

type kind struct {
	// needs and allows list members. "a|b" is one or the other.
	needs, allows string
	apply         func(*graph.Graph, Op) error
}

var kinds = map[string]kind{
	ReplaceNodeType:   {"node|of_type type", "inputs outputs", onNodes(replaceType)},
	InsertNodeBetween: {"node type from to input output", "config", insertBetween},
	RemoveNode:        {"node|of_type", "", removeNodes},
	SetNodeID:         {"index name", "", setNodeID},
	SetSetting:        {"node|of_type setting value", "", onNodes(setSetting)},
	RenameSetting:     {"node|of_type setting name", "", onNodes(renameSetting)},
	RemoveSetting:     {"node|of_type setting", "", onNodes(removeSetting)},
	SetRunSetting:     {"setting value", "", setRunSetting},
	RenamePort:        {"node|of_type side port name", "", onNodes(renamePort)},
	ExposePort:        {"node|of_type side port", "", onNodes(exposePort)},
	AddEdge:           {"from to", "", addEdge},
	Rewire:            {"from|index to|index", "new_from new_to", rewire},
	RemoveEdge:        {"from|index to|index", "", removeEdge},
	SetEdgeID:         {"index name", "", setEdgeID},
	RemoveEdgeData:    {"index name", "", removeEdgeData},
	RenameEntry:       {"side index name", "", onEntry},
	BindEntry:         {"side index node port", "", onEntry},
	RemoveEntry:       {"side index", "", onEntry},
}

// Refusal says why an operation cannot be made.
type Refusal struct{ Code, Message string }

func (r *Refusal) Error() string { return r.Message }

// CodeInvalid is that of an operation that no workflow could take.
const CodeInvalid = "OPERATION_INVALID"

func refuse(code, format string, args ...any) error {
	return &Refusal{code, strings.TrimSpace(fmt.Sprintf(format, args...))}
}

// Apply returns a copy of w with the operations made, in their order. One whose
// work is done already changes nothing (MIG-3). The error is a [*Refusal].
func Apply(w *workflow.Workflow, c *catalog.Catalog, ops ...Op) (*workflow.Workflow, error) {
	w = w.Clone()
	for _, op := range ops {
		if err := op.Check(); err != nil {
			return nil, err
		} else if err := kinds[op.Op].apply(graph.Bind(w, c), op); err != nil {
			return nil, err
		}
	}
	return w, nil
}

// Read takes an operation as a file or a request has it.
func Read(v any) (op Op, err error) {
	written, isObject := v.(*value.Object)
	if !isObject {
		return op, refuse(CodeInvalid, `An operation is a mapping with the key "op".`)
	} else if err := checkMembers(written); err != nil {
		return op, err
	} else if err := value.Decode(written, &op); err != nil {
		return op, refuse(CodeInvalid, "%s: %v.", written.Text("op"), err)
	}
	op.Value = written.Get("value")
	return op, op.Check()
}

// Check finds what is wrong with the operation, whatever the workflow.
func (op Op) Check() error {
	v, err := value.From(op)
	if err != nil {
		return refuse(CodeInvalid, "%s: %v.", op.Op, err)
	}
	written, _ := v.(*value.Object)
	switch err := checkMembers(written); {
	case err != nil:
		return err
	case op.Side != "" && op.Side != graph.Inputs && op.Side != graph.Outputs:
		return refuse(CodeInvalid, `The "side" of %s is inputs or outputs.`, op.Op)
	case op.Op == Rewire && op.NewFrom == "" && op.NewTo == "":
		return refuse(CodeInvalid, `rewire needs "new_from" or "new_to".`)
	}
	return nil
}

func checkMembers(written *value.Object) error {
	name := written.Text("op")
	k, known := kinds[name]
	if !known {
		return refuse(CodeInvalid, "There is no operation %.80q. %s", name,
			cmp.Or(suggest.Hint(name, slices.Sorted(maps.Keys(kinds))), "`weir migrate --help` lists them."))
	}
	taken := strings.Fields(strings.ReplaceAll(k.needs, "|", " ") + " " + k.allows)
	for key := range written.All() {
		if key != "op" && !slices.Contains(taken, key) {
			return refuse(CodeInvalid, "%s takes no %.80q. %s", name, key, suggest.Hint(key, taken))
		}
	}
	for need := range strings.FieldsSeq(k.needs) {
		first, second, _ := strings.Cut(need, "|")
		switch hasFirst, hasSecond := written.Get(first) != nil, written.Get(second) != nil; {
		case hasFirst && hasSecond:
			return refuse(CodeInvalid, "%s takes %q or %q, and not both.", name, first, second)
		case !hasFirst && !hasSecond && second == "of_type":
			return refuse(CodeInvalid, "%s needs %q or %q.", name, first, second)
		case !hasFirst && !hasSecond:
			return refuse(CodeInvalid, "%s needs %q.", name, first)
		}
	}
	return nil
}

// Selects reports whether the operation is about a node.
func (op Op) Selects(n *workflow.Node) bool {
	return op.Node != "" && n.ID == op.Node || op.OfType != "" && n.Type == op.OfType
}

func at[T any](list []T, index *int, what string) (*T, error) {
	if *index < 0 || *index >= len(list) {
		return nil, refuse("POSITION_MISSING", "There is no %s at position %d.", what, *index)
	}
	return &list[*index], nil
}
