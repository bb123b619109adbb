package nodes_test

import (
	"cmp"
	"errors"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/weirflow/weir/internal/document"
	"github.com/weirflow/weir/internal/nodes"
	"github.com/weirflow/weir/internal/testkit"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/node/nodetest"
	"github.com/weirflow/weir/value"
)

// nodeCase is one entry of testdata/TYPE.yaml: a call, and what it must give.
// Of the outputs, only those named are checked. An error, a warning, a reply, a
// stop or a pause that is not named must not happen.
type nodeCase struct {
	Name     string        `json:"name"`
	Covers   []string      `json:"covers"`
	Settings *value.Object `json:"settings"`
	Inputs   *value.Object `json:"inputs"`
	Answers  []any         `json:"answers"`

	Outputs  *value.Object     `json:"outputs"`
	Types    map[string]string `json:"types"`
	Absent   []string          `json:"absent"`
	Question *value.Object     `json:"question"`
	Replies  []string          `json:"replies"`
	Stopped  bool              `json:"stopped"`
	Paused   bool              `json:"paused"`
	// Warning and the error's message are parts of the real ones.
	Warning string `json:"warning"`
	Error   struct {
		Code    string `json:"code"`
		Message string `json:"message"`
	} `json:"error"`
}

func typeID(p *node.Processor) string { return p.ID()[strings.LastIndex(p.ID(), ":")+1:] }

func TestCases(t *testing.T) {
	files, err := os.ReadDir("testdata")
	if err != nil {
		t.Fatal(err)
	}
	all := nodes.All()
	for _, file := range files {
		id := strings.TrimSuffix(file.Name(), ".yaml")
		i := slices.IndexFunc(all, func(p *node.Processor) bool { return typeID(p) == id })
		if i < 0 {
			t.Fatalf("testdata/%s is named after no node", file.Name())
		}
		for _, c := range readCases(t, "testdata/"+file.Name()) {
			t.Run(id+"/"+c.Name, func(t *testing.T) {
				testkit.Covers(t, c.Covers...)
				got := c.run(t, all[i])
				c.checkOutputs(t, got.Outputs)
				c.checkEffects(t, got)
			})
		}
	}
}

func (c nodeCase) run(t *testing.T, p *node.Processor) nodetest.Result {
	if slices.ContainsFunc(c.Inputs.Keys(), func(name string) bool { return strings.HasPrefix(name, "__") }) {
		return c.runMidway(t, p)
	}
	return nodetest.Run(t, p, nodetest.Call{
		Settings: maps.Collect(c.Settings.All()),
		Inputs:   maps.Collect(c.Inputs.All()),
		Answers:  c.Answers,
	})
}

// runMidway calls the processor itself, for a case that sets a parameter which
// only a run under way would fill.
func (c nodeCase) runMidway(t *testing.T, p *node.Processor) (got nodetest.Result) {
	params := &value.Object{}
	for name, schema := range p.Parameters().Object("properties").All() {
		params.Set(name, schema.(*value.Object).Get("default"))
	}
	for _, given := range []*value.Object{c.Settings, c.Inputs} {
		for name, v := range given.All() {
			params.Set(name, v)
		}
	}
	var err error
	if got.Outputs, err = p.Run(t.Context(), params); err != nil && !errors.As(err, &got.Err) {
		t.Fatal(err)
	}
	return got
}

func readCases(t *testing.T, path string) (cases []nodeCase) {
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	doc, err := document.Parse(data)
	if err != nil {
		t.Fatalf("%s: %v", path, err)
	}
	if err := json.Unmarshal(value.AppendJSON(nil, doc.Value), new([]nodeCase), json.RejectUnknownMembers(true)); err != nil {
		t.Fatalf("%s: %v", path, err) // A misspelt key would check nothing.
	}
	if err := value.Decode(doc.Value, &cases); err != nil {
		t.Fatalf("%s: %v", path, err)
	}
	return cases
}

// checkOutputs compares JSON, so that the order of keys and every digit count.
func (c nodeCase) checkOutputs(t *testing.T, outputs *value.Object) {
	for name, want := range c.Outputs.All() {
		if got, ok := outputs.Lookup(name); !ok || value.JSON(got) != value.JSON(want) {
			t.Errorf("%s should be %s in %v", name, value.JSON(want), outputs)
		}
	}
	for name, want := range c.Types {
		if value.TypeOf(outputs.Get(name)) != want {
			t.Errorf("%s should have the type %s in %v", name, want, outputs)
		}
	}
	if slices.ContainsFunc(c.Absent, outputs.Has) {
		t.Errorf("%v should be absent from %v", c.Absent, outputs)
	}
}

func (c nodeCase) checkEffects(t *testing.T, got nodetest.Result) {
	if err := cmp.Or(got.Err, &node.Error{}); err.Code != c.Error.Code || !mentions(err.Message, c.Error.Message) {
		t.Errorf("got the error %+v, want %+v", *err, c.Error)
	}
	if !mentions(strings.Join(got.Warnings, "\n"), c.Warning) {
		t.Errorf("warned %q, want %q", got.Warnings, c.Warning)
	}
	if !slices.Equal(got.Replies, c.Replies) {
		t.Errorf("replied %q, want %q", got.Replies, c.Replies)
	}
	if got.Stopped != c.Stopped || got.Paused != c.Paused {
		t.Errorf("stopped is %v and paused is %v", got.Stopped, got.Paused)
	}
	if c.Question != nil {
		if asked, err := value.From(got.Questions); err != nil || !value.Equal(asked, []any{c.Question}) {
			t.Errorf("asked %v (%v), want %v", asked, err, c.Question)
		}
	}
}

// mentions reports whether text has part in it, or both are empty.
func mentions(text, part string) bool {
	return strings.Contains(text, part) && (text == "") == (part == "")
}
