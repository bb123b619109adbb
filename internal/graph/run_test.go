package graph_test

import (
	"errors"
	"log/slog"
	"slices"
	"strings"
	"testing"

	"github.com/weirflow/weir/internal/engine"
	"github.com/weirflow/weir/internal/graph/plan"
	"github.com/weirflow/weir/internal/local"
	"github.com/weirflow/weir/internal/testkit/graphtest"
	"github.com/weirflow/weir/value"
)

// runCase is for the rules of the workflow language that only a run shows.
type runCase struct {
	graphtest.Case
	Given *value.Object `json:"given"`

	// Results has the outputs of some nodes, each in full.
	Results *value.Object `json:"results"`
	Returns *value.Object `json:"returns"`
	// Fails is the failure's code and details.
	Fails *value.Object `json:"fails"`
	// Warnings has a part of each of the run's warnings.
	Warnings []string `json:"warnings"`
	// Launches are further inputs to try. Each is refused with a message, or else accepted.
	Launches []struct {
		Given   *value.Object `json:"given"`
		Refused string        `json:"refused"`
	} `json:"launches"`
}

func TestRuns(t *testing.T) { graphtest.Run(t, (*runCase).check) }

func (c *runCase) compile(t *testing.T) (*engine.Engine, *plan.Plan) {
	t.Helper()
	processors, types := c.Declared()
	runner, err := local.New(local.Options{Processors: processors, NodeTypes: types, Log: slog.New(slog.DiscardHandler)})
	graphtest.Must(t, err)
	p, problems := runner.Plan(c.Workflow(t))
	if p == nil {
		t.Fatal(problems)
	}
	return runner.Engine, p
}

func (c *runCase) run(t *testing.T) (results *value.Object, report engine.Summary) {
	t.Helper()
	e, p := c.compile(t)
	var watched local.Results
	run, err := e.Start(p, engine.Launch{Inputs: c.Given}, engine.Hooks{Watch: watched.Watch})
	graphtest.Must(t, err)
	graphtest.Must(t, run.Advance(t.Context()))
	return watched.ByNode(), run.Report()
}

func (c *runCase) check(t *testing.T) {
	results, report := c.run(t)
	for id, want := range c.Results.All() {
		graphtest.Same(t, id, results.Get(id), want)
	}
	graphtest.Same(t, "outputs", report.Outputs.Clone(), c.Returns.Clone())
	var failure *value.Object
	if f := report.Failure; f != nil {
		failure = value.ObjectOf(f.Code, f.Details)
	}
	graphtest.Same(t, "failure", failure, c.Fails)
	var warnings []string
	for _, w := range report.Warnings {
		warnings = append(warnings, w.Message)
	}
	if !slices.EqualFunc(warnings, c.Warnings, strings.Contains) {
		t.Errorf("warnings: got %q, want %q", warnings, c.Warnings)
	}
	c.checkLaunches(t)
}

func (c *runCase) checkLaunches(t *testing.T) {
	e, p := c.compile(t)
	for _, launch := range c.Launches {
		_, err := e.Start(p, engine.Launch{Inputs: launch.Given}, engine.Hooks{})
		var got string
		if refusal, ok := errors.AsType[*plan.InputError](err); ok {
			got = refusal.Message
		} else {
			graphtest.Must(t, err)
		}
		if got != launch.Refused {
			t.Errorf("launching with %s:\n got %q\nwant %q", launch.Given, got, launch.Refused)
		}
	}
}
