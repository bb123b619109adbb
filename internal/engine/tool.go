package engine

import (
	"fmt"
	"slices"
	"strings"

	"github.com/weirflow/weir/internal/graph/plan"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

// ToolCall is a model's call, bound to the node that answers it.
type ToolCall struct {
	// ID is the model's, and may be empty. Key is its place in a ledger.
	ID   string `json:"id,omitzero"`
	Key  string `json:"key"`
	Name string `json:"name"`
	// Caller is the job that makes the call, and Job the one that answers it.
	Caller    int           `json:"caller"`
	Job       int           `json:"job"`
	Node      string        `json:"node"`
	Arguments *value.Object `json:"arguments"`
	// Place tells the call from a later one with the same id.
	Place string `json:"place"`
	// Refusal, unless empty, is what the model is told. Such a call has no job and no node.
	Refusal string `json:"refusal,omitzero"`
}

// binding is a tool under the name by which a model calls it.
type binding struct {
	node.Tool
	tool *plan.Tool
}

// toolbox is a call as its node's way to its tools.
type toolbox call

func (t *toolbox) Tools() ([]node.Tool, error) {
	bindings, err := (*call)(t).bindings()
	tools := make([]node.Tool, len(bindings))
	for i, b := range bindings {
		tools[i] = b.Tool
	}
	return tools, err
}

func (c *call) bindings() ([]binding, error) {
	if c.bound != nil {
		return c.bound, nil
	}
	var all []binding
	for _, tool := range c.job.Node.Tools {
		offers, err := c.offers(tool)
		if err != nil {
			return nil, err
		}
		for _, offer := range offers {
			if other := find(all, offer.Name); other != nil { // CMP-9
				return nil, &node.Error{Code: "tool_name_collision", Message: fmt.Sprintf("The nodes %q and %q both offer a tool called %q.", other.tool.ID, tool.ID, offer.Name)}
			}
			all = append(all, binding{offer, tool})
		}
	}
	c.bound = all
	return all, nil
}

// find ignores case, which models do not always keep.
func find(bindings []binding, name string) *binding {
	if i := slices.IndexFunc(bindings, func(b binding) bool { return strings.EqualFold(b.Name, name) }); i >= 0 {
		return &bindings[i]
	}
	return nil
}

// offers records a node's list, so that a job that is entered again binds the same tools.
func (c *call) offers(tool *plan.Tool) ([]node.Tool, error) {
	if !tool.Has(node.OffersTools) {
		return []node.Tool{tool.Offer}, nil
	}
	d := c.driver
	return node.Step(node.WithJob(d.ctx, &c.Job), "tools of "+tool.ID, func() ([]node.Tool, error) {
		d.mu.Lock()
		lister := d.newCall(&job{Job: d.sched.Feed(tool, c.job.Job)})
		params, err := tool.Resolve(lister.inputs, lister)
		d.mu.Unlock()
		var listed []node.Tool
		if err == nil {
			lister.Recorder = c.Recorder
			listed, err = tool.Kind.Processor.ListTools(node.WithJob(d.ctx, &lister.Job), params)
		}
		if err != nil {
			return nil, &listingError{lister.confined.Text(fmt.Sprintf("Node %q could not list its tools: %v", tool.ID, err)), err}
		}
		return listed, nil
	})
}

// listingError keeps its cause's code, and its right to a retry.
type listingError struct {
	message string
	cause   error
}

func (e *listingError) Error() string { return e.message }
func (e *listingError) Unwrap() error { return e.cause }

func (t *toolbox) CallTools(scope string, calls []node.ToolCall) ([]node.ToolResult, error) {
	bindings, err := (*call)(t).bindings()
	if err != nil {
		return nil, err
	}
	c, unlock := (*recorder)(t).locked()
	defer unlock()
	d := c.driver
	if d.noticeContext(); d.broken != nil {
		return nil, d.broken
	}
	c.batches++
	made := make([]ToolCall, len(calls))
	var fresh []ToolCall
	next := d.sched.Jobs
	for i, asked := range calls {
		made[i] = c.place(scope, asked, i)
		if d.entry(c.job, made[i].Key) != nil || slices.ContainsFunc(fresh, func(f ToolCall) bool { return f.Key == made[i].Key }) {
			continue
		}
		if c.bind(&made[i], asked.Arguments, bindings); made[i].Refusal == "" {
			made[i].Job = next
			next++
		}
		fresh = append(fresh, made[i])
	}
	if fresh != nil {
		d.emit(c.record(Called, func(r *Record) { r.Calls, r.Warnings, r.Replies = fresh, c.warnings, c.replies }))
		c.warnings, c.replies = nil, nil
	}
	return c.results(made)
}

// results pauses the call if any is still to come.
func (c *call) results(made []ToolCall) ([]node.ToolResult, error) {
	results, mask := make([]node.ToolResult, len(made)), c.driver.mask.Load()
	for i, call := range made {
		entry := c.driver.entry(c.job, call.Key)
		if entry.Result == nil {
			c.awaited = append(c.awaited, entry.Job)
			continue
		}
		results[i] = node.ToolResult{ // A secret must not reach the model.
			Outputs: mask.Object(entry.Result.Outputs), Error: mask.Text(entry.Result.Error),
			Artifacts: entry.Result.Artifacts, Repeated: entry.Place != call.Place,
		}
	}
	if c.awaited != nil {
		return nil, node.ErrPaused
	}
	return results, nil
}

func (c *call) place(scope string, asked node.ToolCall, position int) ToolCall {
	call := ToolCall{
		ID: asked.ID, Name: asked.Name, Caller: c.job.Ordinal, Key: runsOwn + asked.ID,
		Place: fmt.Sprintf("%d.%d.%d", c.job.Ordinal, c.batches, position),
	}
	switch {
	case asked.ID == "": // It cannot be told from another, so it always runs (RT-TOOL-9).
		call.Key = call.Place
	case scope != "":
		call.Key = value.JSON([]any{scope, asked.ID})
	}
	return call
}

// bind finds a call's tool and its arguments, or else refuses it in words that a model can act on.
func (c *call) bind(call *ToolCall, arguments any, bindings []binding) {
	given, isObject := arguments.(*value.Object)
	call.Arguments = orEmpty(given)
	b := find(bindings, call.Name)
	switch {
	case b == nil:
		names := make([]string, len(bindings))
		for i := range bindings {
			names[i] = bindings[i].Name
		}
		call.Refusal = fmt.Sprintf("%q is not an available tool. The tools are: %s.", call.Name, listed(names))
		return
	case !isObject && arguments != nil:
		call.Refusal = "The arguments are not a JSON object: " + value.Text(arguments)
		return
	}
	call.Name = b.Name
	if call.Arguments, call.Refusal = c.admit(b, normalize(call.Arguments, b.Schema)); call.Refusal == "" {
		call.Node = b.tool.ID
	}
}

// admit keeps a model from setting what the author has (DATA-11).
func (c *call) admit(b *binding, arguments *value.Object) (admitted *value.Object, refusal string) {
	if b.tool.Has(node.OffersTools) {
		return arguments, ""
	}
	admitted = &value.Object{}
	for name, v := range arguments.All() {
		switch {
		case v == nil: // Models write null for an argument that they leave out.
		case slices.Contains(b.tool.Fillable, name):
			admitted.Set(name, v)
		case b.tool.Param(name) != nil || b.tool.HasPort("inputs", name):
			c.Warn(fmt.Sprintf("The model gave %q to the tool %q. It may not set that, so the node's own value was used.", name, b.Name))
		default:
			return arguments, fmt.Sprintf("The tool has no argument %q. Its arguments are: %s.", name, listed(b.tool.Fillable))
		}
	}
	for _, name := range b.Schema.List("required") {
		if !admitted.Has(value.Text(name)) {
			return arguments, fmt.Sprintf("The argument %q is required.", name)
		}
	}
	return admitted, ""
}

func listed(names []string) string {
	if len(names) == 0 {
		return "none"
	}
	return strings.Join(names, ", ")
}
