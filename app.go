package weir

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"slices"
	"sync/atomic"

	"github.com/weirflow/weir/internal/clients/smtp"
	"github.com/weirflow/weir/internal/graph/plan"
	"github.com/weirflow/weir/internal/local"
	"github.com/weirflow/weir/internal/nodes"
	"github.com/weirflow/weir/internal/server"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
	"github.com/weirflow/weir/workflow"
)

// Config sets up an [App]. Its zero value has the built-in nodes, and reaches
// public addresses only.
type Config struct {
	// Nodes are added to the built-in ones.
	Nodes []*node.Processor
	// NodeTypes are added to the built-in types, or replace them. Each is in
	// the form of a FlowDrop node type export.
	NodeTypes []*value.Object
	// Workflows are those that a run may start as its children. Each is also a
	// node type, "flowdrop_workflow_" and its id.
	Workflows []*workflow.Workflow
	// AnswerURL, if set, gives the address of a question's link or callback. The
	// program serves it, and passes what arrives to [Run.Answer].
	AnswerURL func(questionID string) string
	// AllowHosts lists the internal hosts that nodes may call: a name or an
	// address, either with an optional port, or a CIDR range.
	AllowHosts []string
	// AllowCommands lets nodes start programs, such as an MCP server that speaks
	// on its standard streams. They have no sandbox.
	AllowCommands bool
	// MaxResponseBytes limits an HTTP response's body. The default is 32 MiB.
	MaxResponseBytes int64
	// MaxFileBytes limits a file. The default is 2 GiB.
	MaxFileBytes int64
	// Transport, if set, carries the nodes' HTTP requests in place of the
	// network. It does its own dialling, so names are then not guarded.
	Transport http.RoundTripper
	// MaxParallel limits how many of one run's jobs wait on the outside at
	// once. The default is 64.
	MaxParallel int
	// Secrets and Vars supply ${{ secrets.NAME }} and ${{ vars.NAME }}, ahead of
	// the variables WEIR_SECRET_NAME and WEIR_VAR_NAME.
	Secrets, Vars map[string]string
	// Credentials are by name, and go before the variables WEIR_CREDENTIAL_NAME.
	Credentials map[string]Credential
	// Providers are added to those that OPENAI_API_KEY, ANTHROPIC_API_KEY and their
	// _BASE_URL variables set up, or replace them. Models go before WEIR_MODEL and its like.
	Providers []Provider
	Models    DefaultModels
	// SMTP, unless zero, replaces what WEIR_SMTP_HOST and its like set up.
	SMTP SMTP
	// OutputHook, if set, sees the output of every node.
	OutputHook OutputHook
	// Listeners run for as long as a server does, in each of its processes. They fire the events of your own triggers.
	Listeners []Listener
	// Log defaults to [slog.Default].
	Log *slog.Logger
}

func (c Config) options() local.Options {
	return local.Options{
		Processors: slices.Concat(nodes.All(), c.Nodes), NodeTypes: c.NodeTypes, Workflows: c.Workflows, AnswerURL: c.AnswerURL,
		AllowHosts: c.AllowHosts, AllowCommands: c.AllowCommands, MaxBody: c.MaxResponseBytes, MaxFile: c.MaxFileBytes, Transport: c.Transport,
		MaxParallel: c.MaxParallel, Vault: local.Vault{Secrets: c.Secrets, Vars: c.Vars}, Log: c.Log, Models: c.models(),
		SMTP: smtp.Settings(c.SMTP), OutputHook: c.OutputHook.forEngine(), Listeners: c.listeners(), Credentials: c.credentials(),
	}
}

// App is a set of node types and an engine. It is safe for concurrent use.
type App struct {
	runner    *local.Runner
	workflows []*workflow.Workflow
	server    atomic.Pointer[server.Server]
}

// Open checks a configuration. It refuses, by name, a node that is declared wrongly.
func Open(config Config) (*App, error) {
	switch {
	case config.MaxParallel < 0:
		return nil, errors.New("weir: Config.MaxParallel is negative")
	case slices.Contains(config.Nodes, nil):
		return nil, errors.New("weir: Config.Nodes holds nil")
	case slices.ContainsFunc(config.Listeners, func(l Listener) bool { return l == nil }):
		return nil, errors.New("weir: Config.Listeners holds nil")
	case slices.Contains(config.Workflows, nil):
		return nil, errors.New("weir: Config.Workflows holds nil")
	}
	runner, err := local.New(config.options())
	if err != nil {
		return nil, err
	}
	return &App{runner: runner, workflows: slices.Clone(config.Workflows)}, nil
}

// Close releases what the app holds. A server first lets its steps in flight finish.
func (a *App) Close() error {
	defer a.runner.Close()
	if s := a.server.Swap(nil); s != nil {
		return s.Close()
	}
	return nil
}

// Validate returns everything that is wrong with a workflow, warnings included.
func (a *App) Validate(w *workflow.Workflow) workflow.Problems {
	_, problems := a.runner.Plan(w)
	return problems
}

// Convert writes a workflow in any format, so that it behaves the same there.
func (a *App) Convert(w *workflow.Workflow, format workflow.Format) ([]byte, error) {
	return a.runner.Convert(w, format)
}

// Plan is a workflow that has been validated and compiled. It can be run any
// number of times, also at once, and later changes to the workflow do not reach it.
type Plan struct {
	app      *App
	compiled *plan.Plan
}

// Compile prepares a workflow for many runs. Its error is a [workflow.Problems].
func (a *App) Compile(w *workflow.Workflow) (*Plan, error) {
	compiled, problems := a.runner.Plan(w)
	if compiled == nil {
		return nil, problems
	}
	return &Plan{a, compiled}, nil
}

// Run compiles a workflow and runs it once, as [Plan.Run] does.
func (a *App) Run(ctx context.Context, w *workflow.Workflow, input Input) (*Run, error) {
	p, err := a.Compile(w)
	if err != nil {
		return nil, err
	}
	return p.Run(ctx, input)
}
