package entries_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/weirflow/weir/internal/testkit/modeltest"
	"github.com/weirflow/weir/internal/testkit/servertest"
	"github.com/weirflow/weir/value"
)

// withTwoForms has the tasks "a" and "b", and a form "other" with the same fields.
func withTwoForms(t *testing.T) (s *servertest.Server, first string) {
	s = servertest.Start(t, servertest.Options{})
	s.Do("PUT /api/v1/forms/task", task).Is(http.StatusOK)
	s.Do("PUT /api/v1/forms/other", task).Is(http.StatusOK)
	first = add(s.Client, "a", 1)
	add(s.Client, "b", 2)
	return s, first
}

func TestAQueryGivesItsFormToTheNodesAfterIt(t *testing.T) {
	s, _ := withTwoForms(t)
	s.Publish(`{id: w, form: other, edges: [find.trigger -> add.trigger], nodes: {
	  find: {type: entry_query, config: {form_source: task}}, add: {type: entry_create, config: {values: {title: c}}}}}`)
	s.Run("w", "{}").Has("status", `"completed"`)
	if got := column(s.Client, "title"); got != "a b c" {
		t.Errorf("the titles are %s", got)
	}
}

func TestASourceThatGivesNothingIsRefused(t *testing.T) {
	s, _ := withTwoForms(t)
	hide := func(output string) string {
		return ", config: {ports: {outputs: [{id: " + output + ", exposed: false}]}}"
	}
	const loop = "find: {type: entry_query}, each: {type: foreach%s}, load: {type: entry_load}}, edges: [find.trigger -> each.trigger, each.%s -> load.trigger]"
	for source, want := range map[string]string{
		"a: {type: entry_query" + hide("form_id") + "}, b: {type: entry_query}}, edges: [a.trigger -> b.trigger]": "SOURCE_HIDDEN",
		fmt.Sprintf(loop, hide("current_item"), "trigger"):                                                        "SOURCE_HIDDEN",
		fmt.Sprintf(loop, "", "done"):                                                                             "ENTRY_MISSING",
	} {
		reply := s.Do("POST /api/v1/import", value.ObjectOf("files", []any{value.ObjectOf("name", "w.yaml", "text", "{form: task, nodes: {"+source+"}")}))
		if !strings.Contains(reply.Text, want) {
			t.Errorf("%s: got %s", source, reply.Text)
		}
	}
}

func TestALoopGivesItsRowToItsBodyAlone(t *testing.T) {
	for name, c := range map[string]struct{ nodes, edges, want string }{
		"after its end": {
			"each: {type: foreach}, body: {type: entry_load}", "each.trigger -> body.trigger, body.trigger -> each.loop_back, each.done -> mark.trigger", "done new",
		},
		"after its end and its body": {
			"each: {type: foreach}, body: {type: text_output}",
			"each.current_item -> body.text, body.trigger -> each.loop_back, body.text -> last.text, each.done -> last.trigger, last.trigger -> mark.trigger", "done new",
		},
		"after an inner loop's end": {
			"each: {type: foreach}, again: {type: entry_query}, inner: {type: foreach}, body: {type: entry_load, config: {entry_source: inner}}",
			"each.trigger -> again.trigger, again.trigger -> inner.trigger, inner.trigger -> body.trigger, body.trigger -> inner.loop_back, inner.done -> mark.trigger, mark.trigger -> each.loop_back", "done done",
		},
		"with rows from a tag": {
			`each: {type: foreach, config: {items: '{{ "find".items }}'}}`, "each.trigger -> mark.trigger, mark.trigger -> each.loop_back", "done done",
		},
		"with rows that were filtered": {
			"each: {type: foreach}, keep: {type: filter, config: {conditions: [{left: '{{ item.values.size }}', right: 2}]}}",
			"find.items -> keep.items, keep.items -> each.items, each.trigger -> mark.trigger, mark.trigger -> each.loop_back", "new done",
		},
		"with a list of its own": {
			"each: {type: foreach, config: {items: [1, 2]}}", "each.trigger -> mark.trigger, mark.trigger -> each.loop_back", "done new",
		},
	} {
		t.Run(name, func(t *testing.T) {
			s, first := withTwoForms(t)
			s.Publish(`{id: w, form: task, inputs: {entry: load.entry_source}, edges: [load.trigger -> find.trigger, find.trigger -> each.trigger, ` + c.edges + `], nodes: {
			  load: {type: entry_load}, find: {type: entry_query, config: {include_data: true}}, last: {type: text_output},
			  mark: {type: entry_update, config: {values: {state: done}}}, ` + c.nodes + `}}`)
			s.Run("w", fmt.Sprintf(`{"entry": %q}`, first)).Has("status", `"completed"`)
			if got := column(s.Client, "state"); got != c.want {
				t.Errorf("the states are %s, want %s", got, c.want)
			}
		})
	}
}

