package entries_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/weirflow/weir/internal/server"
	"github.com/weirflow/weir/internal/testkit"
	"github.com/weirflow/weir/internal/testkit/servertest"
	"github.com/weirflow/weir/value"
)

const (
	entries = "/api/v1/forms/task/entries"
	task    = `{"schema": {"properties": {"title": {"type": "string"}, "size": {"type": "integer"}, "state": {"type": "string", "default": "new"}}}}`
)

func onBoth(t *testing.T, test func(*testing.T, *servertest.Server)) {
	testkit.OnBothDatabases(t, func(t *testing.T, db string) {
		s := servertest.Start(t, servertest.Options{Config: server.Config{DB: db}})
		s.Do("PUT /api/v1/forms/task", task).Is(http.StatusOK)
		test(t, s)
	})
}

func add(c *servertest.Client, title string, size int) string {
	c.T.Helper()
	return c.Do("POST "+entries, value.ObjectOf("values", value.ObjectOf("title", title, "size", size))).Is(http.StatusCreated).String("id")
}

// column lists one field of every entry, oldest first.
func column(c *servertest.Client, field string) string {
	var cells []string
	for _, item := range c.Get(entries + "?limit=500").At("items").([]any) {
		cells = append([]string{value.Text(item.(*value.Object).Object("values").Get(field))}, cells...)
	}
	return strings.Join(cells, " ")
}

func answer(c *servertest.Client, runID string) {
	c.T.Helper()
	c.Do("POST /api/v1/questions/"+c.Await(runID, "paused").String("questions.0.id")+"/answer", `{"value": true}`).Is(http.StatusOK)
}

// settled waits until no run is on its way, and returns the workflows of all runs, oldest first.
func settled(t *testing.T, c *servertest.Client) (ran string) {
	servertest.Eventually(t, "the runs have ended", func() bool {
		ran = ""
		for _, item := range c.Get("/api/v1/runs?limit=500").At("items").([]any) {
			run := item.(*value.Object)
			if status := run.Text("status"); status == "pending" || status == "running" {
				return false
			}
			ran = strings.TrimSpace(run.Text("workflow_id") + " " + ran)
		}
		return true
	})
	return ran
}

func TestADecisionUsesTheEntryAsItIsAfterTheWait(t *testing.T) {
	onBoth(t, func(_ *testing.T, s *servertest.Server) {
		s.Publish(`
id: review
form: task
nodes:
  start: {type: entry_trigger}
  ask: {type: confirmation}
  large: {type: entry_condition, config: {conditions: [{field: size, operator: greater_than, value: 5}]}}
  hold: {type: entry_update, config: {values: {state: held}}}
  pass: {type: entry_update, config: {values: {state: passed}}}
edges: [start.trigger -> ask.trigger, ask.trigger -> large.trigger, large.True -> hold.trigger, large.False -> pass.trigger]`)
		newest := func() string { return s.Get("/api/v1/runs").String("items.0.id") }
		grown := add(s.Client, "grown", 1)
		first := newest()
		gone := add(s.Client, "gone", 1)
		second := newest()
		s.Await(first, "paused")
		s.Await(second, "paused")
		s.Do("PATCH "+entries+"/"+grown, `{"values": {"size": 9}}`).Is(http.StatusOK)
		s.Do("DELETE "+entries+"/"+gone, nil).Is(http.StatusNoContent)
		s.Restart()
		answer(s.Client, first)
		answer(s.Client, second)
		s.Await(first, "completed")
		s.Await(second, "failed").Has("error.code", `"no_entry"`).Has("error.node_id", `"large"`)
		s.Get(entries+"/"+grown).Has("values", `{"title":"grown","size":9,"state":"held"}`).Has("revision", "3")
	})
}

