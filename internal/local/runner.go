// Package local runs workflows in memory, for the library and the command line.
package local

import (
	"cmp"
	"errors"
	"log/slog"
	"net/http"
	"os"
	"time"

	"github.com/weirflow/weir/internal/clients/credential"
	"github.com/weirflow/weir/internal/clients/llm"
	"github.com/weirflow/weir/internal/clients/outbound"
	"github.com/weirflow/weir/internal/clients/smtp"
	"github.com/weirflow/weir/internal/clients/workshop"
	"github.com/weirflow/weir/internal/engine"
	"github.com/weirflow/weir/internal/graph/catalog"
	"github.com/weirflow/weir/internal/graph/plan"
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
	// Workflows are those that a run may start as its children, or use as node types.
	Workflows []*workflow.Workflow
	// Unusable says, by id, why a workflow cannot run. It matters only once one is named.
	Unusable map[string]error
	// AnswerURL, if set, gives the address at which a question is answered.
	AnswerURL   func(questionID string) string
	AllowHosts  []string
	MaxBody     int64
	MaxFile     int64
	Transport   http.RoundTripper
	MaxParallel int
	Vault       Vault
	Log         *slog.Logger
	// Credentials go before those of the environment.
	Credentials map[string]credential.Credential
	// Models go before those of the environment.
	Models llm.Settings
	// SMTP, unless zero, replaces the server of the environment.
	SMTP       smtp.Settings
	OutputHook engine.OutputHook
	Listeners  []Listener
	// AllowCommands lets nodes start programs.
	AllowCommands bool
}

// Runner is a catalogue and an engine.
type Runner struct {
	Catalog     *catalog.Catalog
	Engine      *engine.Engine
	Models      *llm.Client
	SMTP        smtp.Settings
	Listeners   []Listener
	Credentials *credential.Client
	client      *outbound.Client
	workflows   *workflows
	documents   documents
	files       files
	memory      *memory
	entries     entries
	workshop    *workshop.Workshop
	// clock is nil unless the runner is a [Sandbox].
	clock *Clock
}

// New checks the options and the processors' declarations.
func New(options Options) (*Runner, error) {
	if options.MaxFile < 0 {
		return nil, errors.New("the limit on files is negative")
	}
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
	r := &Runner{Catalog: c, client: client, Listeners: options.Listeners, Engine: &engine.Engine{
		HTTP:        client,
		Dialer:      client,
		Expressions: lang.Service(lang.NewCache(), time.Now),
		Vault:       options.Vault,
		Limiter:     &limiter{},
		Now:         time.Now,
		Log:         cmp.Or(options.Log, slog.Default()),
		MaxParallel: cmp.Or(options.MaxParallel, engine.DefaultMaxParallel),
	}}
	given, err := credential.NewGiven(options.Credentials)
	if err != nil {
		return nil, err
	}
	r.Credentials = credential.New(client, given)
	r.Engine.Credentials = r.Credentials
	r.Engine.AllowCommands, r.Engine.OutputHook = options.AllowCommands, options.OutputHook
	r.workshop = workshop.New("", workshop.Environment{}, r.Engine.Log)
	r.Engine.Workshop = r.workshop
	if err := options.SMTP.Check(); err != nil && options.SMTP != (smtp.Settings{}) { // Faulty variables matter only once mail is sent.
		return nil, err
	}
	r.SMTP = cmp.Or(options.SMTP, smtp.FromEnvironment(os.Getenv))
	r.Engine.Mail = smtp.Fixed(r.SMTP)
	if r.Models, err = newModels(options); err != nil {
		return nil, err
	}
	r.Engine.Models, r.Engine.Documents = r.Models, &r.documents
	r.Engine.Files = engine.Files{Store: &r.files, MaxBytes: cmp.Or(options.MaxFile, engine.DefaultMaxFileBytes)}
	if options.AnswerURL != nil {
		r.Engine.Address = func(q *engine.Question) string { return options.AnswerURL(q.ID) }
	}
	r.workflows = &workflows{runner: r, byID: map[string]*workflow.Workflow{}, unusable: options.Unusable}
	r.memory = &memory{scopes: map[scope]map[string]engine.Remembered{}}
	r.entries.numbers = map[string]int64{}
	r.Engine.Workflows, r.Engine.Memory, r.Engine.Entries = r.workflows, r.memory, &r.entries
	if err := r.workflows.add(options.Workflows); err != nil {
		return nil, err
	}
	return r, nil
}

// Close ends idle connections.
func (r *Runner) Close() {
	r.client.Close()
	r.Models.Close()
	r.documents.Close()
	r.files.close()
	r.workshop.Close()
}

// Plan loads and compiles a workflow. Its problems are located in its file, in
// the order of their lines. The plan is nil if any is an error.
func (r *Runner) Plan(w *workflow.Workflow) (*plan.Plan, workflow.Problems) {
	p, problems := r.compile(w)
	if problems = append(problems, r.workflows.checkNamed(w)...); problems.HasErrors() {
		return nil, problems
	}
	return p, problems
}

func (r *Runner) compile(w *workflow.Workflow) (*plan.Plan, workflow.Problems) {
	_, p, problems := plan.Load(w, r.Catalog, r.Engine.Expressions)
	return p, problems
}

// Convert writes a workflow in a format, so that it behaves the same there.
func (r *Runner) Convert(w *workflow.Workflow, format workflow.Format) ([]byte, error) {
	return plan.Convert(w, r.Catalog, r.Engine.Expressions, format)
}
