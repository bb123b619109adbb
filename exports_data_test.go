package weir_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/weirflow/weir"
	"github.com/weirflow/weir/internal/testkit"
	"github.com/weirflow/weir/value"
	"github.com/weirflow/weir/workflow"
)

// exchange is one request that a script expects, and its JSON answer.
type exchange struct{ request, body, answer string }

// script is a transport that takes exactly these requests, in this order.
type script struct {
	mu   sync.Mutex
	left []exchange
}

func expectRequests(t *testing.T, exchanges ...exchange) *script {
	s := &script{left: exchanges}
	t.Cleanup(func() {
		if len(s.left) > 0 {
			t.Errorf("never requested: %v", s.left)
		}
	})
	return s
}

func (s *script) RoundTrip(req *http.Request) (*http.Response, error) {
	var body []byte
	if req.Body != nil {
		defer req.Body.Close()
		body, _ = io.ReadAll(req.Body)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	request := req.Method + " " + req.URL.String()
	if len(s.left) == 0 || request != s.left[0].request || string(body) != s.left[0].body {
		return nil, fmt.Errorf("unexpected %s with the body %s", request, body)
	}
	if kind := req.Header.Get("Content-Type"); len(body) > 0 && !strings.HasPrefix(kind, "application/json") {
		return nil, fmt.Errorf("the body's type is %q", kind)
	}
	response := httptest.NewRecorder()
	response.Header().Set("Content-Type", "application/json")
	fmt.Fprint(response, s.left[0].answer)
	s.left = s.left[1:]
	return response.Result(), nil
}

// approveGates answers the confirmation that the built-in HTTP type asks for.
func approveGates(t *testing.T, run *weir.Run) {
	t.Helper()
	for len(run.Questions) > 0 {
		noError(t, run.Answer(t.Context(), run.Questions[0].ID, true))
	}
}

func TestWeatherExport(t *testing.T) {
	geocode := func(name, answer string) exchange {
		return exchange{request: "GET https://geocoding-api.open-meteo.com/v1/search?name=" + name + "&count=1&language=en&format=json", answer: answer}
	}
	const (
		hit  = `{"results":[{"name":"Hamburg","latitude":53.55,"longitude":9.99}]}`
		card = `{"__widget__":"weather_card","payload":{"id":"weather-hamburg","location":{"name":"Hamburg"},"units":{"temperature":"celsius"},` +
			`"current":{"temperature":18.4,"tempMin":11,"tempMax":19.5,"conditionCode":"overcast","windSpeed":12.2},"forecast":[` +
			`{"label":"Mon","tempMin":11,"tempMax":19.5,"conditionCode":"rain"},{"label":"Tue","tempMin":-0.5,"tempMax":21,"conditionCode":"cloudy"}]}}`
	)
	forecast := exchange{
		request: "GET https://api.open-meteo.com/v1/forecast?latitude=53.55&longitude=9.99&current=temperature_2m,weather_code,wind_speed_10m" +
			"&daily=weather_code,temperature_2m_max,temperature_2m_min&forecast_days=5&timezone=auto",
		answer: `{"current":{"temperature_2m":18.4,"weather_code":3,"wind_speed_10m":12.2},"daily":{"time":["2026-06-15","2026-06-16"],` +
			`"weather_code":[61,4],"temperature_2m_max":[19.5,21.0],"temperature_2m_min":[11.0,-0.5]}}`,
	}
	for _, branch := range []struct {
		name, location string
		exchanges      []exchange
		skipped        []string
	}{
		{"a hit", "Hamburg, Germany", []exchange{geocode("Hamburg", hit), forecast}, []string{"http_request.1"}},
		{"a second try", "Hamburg Süd, Germany", []exchange{geocode("Hamburg%20S%C3%BCd", `{"generationtime_ms":0.4}`), geocode("Hamburg", hit), forecast}, nil},
	} {
		t.Run(branch.name, func(t *testing.T) {
			w := readExport(t, "aincient_weather")
			app := openApp(t, weir.Config{Transport: expectRequests(t, branch.exchanges...)})
			run, err := app.Run(t.Context(), w, weir.Input{Values: map[string]any{"location": branch.location}})
			noError(t, err)
			approveGates(t, run)
			got, err := value.ParseJSON([]byte(run.Outputs.Text("message")))
			if err != nil || value.JSON(got) != card {
				t.Errorf("%s with the message %s (%v)", run.Status, run.Outputs.Text("message"), err)
			}
			var skipped []string
			for _, note := range run.Skipped {
				skipped = append(skipped, note.NodeID)
			}
			if !slices.Equal(skipped, branch.skipped) {
				t.Errorf("skipped %v, want %v", run.Skipped, branch.skipped)
			}
		})
	}
}

func TestFactCheckFixerExport(t *testing.T) {
	inEveryFormat(t, "fact_check_fixer", func(t *testing.T, w *workflow.Workflow) {
		run, err := openApp(t, weir.Config{}).Run(t.Context(), w, weir.Input{})
		noError(t, err)
		if got := run.Results.Object("chat_output.1").Text("message"); got != "Work in progress" {
			t.Errorf("message %q", got)
		}
	})
}

func TestDigitsAndKeyOrderSurviveEveryStep(t *testing.T) {
	w := parsed(t, `
confirm: false
nodes:
  hook: {type: trigger}
  copy: {type: data_mapper, inputs: [event], outputs: {same: "[event][0]"}}
  wait: {type: confirmation}
  print: {type: prompt_template, inputs: [event], config: {template: "{{ event|json_encode }}"}}
  read: {type: json_to_data}
  send: {type: http_request, config: {method: POST, url: "https://example.com/in", body: '{{ "read".data }}'}}
  pick: {type: data_extractor, config: {path: $.echo}}
edges:
  - hook.data -> copy.event
  - copy.trigger -> wait.trigger
  - wait.True -> print.trigger
  - copy.same -> print.event
  - print.prompt -> read.json
  - read.trigger -> send.trigger
  - send.json -> pick.data
outputs: {event: pick.data}
`)
	for _, text := range []string{`{"id":9007199254740993}`, `{"z":1,"a":2,"10":3,"2":4}`} {
		event, err := value.ParseJSON([]byte(text))
		noError(t, err)
		app := openApp(t, weir.Config{Transport: expectRequests(t, exchange{"POST https://example.com/in", text, `{"echo":` + text + `}`})})
		run, err := app.Run(t.Context(), w, weir.Input{Event: event})
		noError(t, err)
		if run.Status != weir.Paused {
			t.Fatalf("the run is %s, and should wait", run.Status)
		}
		approveGates(t, run)
		if got := value.JSON(run.Outputs.Get("event")); got != text {
			t.Errorf("%s came out as %s", text, got)
		}
	}
}

func TestAJSONBodyKeepsItsValuesAndTypes(t *testing.T) {
	inputs := map[string]any{"text": "a \"quote\", a \\ and\na line", "list": []any{1, "2", 2.5, nil, true}}
	const want = `{"text":"a \"quote\", a \\ and\na line","list":[1,"2",2.5,null,true]}`
	for way, c := range map[string]struct{ body, edge string }{
		"tags in an object": {`{text: "{{ inputs.text }}", list: "{{ inputs.list }}"}`, "map.trigger -> send.trigger"},
		"tags in JSON text": {`'{"text":"{{ inputs.text }}","list":{{ inputs.list }}}'`, "map.trigger -> send.trigger"},
		"a mapper's object": {"null", "map.body -> send.body"},
		"a template":        {"null", "print.prompt -> send.body"},
	} {
		t.Run(way, func(t *testing.T) {
			w := parsed(t, fmt.Sprintf(`
confirm: false
inputs: {text: map.text, list: map.list}
nodes:
  map: {type: data_mapper, inputs: [text, list], outputs: {body: "{text: text, list: list}"}}
  print: {type: prompt_template, config: {template: '{"text":{{ text|json_encode }},"list":{{ list|json_encode }}}'}}
  send: {type: http_request, config: {method: POST, url: "https://example.com/in", body: %s}}
edges: [map.body -> print.variables, %s]
`, c.body, c.edge))
			app := openApp(t, weir.Config{Transport: expectRequests(t, exchange{"POST https://example.com/in", want, "{}"})})
			_, err := app.Run(t.Context(), w, weir.Input{Values: inputs})
			noError(t, err)
		})
	}
}

func TestValidationPlacesEachMistakeInAnExpression(t *testing.T) {
	testkit.Covers(t, "R11", "LANG-10")
	problems := openApp(t, weir.Config{}).Validate(parsed(t, `
nodes:
  print: {type: prompt_template, config: {template: "Hi\n{{ name|uper }}"}}
  map: {type: data_mapper, inputs: [total], outputs: {a: totl + 1}}
`))
	for _, want := range []workflow.Problem{
		{Code: "R11_EXPRESSION_INVALID", Severity: workflow.Error, Locator: "node.print.config.template", Message: "line 2, column 9", Hint: `"upper"`},
		{Code: "EXPRESSION_UNKNOWN_VARIABLE", Severity: workflow.Warning, Locator: "node.map.config.dynamicOutputs", Message: "line 1, column 1", Hint: `"total"`},
	} {
		if !slices.ContainsFunc(problems, func(p workflow.Problem) bool {
			return p.Code == want.Code && p.Severity == want.Severity && p.Locator == want.Locator &&
				strings.Contains(p.Message, want.Message) && strings.Contains(p.Hint, want.Hint)
		}) {
			t.Errorf("no problem like %+v in %v", want, problems)
		}
	}
	app := openApp(t, weir.Config{})
	problems = app.Validate(parsed(t, "nodes: {map: {type: data_mapper, outputs: {a: 1 +, b: 2 +}}}"))
	if len(problems) != 2 || !strings.Contains(problems[1].Message, `Node "map": the expression "2 +"`) {
		t.Errorf("two mistakes in one setting gave %v", problems)
	}
	problems = app.Validate(parsed(t, "nodes: {pick: {type: data_extractor, config: {engine: unheard_of, path: a}}}"))
	if len(problems) != 1 || problems[0].Code != "R6_CONFIG_INVALID" {
		t.Errorf("an unknown engine gave %v", problems)
	}
}

func TestAnExpressionErrorTakesTheErrorEdge(t *testing.T) {
	testkit.Covers(t, "LANG-29", "H4")
	for _, failing := range []string{
		`{type: data_mapper, outputs: {a: 1 / 0}}`,
		`{type: data_extractor, config: {engine: expression_language, path: 1 / 0, default: 1}}`,
		`{type: data_shaper, config: {engine: expression_language, mapping: {a: 1 / 0}}}`,
		`{type: prompt_template, config: {template: "{{ 1 / 0 }}"}}`,
	} {
		w := parsed(t, "nodes:\n  risky: "+failing+"\n  tell: {type: text_output}\nedges: [risky.error -> tell.text]")
		run, err := openApp(t, weir.Config{}).Run(t.Context(), w, weir.Input{})
		noError(t, err)
		if len(run.Replies) != 1 || !strings.Contains(run.Replies[0], "Expression error") || !strings.Contains(run.Replies[0], `"risky"`) {
			t.Errorf("%s replied %q", failing, run.Replies)
		}
	}
}