func TestEachKindOfChangeFiresItsOwnTriggersOnce(t *testing.T) {
	onBoth(t, func(t *testing.T, s *servertest.Server) {
		for id, config := range map[string]string{"submitted": "on: submit", "created": "on: create", "deleted": "on: delete", "resized": "on: update, fields: [size, state]"} {
			s.Publish(fmt.Sprintf("{id: %s, form: task, nodes: {start: {type: entry_trigger, config: {%s}}}, outputs: {was: start.previous, changed: start.changed}}", id, config))
		}
		before := ""
		fires := func(want string) {
			t.Helper()
			now := settled(t, s.Client)
			if got := strings.TrimSpace(strings.TrimPrefix(now, before)); got != want {
				t.Errorf("fired %q, want %q", got, want)
			}
			before = now
		}
		entry := entries + "/" + add(s.Client, "a", 1)
		fires("created")
		s.Do("PATCH "+entry, `{"values": {"title": "b"}}`).Is(http.StatusOK)
		s.Do("PATCH "+entry, `{"values": {"size": "1"}}`).Has("revision", "2")
		s.Do("PATCH "+entry, `{"values": {"size": "x"}}`).Refused(http.StatusBadRequest, "ENTRY_INVALID")
		s.Do("PATCH "+entry, `{"values": {"size": 2}, "revision": 1}`).Refused(http.StatusConflict, "ENTRY_CHANGED")
		fires("")
		s.Do("PATCH "+entry, `{"values": {"size": 2, "state": null}}`).Is(http.StatusOK)
		fires("resized")
		s.Await(s.Get("/api/v1/runs").String("items.0.id"), "completed").Has("outputs", `{"was":{"title":"b","size":1,"state":"new"},"changed":["size","state"]}`)
		s.Do("DELETE "+entry, nil).Is(http.StatusNoContent)
		fires("deleted")
		for range 2 {
			s.With("Idempotency-Key", "k").Do("POST "+entries, `{"values": {}, "submit": true}`).Is(http.StatusCreated)
		}
		fires("submitted created")
		s.Do("DELETE /api/v1/workflows/created", nil).Is(http.StatusNoContent)
		add(s.Client, "c", 1)
		fires("")
	})
}

func TestTriggersCannotSetEachOtherOffForEver(t *testing.T) {
	onBoth(t, func(t *testing.T, s *servertest.Server) {
		const copies = "{type: entry_create, config: {values: {title: copy}}}"
		s.Publish(
			"{id: direct, form: task, nodes: {start: {type: entry_trigger}, copy: "+copies+"}, edges: [start.trigger -> copy.trigger]}",
			"{id: mend, form: task, nodes: {copy: "+copies+"}}",
			`{id: failing, form: task, failure_workflow: mend, edges: [start.trigger -> child.trigger, child.trigger -> fail.trigger], nodes: {
			  start: {type: entry_trigger}, child: {type: workflow_executor, config: {workflow_id: mend}}, fail: {type: calculator, config: {operation: divide, values: [1, 0]}}}}`)
		add(s.Client, "first", 1)
		ran := settled(t, s.Client)
		if strings.Count(ran, "direct") != 3 || strings.Count(ran, "failing") != 2 {
			t.Errorf("these ran: %s", ran)
		}
		if run := s.Await(s.Get("/api/v1/runs?workflow=direct").String("items.0.id"), "completed"); !strings.Contains(run.Text, "does not fire the trigger") {
			t.Errorf("there is no warning in %s", run.Text)
		}

		s.Do("PUT /api/v1/forms/note", task).Is(http.StatusOK)
		s.Publish(`{id: asking, form: note, edges: [start.trigger -> ask.trigger], nodes: {start: {type: entry_trigger},
			ask: {type: confirmation, config: {message: Go, notify: {form: note, inputs: {question: }, nodes: {copy: {type: entry_create, config: {values: {title: '{{ inputs.question.id }}'}}}}}}}}}`)
		s.Do("POST /api/v1/forms/note/entries", `{"values": {}}`).Is(http.StatusCreated)
		servertest.Eventually(t, "the notifier has written", func() bool { return len(s.Get("/api/v1/forms/note/entries").At("items").([]any)) > 1 })
		s.Get("/api/v1/runs?workflow=asking").Has("items.#", "1") // A second would have been stored with that entry.
	})
}

func TestRivalUpdatesAreBothKept(t *testing.T) {
	onBoth(t, func(_ *testing.T, s *servertest.Server) {
		s.Publish("{id: set, form: task, inputs: {entry: set.entry_source, values: set.values}, nodes: {set: {type: entry_update}}}")
		for range 15 {
			id := add(s.Client, "a", 1)
			set := func(values string) func() {
				return func() {
					s.Run("set", fmt.Sprintf(`{"entry": %q, "values": %s}`, id, values)).Has("status", `"completed"`)
				}
			}
			servertest.Together(set(`{"title": "b"}`), set(`{"size": 2}`), func() { s.Do("PATCH "+entries+"/"+id, `{"values": {"state": "c"}}`).Is(http.StatusOK) })
			s.Get(entries+"/"+id).Has("values", `{"title":"b","size":2,"state":"c"}`).Has("revision", "4")
		}
	})
}

