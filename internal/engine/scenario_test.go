package engine_test

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/weirflow/weir/internal/document"
	"github.com/weirflow/weir/internal/engine"
	"github.com/weirflow/weir/internal/local"
	"github.com/weirflow/weir/internal/testkit"
	"github.com/weirflow/weir/value"
)

// scenario is one entry of a file in testdata/scenarios. Its test nodes are in harness_test.go.
type scenario struct {
	Name     string          `json:"name"`
	Covers   []string        `json:"covers"`
	Types    []*value.Object `json:"types"`
	Workflow *value.Object   `json:"workflow"`
	Inputs   *value.Object   `json:"inputs"`
	Event    *value.Object   `json:"event"`
	Trigger  string          `json:"trigger"`
	Answers  []any           `json:"answers"`
	// Racy marks a scenario whose result may depend on timing, or on a crash.
	Racy bool `json:"racy"`

	// Trace is the finished jobs in order, separated by spaces, or else "any".
	Trace   string        `json:"trace"`
	Status  engine.Status `json:"status"`
	Reason  string        `json:"reason"`
	Outputs *value.Object `json:"outputs"`
	// Results holds some of the run's results, each in full.
	Results *value.Object `json:"results"`
	// Error, Warnings, Skipped and Asks hold parts of the messages, and must
	// account for all of them. Skipped is checked only if it is given.
	Error    string            `json:"error"`
	Warnings []string          `json:"warnings"`
	Skipped  map[string]string `json:"skipped"`
	Asks     []string          `json:"asks"`
	// Routed lists the failed jobs that count as handled, and is checked only if it is given.
	Routed []string `json:"routed"`
	// TakesMS is the time that the run takes, on a fake clock.
	TakesMS *int `json:"takes_ms"`
}

func TestScenarios(t *testing.T) {
	files, _ := filepath.Glob("testdata/scenarios/*.yaml")
	if len(files) == 0 {
		t.Fatal("no scenarios")
	}
	for _, file := range files {
		data, err := os.ReadFile(file)
		must(t, err)
		parsed, err := document.Parse(data)
		if err != nil {
			t.Fatalf("%s: %v", file, err)
		}
		var scenarios []scenario
		must(t, testkit.DecodeStrictly(parsed.Value, &scenarios))
		for _, s := range scenarios {
			t.Run(strings.TrimSuffix(filepath.Base(file), ".yaml")+"/"+s.Name, func(t *testing.T) {
				testkit.Covers(t, s.Covers...)
				synctest.Test(t, s.run)
			})
		}
	}
}

func (s *scenario) run(t *testing.T) {
	launch := engine.Launch{Inputs: s.Inputs, Event: s.Event, Trigger: s.Trigger}
	runner := newRunner(t, testNodes(true), s.Types...)
	p := compile(t, runner, s.Workflow.String())
	began := time.Now()
	run, j := start(t, runner, p, launch)
	report := drive(t, run, j, s.Answers)
	if took := time.Since(began); s.TakesMS != nil && took != time.Duration(*s.TakesMS)*time.Millisecond {
		t.Errorf("took %v, want %d ms", took, *s.TakesMS)
	}
	s.checkRecords(t, j)
	s.checkReport(t, report)
	if s.Racy {
		return
	}
	want := j.byNode(t)
	for commits := 1; commits < len(j.commits); commits++ {
		crashed := j.upTo(commits)
		drive(t, restore(t, runner, p, crashed), crashed, s.Answers)
		if got := crashed.byNode(t); !maps.Equal(got, want) {
			t.Errorf("resumed after commit %d:\n got %v\nwant %v", commits, got, want)
		}
	}
	runner = newRunner(t, testNodes(false), s.Types...)
	run, j = start(t, runner, compile(t, runner, s.Workflow.String()), launch)
	drive(t, run, j, s.Answers)
	if got := j.byNode(t); !maps.Equal(got, want) {
		t.Errorf("one job at a time:\n got %v\nwant %v", got, want)
	}
}

func (s *scenario) checkRecords(t *testing.T, j *journal) {
	if got, want := strings.Join(j.trace(t), " "), strings.Join(strings.Fields(s.Trace), " "); got != want && want != "any" {
		t.Errorf("trace:\n got %s\nwant %s", got, want)
	}
	var results local.Results
	var asks, routed []string
	for _, record := range j.records(t) {
		results.Watch(&record)
		for _, source := range record.Sources {
			if source.Input == "trigger" {
				t.Errorf("%s received %q on its trigger", record.Node, source.Output)
			}
		}
		if record.Routed {
			routed = append(routed, record.Node)
		}
		if record.Question != nil {
			asked, _ := value.Marshal(record.Question)
			asks = append(asks, string(asked))
		}
	}
	for key, want := range s.Results.All() {
		if got := results.ByNode().Get(key); value.JSON(got) != value.JSON(want) {
			t.Errorf("results[%s] = %v, want %v", key, got, want)
		}
	}
	if s.Routed != nil && !slices.Equal(routed, s.Routed) {
		t.Errorf("routed %q, want %q", routed, s.Routed)
	}
	if s.Asks != nil {
		matchAll(t, "questions", asks, s.Asks)
	}
}

func (s *scenario) checkReport(t *testing.T, report engine.Summary) {
	if s.Status == "" {
		s.Status = engine.StatusCompleted
	}
	if report.Status != s.Status || report.Reason != s.Reason {
		t.Errorf("status %s %q, want %s %q (%+v)", report.Status, report.Reason, s.Status, s.Reason, report.Failure)
	}
	if got, want := report.Outputs.String(), s.Outputs.Clone().String(); got != want {
		t.Errorf("outputs %s, want %s", got, want)
	}
	if f := report.Failure; (f == nil) != (s.Error == "") || f != nil && !strings.Contains(f.NodeID+": "+f.Message, s.Error) {
		t.Errorf("error %+v, want %q", f, s.Error)
	}
	var warnings, skipped, wantSkipped []string
	for _, w := range report.Warnings {
		warnings = append(warnings, w.Node+": "+w.Message)
	}
	matchAll(t, "warnings", warnings, s.Warnings)
	if s.Skipped == nil {
		return
	}
	for _, skip := range report.Skips {
		skipped, wantSkipped = append(skipped, skip.Reason+": "+skip.Message), append(wantSkipped, s.Skipped[skip.Node])
	}
	if matchAll(t, "skipped", skipped, wantSkipped); len(skipped) != len(s.Skipped) || slices.Contains(wantSkipped, "") {
		t.Errorf("skipped %v, want %v", report.Skips, s.Skipped)
	}
}

func matchAll(t *testing.T, what string, got, parts []string) {
	t.Helper()
	if !slices.EqualFunc(got, parts, strings.Contains) {
		t.Errorf("%s:\n got %q\nwant %q", what, got, parts)
	}
}
