package pages_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/weirflow/weir/internal/testkit"
	"github.com/weirflow/weir/internal/testkit/servertest"
)

// asked starts a run whose one node asks through a link, and returns a stranger's client.
func asked(t *testing.T, s *servertest.Server, id, ask, output string) (stranger *servertest.Client, runID, link string) {
	t.Helper()
	s.Publish("id: " + id + "\nnodes: {ask: " + ask + "}\noutputs: {got: ask." + output + "}")
	runID = s.Run(id, "{}").Is(http.StatusAccepted).String("id")
	link = strings.TrimPrefix(s.Get("/api/v1/runs/"+runID).String("questions.0.url"), s.URL)
	return s.As("").With("Content-Type", "application/x-www-form-urlencoded"), runID, link
}

func shows(t *testing.T, reply *servertest.Reply, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if !strings.Contains(reply.Text, text) {
			_, content, _ := strings.Cut(reply.Text, "<main>")
			t.Errorf("the page lacks %q:\n%s", text, content)
		}
	}
}

func TestOnlyAPostDecides(t *testing.T) {
	testkit.Covers(t, "H15", "DUR-14")
	s := servertest.Start(t, servertest.Options{})
	stranger, run, link := asked(t, s, "w", "{type: confirmation, config: {link: true, message: 'Pay <b>Ada</b>?', confirm_label: Pay}}", "confirmed")
	for range 2 {
		stranger.Do("HEAD "+link, nil).Is(http.StatusOK)
		shows(t, stranger.Get(link+"?decision=yes"), "Pay &lt;b&gt;Ada&lt;/b&gt;?", `value="yes">Pay<`)
	}
	stranger.Do("GET "+link+"x", nil).Is(http.StatusNotFound)
	stranger.Do("POST "+link[:len(link)-1], "decision=yes").Is(http.StatusNotFound)
	stranger.Do("POST "+link, "").Is(http.StatusBadRequest)
	s.As("").Do("POST "+link, `{"decision": "yes"}`).Is(http.StatusBadRequest)
	s.Get("/api/v1/runs/"+run).Has("status", `"paused"`).Has("questions.0.status", `"pending"`)

	stranger.Do("POST "+link, "decision=yes").Is(http.StatusSeeOther)
	stranger.Do("POST "+link, "decision=yes").Is(http.StatusSeeOther) // A double click.
	shows(t, stranger.Do("POST "+link, "decision=no").Is(http.StatusConflict), "Your answer was not taken", "<dd>Pay</dd>")
	s.Await(run, "completed").Has("outputs.got", "true")
	later := stranger.Get(link)
	shows(t, later, "This was answered on", "<dd>Pay</dd>")
	if strings.Contains(later.Text, "<form") {
		t.Error("an answered question still has its form")
	}
}

func TestEachKindOfQuestionHasItsForm(t *testing.T) {
	s := servertest.Start(t, servertest.Options{})
	const schema = `{type: object, required: [name], properties: {name: {type: string, title: Full name}, id: {type: integer}, rate: {type: number},
		agree: {type: boolean}, size: {enum: [1, 2]}, tags: {type: array, items: {enum: [a, b]}}, more: {type: object}, left: {type: string}}}`
	for id, c := range map[string]struct{ ask, output, wrong, fault, right, want, shown string }{
		"choice": {
			"choice_input, config: {link: true, message: m, options: [{value: a, label: First}, {value: b, label: Second}]}", "selected",
			"f0=7", "has no such option", "f0=1", `"b"`, "Second",
		},
		"text": {
			"text_input_interrupt, config: {link: true, message: m, multiline: true, min_length: 3}", "text",
			"f0=%3Ci", "&lt;i</textarea>", "f0=one%0D%0Atwo", `"one\ntwo"`, "one\ntwo",
		},
		"form": {
			"form_input, config: {link: true, message: m, schema: " + schema + "}", "data",
			"f0=Ada&f1=1x", `value="Ada"`, "f0=Ada&f1=9007199254740993&f2=-.5&f4=1&f5=0&f5=1&f6=%7B%22z%22:1,%22a%22:2%7D&f7=",
			`{"name":"Ada","id":9007199254740993,"rate":-0.5,"agree":false,"size":2,"tags":["a","b"],"more":{"z":1,"a":2}}`, "<dt>Full name</dt><dd>Ada</dd>",
		},
		"review": {
			"review_input, config: {link: true, message: m, changes: [{field: a, original: 1, proposed: 2}, {field: b, original: 3, proposed: 4}]}", "values",
			"f0=0", "decisions.b", "f0=0&f1=1", `{"a":2,"b":3}`, "<dt>b</dt><dd>Reject</dd>",
		},
	} {
		t.Log(id)
		stranger, run, link := asked(t, s, id, "{type: "+c.ask+"}", c.output)
		shows(t, stranger.Do("POST "+link, c.wrong).Is(http.StatusBadRequest), c.fault)
		stranger.Do("POST "+link, c.right).Is(http.StatusSeeOther)
		s.Await(run, "completed").Has("outputs.got", c.want)
		shows(t, stranger.Get(link), c.shown)
	}
}

func TestAQuestionWithoutALinkHasNoPage(t *testing.T) {
	s := servertest.Start(t, servertest.Options{})
	stranger, run, _ := asked(t, s, "w", "{type: confirmation}", "confirmed")
	id := s.Get("/api/v1/runs/" + run).String("questions.0.id")
	stranger.Do("POST /answer/"+id+"/"+s.Store.Sign("answer", id), "decision=yes").Is(http.StatusNotFound)
}
