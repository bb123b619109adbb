package memory_test

import (
	"bytes"
	"fmt"
	"log/slog"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/weirflow/weir"
	"github.com/weirflow/weir/internal/testkit"
	"github.com/weirflow/weir/value"
	"github.com/weirflow/weir/workflow"
)

type site struct {
	*weir.App
	t   *testing.T
	log bytes.Buffer
}

func open(t *testing.T, config weir.Config) *site {
	t.Helper()
	s := &site{t: t}
	config.Log = slog.New(slog.NewTextHandler(&s.log, &slog.HandlerOptions{Level: slog.LevelDebug}))
	var err error
	if s.App, err = weir.Open(config); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = s.Close() })
	return s
}

func parse(t *testing.T, text string) *workflow.Workflow {
	t.Helper()
	w, err := workflow.Parse("test.yaml", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return w
}

func (s *site) run(text string, input weir.Input) *weir.Run {
	s.t.Helper()
	run, err := s.Run(s.t.Context(), parse(s.t, text), input)
	if err != nil {
		s.t.Fatal(err)
	}
	return run
}

// single is a workflow of one node, whose outputs are its own.
func single(id, nodeType, config string, outputs ...string) string {
	var text strings.Builder
	fmt.Fprintf(&text, "id: %s\nnodes: {it: {type: %s, config: {%s}}}\noutputs:\n", id, nodeType, config)
	for _, output := range outputs {
		fmt.Fprintf(&text, "  %s: it.%[1]s\n", output)
	}
	return text.String()
}

func (s *site) read(id, config string, input weir.Input) string {
	s.t.Helper()
	return value.JSON(s.run(single(id, "memory_read", config, "value"), input).Outputs.Get("value"))
}

func same(t *testing.T, what, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("%s:\n got %s\nwant %s", what, got, want)
	}
}

func TestEachScopeIsSharedByWhomItNames(t *testing.T) {
	t.Parallel()
	testkit.Covers(t, "MEM-6", "MEM-13")
	writer := weir.Input{Session: "s1", User: "ada"}
	readers := []struct {
		workflow string
		input    weir.Input
	}{{"a", writer}, {"b", writer}, {"a", weir.Input{Session: "s2", User: "ada"}}, {"a", weir.Input{Session: "s3", User: "bob"}}}
	for scope, want := range map[string]string{"global": "1111", "workflow": "1011", "session": "1100", "user": "1110", "pipeline": "0000", "execution": "0000"} {
		s, got := open(t, weir.Config{}), ""
		s.run(single("a", "memory_write", "key: k, value: 1, scope: "+scope), writer)
		for _, reader := range readers {
			got += s.read(reader.workflow, "key: k, default_value: 0, scope: "+scope, reader.input)
		}
		same(t, scope, got, want)
	}
}

func TestANewNodeKeepsToItsWorkflow(t *testing.T) {
	t.Parallel()
	testkit.Covers(t, "MEM-6", "MEM-13")
	s := open(t, weir.Config{})
	s.run(single("a", "memory_write", "key: k, value: 1"), weir.Input{})
	same(t, "its own workflow and another", s.read("a", "key: k", weir.Input{})+" "+s.read("b", "key: k", weir.Input{}), "1 null")
}

func TestARunsOwnScopeLastsFromJobToJob(t *testing.T) {
	t.Parallel()
	testkit.Covers(t, "MEM-6", "MEM-13")
	run := open(t, weir.Config{}).run(`
id: w
nodes:
  write: {type: memory_write, config: {key: k, scope: pipeline, value: {z: 9007199254740993, a: null}}}
  read: {type: memory_read, config: {key: k, scope: pipeline}}
  delete: {type: memory_delete, config: {key: k, scope: pipeline}}
  again: {type: memory_read, config: {key: k, scope: pipeline, default_value: gone}}
edges: [write.trigger -> read.trigger, read.trigger -> delete.trigger, delete.trigger -> again.trigger]
outputs: {kept: read.value, found: read.found, then: again.value, still: again.found}`, weir.Input{})
	same(t, "outputs", value.JSON(run.Outputs), `{"kept":{"z":9007199254740993,"a":null},"found":true,"then":"gone","still":false}`)
}