func TestTextOnAWireIsNeverASelector(t *testing.T) {
	s, first := withTwoForms(t)
	s.Publish(`{id: w, form: task, inputs: {entry: load.entry_source, text: say.text}, edges: [load.trigger -> drop.trigger, say.text -> drop.entry_source],
	  nodes: {load: {type: entry_load}, say: {type: text_output}, drop: {type: entry_delete}}}`)
	s.Run("w", fmt.Sprintf(`{"entry": %q, "text": "$input"}`, first)).Has("error.code", `"no_entry"`).Has("error.node_id", `"drop"`)
}

func TestAFormThatIsNamedInAnyWayMustBeTheEntrys(t *testing.T) {
	s, first := withTwoForms(t)
	for _, source := range []string{"find", `'{{ "find".form_id }}'`} {
		for form, want := range map[string]string{"task": "", "other": "no_entry"} {
			s.Publish(`{id: w, edges: [find.trigger -> load.trigger], nodes: {find: {type: entry_query, config: {form_source: ` + form + `}},
			  load: {type: entry_load, config: {entry_source: ` + first + `, form_source: ` + source + `}}}}`)
			if run := s.Run("w", "{}"); run.String("error.code") != want {
				t.Errorf("%s as %s: got %s", form, source, run.Text)
			}
		}
	}
}

func TestTheFeedThatIsHeldBackIsThatOfTheEntry(t *testing.T) {
	s, _ := withTwoForms(t)
	const find, create = "{type: entry_query, config: {form_source: other}}", "{type: entry_create, config: {form_source: other, values: {title: x}}}"
	for _, c := range []struct{ between, source, edge, want string }{
		{find, "$input", "between.trigger", "task"},
		{find, "@items:first", "between.trigger", "other"},
		{find, "$input", "each.trigger", "other"},
		{find, "$input", "each.done", "task"},
		{create, "$input", "between.trigger", "other"},
		{create, "start", "between.trigger", "task"},
		{create, `{{ "start".entry }}`, "between.trigger", "task"},
	} {
		each := "{type: foreach}"
		if c.between == create {
			each = "{type: text_output}"
		}
		s.Publish(fmt.Sprintf(`{id: w, form: task, edges: [start.trigger -> between.trigger, between.trigger -> each.trigger, %s -> feed.trigger],
		  nodes: {start: {type: form_trigger}, between: %s, each: %s, feed: {type: form_feed, config: {entry_source: '%s'}}}}`, c.edge, c.between, each, c.source))
		for _, form := range []string{"task", "other"} {
			if held := s.Get("/api/v1/forms/"+form).String("feed_managers.0") == "w"; held != (form == c.want) {
				t.Errorf("%v: holding back %s is %v", c, form, held)
			}
		}
	}
}

func TestASampleOutlivesItsTest(t *testing.T) {
	s, _ := withTwoForms(t)
	s.Publish(`{id: child, form: task, inputs: {entry: mark.entry_source}, outputs: {values: load.values}, edges: [mark.trigger -> load.trigger],
	    nodes: {mark: {type: entry_update, config: {values: {size: 5}}}, load: {type: entry_load}}}`,
		`{id: w, form: task, outputs: {values: load.values, child: sub.outputs}, edges: [start.trigger -> mark.trigger, mark.trigger -> load.trigger, load.trigger -> sub.trigger], nodes: {
		  start: {type: form_trigger}, mark: {type: entry_update, config: {values: {state: done}}}, load: {type: entry_load, config: {entry_source: start}},
		  sub: {type: workflow_executor, config: {workflow_id: child, input_data: {entry: '{{ "load".entry }}'}}}}}`)
	const want = `{"values":{"title":"sample","state":"done"},"child":{"values":{"title":"sample","size":5,"state":"done"}}}`
	first := s.Do("POST /api/v1/workflows/w/runs", `{"draft": true, "wait": true, "event": {"title": "sample"}}`).Has("outputs", want).String("id")
	s.Do("POST /api/v1/runs/"+first+"/rerun", `{"wait": true, "node": "mark"}`).Has("outputs", want)
	s.Run("child", `{"entry": {"id": "sample-1", "form_id": "task", "values": {}}}`).Has("error.code", `"no_entry"`)
	if got := column(s.Client, "state"); got != "new new" {
		t.Errorf("the tests left %s", got)
	}
}

func TestAQueryAsAToolGivesTheModelItsRows(t *testing.T) {
	mock := modeltest.Start(t)
	mock.Respond(modeltest.Parrot)
	s := servertest.SpawnWith(t, mock.Env("openai"), "")
	s.Do("PUT /api/v1/forms/task", task).Is(http.StatusOK)
	add(s.Client, "paint the fence", 1)
	for config, wantsRows := range map[string]bool{"{}": true, "{include_data: false}": false} {
		s.Publish(`{id: w, form: task, outputs: {text: agent.text}, edges: [find.tool -> agent.tool],
		  nodes: {agent: {type: agent, config: {message: "call find {}"}}, find: {type: entry_query, config: ` + config + `}}}`)
		told := s.Run("w", "{}").String("outputs.text")
		if strings.Contains(told, "paint the fence") != wantsRows || !strings.Contains(told, `"count":1`) || strings.Contains(told, "handle") {
			t.Errorf("%s: the model was told %s", config, told)
		}
	}
}