func TestSourcesSelectAnEntry(t *testing.T) {
	onBoth(t, func(t *testing.T, s *servertest.Server) {
		ids := []string{add(s.Client, "a", 3), add(s.Client, "b", 1), add(s.Client, "c", 2)}
		s.Do("PUT /api/v1/forms/other", task).Is(http.StatusOK)
		for config, want := range map[string]string{
			`entry_source: "find@items:first"`:                     "b",
			`entry_source: "@items:last"`:                          "a",
			`entry_source: "@items:index:1"`:                       "c",
			`entry_source: "@items:index:3"`:                       "no_entry",
			`entry_source: ` + ids[2]:                              "c",
			`entry_source: '{{ "find".items.0 }}'`:                 "b",
			`entry_source: '{{ "find".items.2.id }}'`:              "a",
			`entry_source: '{{ "find".items.9 }}'`:                 "no_entry",
			`entry_source: '{{ inputs.text }}'`:                    "no_entry",
			`entry_source: "@items:first", form_source: other`:     "no_entry",
			`entry_source: "@items:first", form_source: "$input" `: "b",
		} {
			s.Publish(`{id: pick, inputs: {text: say.text}, outputs: {values: load.values}, edges: [find.trigger -> load.trigger], nodes: {
			  say: {type: text_output}, find: {type: entry_query, config: {form_source: task, sort: size, include_data: true}}, load: {type: entry_load, config: {` + config + `}}}}`)
			run := s.Run("pick", `{"text": "@items:first"}`)
			if got := run.String("outputs.values.title") + run.String("error.code"); got != want {
				t.Errorf("%s: got %s", config, run.Text)
			}
		}
	})
}

func TestANodeThatLacksItsSourceIsRefused(t *testing.T) {
	s := servertest.Start(t, servertest.Options{})
	for source, want := range map[string]string{
		"nodes: {a: {type: entry_query}}":                                         "FORM_MISSING",
		"nodes: {a: {type: form_trigger}}":                                        "FORM_MISSING",
		"form: f, nodes: {a: {type: entry_load}}":                                 "ENTRY_MISSING",
		"form: f, nodes: {a: {type: entry_load, config: {entry_source: nobody}}}": "ENTRY_MISSING",
		"nodes: {a: {type: collection_totals, config: {field: n}}}":               "COLLECTION_MISSING",
		"forms: {f: {fields: {a: txet}}}, nodes: {a: {type: entry_query}}":        "FORM_INVALID",
		"form: f, nodes: {a: {type: form_trigger, config: {ports: {outputs: [{id: entry, exposed: false}]}}}, b: {type: entry_load}}, edges: [a.trigger -> b.trigger]": "SOURCE_HIDDEN",
	} {
		reply := s.Do("POST /api/v1/import", value.ObjectOf("files", []any{value.ObjectOf("name", "w.yaml", "text", "{"+source+"}")}))
		if !strings.Contains(reply.Text, want) {
			t.Errorf("%s: got %s", source, reply.Text)
		}
	}
}

func TestALoopTakesTheRowsThatMatchedOneAtATime(t *testing.T) {
	onBoth(t, func(t *testing.T, s *servertest.Server) {
		var ids []string
		for i := range 6 {
			ids = append(ids, add(s.Client, "t", i))
		}
		s.Publish(`
id: walk
form: task
inputs: {most: }
nodes:
  find: {type: entry_query, config: {conditions: [{field: state, value: new}], sort: size, order: descending, limit: "{{ inputs.most }}"}}
  ask: {type: confirmation}
  each: {type: foreach}
  mark: {type: entry_update, config: {values: {state: done, size: 100, title: '{{ "each".current_item.values.title }}!'}}}
edges: [find.trigger -> ask.trigger, ask.trigger -> each.trigger, each.trigger -> mark.trigger, mark.values -> each.loop_back]
outputs: {count: find.count, results: each.collected_results}`)
		run := s.Launch("walk", `{"most": 5}`)
		s.Await(run, "paused")
		s.Do("DELETE "+entries+"/"+ids[3], nil).Is(http.StatusNoContent)
		s.Do("DELETE "+entries+"/"+ids[1], nil).Is(http.StatusNoContent)
		s.Do("PATCH "+entries+"/"+ids[4], `{"values": {"title": "fresh"}}`).Is(http.StatusOK)
		add(s.Client, "late", 9)
		s.Restart()
		answer(s.Client, run)
		ended := s.Await(run, "completed").Has("outputs.count", "5").Has("outputs.results.#", "3").Has("outputs.results.1.title", `"fresh!"`)
		if got := column(s.Client, "title"); got != "t t! fresh! t! late" || !strings.Contains(ended.Text, "A row was skipped") {
			t.Errorf("got %s, in %s", got, ended.Text)
		}
	})
}