func TestRawNodesTakeAScopeIDFromTheWorkflow(t *testing.T) {
	t.Parallel()
	s := open(t, weir.Config{})
	read := func(id string) string {
		return value.JSON(s.run(single("b", "memory_read_raw", "key: k, scope: customer, scope_id: "+id, "value"), weir.Input{}).Outputs.Get("value"))
	}
	s.run(single("a", "memory_write_raw", "key: k, value: gold, scope: customer, scope_id: c1"), weir.Input{})
	same(t, "the two customers", read("c1")+read("c2"), `"gold"null`)
	s.run(single("a", "memory_delete_raw", "key: k, scope: customer, scope_id: c1"), weir.Input{})
	same(t, "after the delete", read("c1"), "null")
}

func TestAValueExpires(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		s := open(t, weir.Config{})
		s.run(single("a", "memory_write", "key: k, value: 1, ttl: 60"), weir.Input{})
		time.Sleep(59 * time.Second)
		same(t, "before", s.read("a", "key: k", weir.Input{}), "1")
		time.Sleep(time.Second)
		same(t, "after", s.read("a", "key: k", weir.Input{}), "null")
	})
}

func TestAScopeWithNoIdentityIsRefusedByEveryNode(t *testing.T) {
	t.Parallel()
	testkit.Covers(t, "MEM-6", "MEM-7", "MEM-13", "MEM-14")
	for scope, input := range map[string]weir.Input{"session": {}, "user": {Session: "a visitor's"}} {
		for _, c := range []struct {
			nodeType, config, want string
			outputs                []string
		}{
			{"memory_write", "value: 1", `{"success":false}`, []string{"success"}},
			{"conversation_buffer", "role: user, content: Hi", `{"messages":[],"count":0,"appended":0,"appended_any":false}`, []string{"messages", "count", "appended", "appended_any"}},
			{"memory_read", "default_value: none", `{"value":"none","found":false}`, []string{"value", "found"}},
			{"memory_delete", "", `{"success":false}`, []string{"success"}},
		} {
			s := open(t, weir.Config{})
			s.run(single("w", "memory_write", "key: k, value: shared, scope: global"), input)
			run := s.run(single("w", c.nodeType, "key: k, scope: "+scope+", "+c.config, c.outputs...), input)
			same(t, scope+" "+c.nodeType, value.JSON(run.Outputs), c.want)
			same(t, "the global value", s.read("w", "key: k, scope: global", input), `"shared"`)
			if len(run.Warnings) != 1 || !strings.Contains(run.Warnings[0].Message, "There is no "+scope) {
				t.Errorf("%s %s warns %v", scope, c.nodeType, run.Warnings)
			}
			log := s.log.String()
			if strings.Count(log, "level=WARN") != 1 || !strings.Contains(log, "node_id=it") || !strings.Contains(log, run.ID) || !strings.Contains(log, "workflow_id=w") {
				t.Errorf("%s %s logs %s", scope, c.nodeType, log)
			}
		}
	}
}

func TestTheScopesIDIsReportedAndIsEmptyWhenRefused(t *testing.T) {
	t.Parallel()
	testkit.Covers(t, "MEM-6", "MEM-7", "MEM-13")
	for _, processor := range []string{"memory_read", "memory_write", "memory_delete"} {
		s := open(t, weir.Config{NodeTypes: []*value.Object{value.ObjectOf("id", "telling", "executor_plugin", "flowdrop_memory:"+processor,
			"outputs", value.ObjectOf("resolved_scope_id", value.ObjectOf("exposed", true, "exposed_by_default", true)))}})
		config := map[string]string{"memory_write": ", value: 1"}[processor]
		for scope, id := range map[string]string{"user": "ada", "session": "s"} {
			text := single("w", "telling", "key: k, scope: "+scope+config, "resolved_scope_id")
			same(t, processor, s.run(text, weir.Input{Session: "s", User: "ada"}).Outputs.Text("resolved_scope_id"), id)
			same(t, processor, value.JSON(s.run(text, weir.Input{}).Outputs), `{"resolved_scope_id":""}`)
		}
	}
}

