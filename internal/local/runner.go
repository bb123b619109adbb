// Package local runs workflows in memory, for the library and the command line.
package local

import (
	"cmp"
	"log/slog"
	"net/http"
	"slices"
	"time"

	"github.com/weirflow/weir/internal/clients/outbound"
	"github.com/weirflow/weir/internal/engine"
	"github.com/weirflow/weir/internal/graph"
	"github.com/weirflow/weir/internal/graph/catalog"
	"github.com/weirflow/weir/internal/graph/plan"
	"github.com/weirflow/weir/internal/graph/validate"
	"github.com/weirflow/weir/internal/lang"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
	"github.com/weirflow/weir/workflow"
)

// Options sets up a Runner.
type Options struct {
	Processors []*node.Processor
	// NodeTypes are in the form of Drupal's exports.
	NodeTypes []*value.Object
	// Workflows are those that a run may start as its children.
	Workflows   []*workflow.Workflow
	AllowHosts  []string
	MaxBody     int64
	Transport   http.RoundTripper
	MaxParallel int
	Vault       Vault
	Log         *slog.Logger
}

// Runner is a catalogue and an engine.
type Runner struct {
	Catalog   *catalog.Catalog
	Engine    *engine.Engine
	client    *outbound.Client
	workflows *workflows
}

// New checks the options and the processors' declarations.
func New(options Options) (*Runner, error) {
	c, err := catalog.New(options.Processors...)
	if err != nil {
		return nil, err
	}
	if c, err = c.With(options.NodeTypes...); err != nil {
		return nil, err
	}
	client, err := outbound.New(outbound.Config{AllowHosts: options.AllowHosts, MaxBody: options.MaxBody, Transport: options.Transport})
	if err != nil {
		return nil, err
	}
	r := &Runner{Catalog: c, client: client, Engine: &engine.Engine{
		HTTP:        client,
		Expressions: lang.Service(lang.NewCache(), time.Now),
		Vault:       options.Vault,
		Limiter:     &limiter{},
		Now:         time.Now,
		Log:         cmp.Or(options.Log, slog.Default()),
		MaxParallel: cmp.Or(options.MaxParallel, engine.DefaultMaxParallel),
	}}
	r.workflows = &workflows{runner: r, byID: map[string]*workflow.Workflow{}}
	for _, w := range options.Workflows {
		r.workflows.byID[w.ID] = w
	}
	r.Engine.Workflows = r.workflows
	return r, nil
}

// Close ends idle connections.
func (r *Runner) Close() { r.client.Close() }

// Plan loads and compiles a workflow. Its problems are located in its file, in
// the order of their lines. The plan is nil if any is an error.
func (r *Runner) Plan(w *workflow.Workflow) (*plan.Plan, workflow.Problems) {
	loaded, repairs := graph.Load(w, r.Catalog)
	p, problems := plan.Compile(loaded, r.Catalog, r.Engine.Expressions)
	problems = append(repairs, problems...)
	for i := range problems {
		problems[i] = w.Locate(problems[i])
	}
	SortByLine(problems)
	return p, problems
}

// SortByLine puts one file's problems in the order in which a reader meets them.
func SortByLine(problems workflow.Problems) {
	slices.SortStableFunc(problems, func(a, b workflow.Problem) int {
		return cmp.Or(cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column))
	})
}

// Convert writes a workflow in a format, so that it behaves the same there.
func (r *Runner) Convert(w *workflow.Workflow, format workflow.Format) ([]byte, error) {
	loaded, _ := graph.Load(w, r.Catalog)
	if format == workflow.Short && w.Format() != workflow.Short {
		_, problems := plan.Compile(loaded, r.Catalog, r.Engine.Expressions)
		loaded = graph.ForShortFormat(loaded, r.Catalog, slices.ContainsFunc(problems, func(p workflow.Problem) bool {
			return p.Code == validate.UnknownPort || p.Code == validate.UnknownSetting
		}))
	}
	return loaded.Transcribe(format)
}