func TestARoundNeverTakesTheEntryOfAnEarlierOne(t *testing.T) {
	onBoth(t, func(t *testing.T, s *servertest.Server) {
		s.Publish(`
id: walk
form: task
inputs: {ids: each.items}
nodes:
  each: {type: foreach}
  load: {type: entry_load}
  mark: {type: entry_update, config: {values: {state: '{{ "each".current_index }}'}}}
edges: [each.current_item -> load.entry_source, load.trigger -> mark.trigger, load.error -> mark.trigger, mark.trigger -> each.loop_back]`)
		s.Run("walk", value.JSON(value.ObjectOf("ids", []any{add(s.Client, "a", 1), "missing"}))).Has("error.code", `"no_entry"`).Has("error.node_id", `"mark"`)
		if got := column(s.Client, "state"); got != "0" {
			t.Errorf("the state is %s", got)
		}
	})
}

func TestDataFromOutsideCannotPoseAsACollection(t *testing.T) {
	onBoth(t, func(t *testing.T, s *servertest.Server) {
		add(s.Client, "private", 1)
		s.Publish("{id: find, form: task, nodes: {find: {type: entry_query}}, outputs: {found: find.collection}}",
			`{id: walk, form: task, inputs: {items: each.items}, outputs: {rows: each.collected_results}, nodes: {find: {type: entry_query}, each: {type: foreach}, keep: {type: text_output}},
			  edges: [find.trigger -> each.trigger, each.current_item -> keep.text, keep.text -> each.loop_back]}`)
		forged := s.Run("find", "{}").At("outputs.found")
		if run := s.Run("walk", value.JSON(value.ObjectOf("items", forged))).Has("outputs.rows.#", "2"); strings.Contains(run.Text, "private") {
			t.Error(run.Text)
		}
	})
}

func TestATestRehearsesItsWrites(t *testing.T) {
	onBoth(t, func(t *testing.T, s *servertest.Server) {
		s.Publish(`
id: try
form: task
nodes:
  start: {type: form_trigger}
  mark: {type: entry_update, config: {values: {state: done}}}
  load: {type: entry_load}
edges: [start.trigger -> mark.trigger, mark.trigger -> load.trigger]
outputs: {values: load.values}`)
		try := func(event string) *servertest.Reply {
			return s.Do("POST /api/v1/workflows/try/runs", `{"draft": true, "wait": true`+event+`}`)
		}
		try("").Has("error.code", `"no_entry"`)
		try(`, "event": {"values": {"title": "sample"}}`).Has("outputs.values", `{"title":"sample","state":"done"}`)
		try(`, "event": {"size": "big"}`).Has("error.code", `"invalid_entry"`)
		add(s.Client, "real", 1)
		try("").Has("outputs.values", `{"title":"real","size":1,"state":"done"}`)
		if got := column(s.Client, "state"); got != "new" {
			t.Errorf("the tests left %q", got)
		}
		try(`, "stand_ins": "none"`).Has("status", `"completed"`)
		if got := column(s.Client, "state"); got != "done" {
			t.Errorf("the real call left %q", got)
		}
	})
}

func TestFlowDropsEntityNodesWorkOnEntries(t *testing.T) {
	onBoth(t, func(_ *testing.T, s *servertest.Server) {
		for i := range 5 {
			add(s.Client, fmt.Sprint("t", i), i)
		}
		s.Publish(`
id: entities
nodes:
  find: {type: entity_query, config: {entity_type: node, bundle: task, conditions: [{field: size, operator: between, value: [1, 4]}], sort_field: size, limit: 2, offset: 1, load_entities: true}}
  save: {type: entity_save, config: {entity_type: task, entity_id: '{{ "find".ids.0 }}', values: {state: done, title: no}, allowed_fields: [state]}}
  load: {type: entity_context, config: {entity: '{{ "find".results.0 }}'}}
edges: [find.trigger -> save.trigger, save.trigger -> load.trigger]
outputs: {results: find.results, more: find.has_more, skipped: save.skipped_fields, entity: load.entity}`)
		s.Run("entities", "{}").Has("outputs.results.#", "2").Has("outputs.results.1.label", `"t2"`).Has("outputs.more", "true").
			Has("outputs.skipped", `["title"]`).Has("outputs.entity.fields", `{"title":"t3","size":3,"state":"done"}`)
	})
}