func TestAppendsThatRaceInAProgramAreAllKept(t *testing.T) {
	t.Parallel()
	testkit.Covers(t, "MEM-12")
	s, w := open(t, weir.Config{}), parse(t, single("w", "conversation_buffer", "scope: workflow, role: user, content: Hi"))
	var racers sync.WaitGroup
	for range 16 {
		racers.Go(func() {
			if _, err := s.Run(t.Context(), w, weir.Input{}); err != nil {
				t.Error(err)
			}
		})
	}
	racers.Wait()
	same(t, "the buffer", value.JSON(s.run(single("w", "conversation_buffer", "scope: workflow", "count"), weir.Input{}).Outputs), `{"count":16}`)
}

func TestAMessageAloneAndEachChildHaveASessionOfTheirOwn(t *testing.T) {
	t.Parallel()
	testkit.Covers(t, "MEM-13")
	child := parse(t, single("child", "conversation_buffer", "role: user, content: Hi", "count"))
	const parent = `
id: parent
nodes: {chat: {type: chat_input}, one: {type: flowdrop_workflow_child}, two: {type: flowdrop_workflow_child}}
edges: [one.trigger -> two.trigger]
outputs: {one: one.count, two: two.count}`
	s := open(t, weir.Config{Workflows: []*workflow.Workflow{child}})
	for _, c := range []struct {
		input weir.Input
		want  string
	}{
		{weir.Input{}, `{"one":1,"two":1}`},
		{weir.Input{Message: "Hi"}, `{"one":1,"two":2}`},
		{weir.Input{Message: "Hi"}, `{"one":1,"two":2}`},
		{weir.Input{Session: "s"}, `{"one":1,"two":2}`},
		{weir.Input{Session: "s"}, `{"one":3,"two":4}`},
	} {
		same(t, fmt.Sprintf("%+v", c.input), value.JSON(s.run(parent, c.input).Outputs), c.want)
	}
}

func TestWhatMemoryCannotKeepIsRefusedByName(t *testing.T) {
	t.Parallel()
	s := open(t, weir.Config{Secrets: map[string]string{"KEY": "hunter2hunter2"}})
	s.run(single("w", "memory_write", "key: taken, value: text"), weir.Input{})
	const write = "id: w\ninputs: {key: it.key, value: it.value}\nnodes: {it: {type: memory_write}}"
	for want, c := range map[string]struct {
		text   string
		values map[string]any
	}{
		"at most 512 bytes":     {write, map[string]any{"key": strings.Repeat("k", 513), "value": 1}},
		"NUL":                   {write, map[string]any{"key": "a\x00", "value": 1}},
		"keeps at most":         {write, map[string]any{"key": "k", "value": strings.Repeat("v", 10<<20)}},
		"cannot hold a secret":  {single("w", "memory_write", `key: "${{ secrets.KEY }}", value: 1`), nil},
		"is no conversation":    {single("w", "conversation_buffer", "key: taken, scope: workflow, role: user, content: Hi"), nil},
		"its own session only":  {single("w", "flowdrop_ai_provider_session_history", "session_id: another"), nil},
		"memory's key is empty": {write, map[string]any{"key": "", "value": 1}},
	} {
		if _, err := s.Run(t.Context(), parse(t, c.text), weir.Input{Values: c.values, Session: "s"}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %.200v, want %q", err, want)
		}
	}
}

func TestASecretIsRememberedMasked(t *testing.T) {
	t.Parallel()
	s := open(t, weir.Config{Secrets: map[string]string{"KEY": "hunter2hunter2"}})
	if run := s.run(single("a", "memory_write", `key: k, value: "Bearer ${{ secrets.KEY }}"`), weir.Input{}); len(run.Warnings) != 1 {
		t.Errorf("got the warnings %v", run.Warnings)
	}
	same(t, "what another run reads", s.read("a", "key: k", weir.Input{}), `"Bearer <secret>"`)
}

func TestOnlyWhetherAnythingWasAppendedIsShownAtFirst(t *testing.T) {
	t.Parallel()
	testkit.Covers(t, "MEM-14")
	run := open(t, weir.Config{}).run(single("w", "conversation_buffer", "scope: workflow, content: Hi", "messages"), weir.Input{})
	same(t, "the outputs", strings.Join(run.Results.Object("it").Keys(), " "), "messages appended_any")
}
