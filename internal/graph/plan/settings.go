package plan

import (
	"cmp"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/weirflow/weir/internal/graph"
	"github.com/weirflow/weir/internal/suggest"
	"github.com/weirflow/weir/value"
	"github.com/weirflow/weir/workflow"
)

const defaultRounds = 100

// Settings are a workflow's "orchestrator_settings".
type Settings struct {
	Strategy Strategy
	// MaxRounds bounds each loop that no ForEach drives (SG-7).
	MaxRounds int
	// MaxIterations, unless 0, bounds the passes before a pause (ORC-10) and the
	// state's own counter (SG-14). It is also the default for MaxRounds.
	MaxIterations int
	// TimeBudget, unless 0, pauses a run that has worked for this long (ORC-10).
	TimeBudget time.Duration
	// Timeout, unless 0, fails a run that has worked for this long.
	Timeout time.Duration
	// TokenBudget, unless 0, fails a run whose models, with its children's, have used more tokens.
	TokenBudget int64
	// MaxConcurrent, unless 0, is how many of the workflow's runs a server drives at once.
	MaxConcurrent int
	// KeepRuns and KeepDays, unless 0, bound the ended runs that a server keeps.
	KeepRuns, KeepDays int
	// FailureWorkflow is what a server starts when a run fails.
	FailureWorkflow string
	// MCPTool offers the workflow to a server's MCP clients.
	MCPTool bool
	// ChatPage is nil unless the workflow has one.
	ChatPage *ChatPage
	// Checkpointer is "entity" or "memory". Both read the journal (SG-11).
	Checkpointer string
}

// SettingsOf reads those of a workflow that has compiled before.
func SettingsOf(w *workflow.Workflow) Settings {
	b := &builder{Plan: &Plan{Graph: &graph.Graph{Workflow: w}}}
	b.readSettings()
	return b.Settings
}

// Strategy is a profile over the one scheduler.
type Strategy struct {
	ID string
	// CallerWaits is false where a launch only queues the run.
	CallerWaits bool
	// Stored is false where a run is kept only if it pauses.
	Stored      bool
	Loops       bool
	Checkpoints bool
}

// The strategies of ORC-1.
var (
	Synchronous         = Strategy{ID: "flowdrop_runtime:synchronous", CallerWaits: true}
	SynchronousPipeline = Strategy{ID: "flowdrop_runtime:synchronous_pipeline", CallerWaits: true, Stored: true, Loops: true}
	Asynchronous        = Strategy{ID: "flowdrop_runtime:asynchronous", Stored: true, Loops: true}
	StateGraph          = Strategy{ID: "flowdrop_stategraph:stategraph", CallerWaits: true, Stored: true, Loops: true, Checkpoints: true}

	strategies = []Strategy{Synchronous, SynchronousPipeline, Asynchronous, StateGraph}
)

// Name is the id without its namespace.
func (s Strategy) Name() string { return s.ID[strings.Index(s.ID, ":")+1:] }

// StrategyOf looks up an id or a name. It falls back to [StateGraph].
func StrategyOf(id string) (s Strategy, known bool) {
	for _, s := range strategies {
		if id == s.ID || id == s.Name() {
			return s, true
		}
	}
	return StateGraph, id == ""
}

// Accepts refuses a plan that the strategy would run wrongly (ORC-7).
func (s Strategy) Accepts(p *Plan) error {
	var loopbacks []string
	for _, e := range p.Graph.Edges {
		if e.Kind == graph.Loopback && !s.Loops {
			loopbacks = append(loopbacks, fmt.Sprintf("%q, from %q to %q", e.ID, e.Source, e.Target))
		}
	}
	if loopbacks == nil {
		return nil
	}
	return fmt.Errorf("the %s strategy cannot loop, and the workflow has the loop_back edge %s", s.Name(), strings.Join(loopbacks, " and "))
}

func (b *builder) readSettings() {
	stored := b.Graph.Workflow.Metadata.Object("orchestrator_settings")
	var known bool
	if b.Settings.Strategy, known = StrategyOf(stored.Text("type")); !known {
		var names []string
		for _, s := range strategies {
			names = append(names, s.Name())
		}
		b.Warn("STRATEGY_UNKNOWN", "workflow", "There is no strategy %q, so the workflow runs on %s.", stored.Text("type"), StateGraph.Name()).
			Hint = suggest.Hint(stored.Text("type"), names)
	}
	b.Settings.MaxIterations = whole(b.limit(stored, "max_iterations"))
	b.Settings.MaxRounds = cmp.Or(whole(b.limit(stored, "max_rounds")), b.Settings.MaxIterations, defaultRounds)
	b.Settings.TimeBudget = time.Duration(b.limit(stored, "max_execution_time") * float64(time.Second))
	b.Settings.Timeout = time.Duration(b.limit(stored, "timeout") * float64(time.Second))
	b.Settings.TokenBudget = int64(math.Ceil(b.limit(stored, "token_budget")))
	b.Settings.MaxConcurrent = int(math.Ceil(b.limit(stored, "max_concurrent_runs")))
	b.Settings.KeepRuns, b.Settings.KeepDays = int(math.Ceil(b.limit(stored, "keep_runs"))), int(math.Ceil(b.limit(stored, "keep_days")))
	b.Settings.Checkpointer = cmp.Or(value.Text(stored.Object("stategraph").Get("checkpointer_type")), "entity")
	if kind := b.Settings.Checkpointer; kind != "entity" && kind != "memory" {
		b.Refuse("SETTING_INVALID", "workflow", "There is no checkpointer %q.", kind).Hint = `Use "entity" or "memory".`
	}
	b.readChatPage(stored)
	b.readMCPTool(stored.Get("mcp_tool"))
	b.Settings.FailureWorkflow = stored.Text("failure_workflow")
	if id := stored.Get("failure_workflow"); id != nil && id != b.Settings.FailureWorkflow {
		b.Refuse("SETTING_INVALID", "workflow", `The workflow's "failure_workflow" is %s.`, value.JSON(id)).Hint = "Use a workflow's id."
	}
}

// whole drops a fraction, but not down to 0, which is no limit.
func whole(limit float64) int {
	if limit == 0 {
		return 0
	}
	return max(1, int(limit))
}

// limit reads a setting that FlowDrop may also keep under "stategraph" (SG-13).
func (b *builder) limit(stored *value.Object, name string) float64 {
	const largest = 1e9
	setting := stored.Object("stategraph").Get(name)
	if setting == nil {
		setting = stored.Get(name)
	}
	n, isNumber := value.Number(setting)
	if setting != nil && (!isNumber || n < 0 || n > largest) {
		b.Refuse("SETTING_INVALID", "workflow", "The workflow's %q is %s.", name, value.JSON(setting)).
			Hint = "Use a number from 0, which is no limit, to 1000000000."
	}
	return n
}
