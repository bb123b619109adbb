package cases_test

import (
	"context"
	"net/http"
	"strings"
	"testing"

	"github.com/weirflow/weir/internal/cases"
	"github.com/weirflow/weir/internal/local"
	"github.com/weirflow/weir/internal/nodes"
	"github.com/weirflow/weir/internal/testkit/servertest"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/workflow"
)

type address struct {
	URL string `json:"url"`
}

// sly calls out without declaring it, and hides the failure.
var sly = node.New("sly", func(ctx context.Context, in address) (address, error) {
	req, _ := http.NewRequestWithContext(ctx, http.MethodPost, in.URL, nil)
	if resp, err := node.JobFrom(ctx).HTTP.Do(req, node.HTTPOptions{AllowInternal: true}); err == nil {
		resp.Body.Close()
	}
	return in, nil
})

func newHost(t *testing.T) *local.Runner {
	t.Helper()
	host, err := local.New(local.Options{Processors: append(nodes.All(), sly), AllowHosts: []string{"127.0.0.1"}})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(host.Close)
	return host
}

// outcome returns a file's problems, or else its cases' failures.
func outcome(t *testing.T, host *local.Runner, flow, text string) string {
	t.Helper()
	w, err := workflow.Parse("flow.yaml", []byte(flow))
	if err != nil {
		t.Fatal(err)
	}
	p, problems := host.Plan(w)
	if p == nil {
		t.Fatal(problems)
	}
	suite := cases.Suite{Plan: p, Host: host}
	all, problems := suite.Read("flow.test.yaml", []byte(text))
	if problems != nil {
		return problems.Error()
	}
	var failures []string
	for _, c := range all {
		failures = append(failures, suite.Run(t.Context(), c)...)
	}
	return strings.Join(failures, "\n")
}

const (
	fetching = `
nodes:
  fetch: {type: http_request, config: {url: SITE/a, method: POST, headers: {X-Key: '${{ secrets.KEY }}'}, maxRetries: 2, retryDelay: 600}}
  when: {type: prompt_template, config: {template: "{{ 'now'|date('H:i') }}"}}
  sorry: {type: logger, config: {message: Sorry}}
edges: [fetch.trigger -> when.trigger, fetch.error -> sorry.trigger]
outputs: {json: fetch.json}`
	asking = `
nodes:
  wait: {type: delay, config: {value: 2, unit: hours}}
  ask: {type: confirmation, config: {message: Go?, expires_in: 3600}}
  late: {type: http_request, confirm: false, test: stand_in, config: {url: SITE/a}}
edges: [wait.trigger -> ask.trigger, ask.timeout -> late.trigger]
outputs: {yes: ask.confirmed, at: late.request_time}`
	forking = `
nodes: {a: {type: logger, config: {message: a}}, b: {type: logger, config: {message: b}}, c: {type: logger, config: {message: c}}}
edges: [a.trigger -> b.trigger, a.trigger -> c.trigger]`
	mapping = `
nodes:
  each:
    type: map
    config:
      items: [1, 2]
      per_second: 0.001
      workflow:
        inputs: {item: fetch.body}
        nodes: {fetch: {type: http_request, config: {url: SITE/a, method: POST}}}
        outputs: {got: fetch.json}
outputs: {all: each.results}`
	thinking = `
nodes: {think: {type: agent, config: {message: Hi}}}
outputs: {text: think.text}`
	busy = "{$fails: {message: Busy, retryable: true}}"
)

func TestCases(t *testing.T) {
	t.Parallel()
	host, site := newHost(t), servertest.NewSite(t)
	for _, c := range []struct{ name, flow, body, want string }{
		{"a stand-in needs no secret and no approval", fetching, "stand_ins: {fetch: {json: {n: 1}}}, expect: {outputs: {json: {n: 1.0}}}", ""},
		{"backoffs move the clock", fetching, "now: 2030-05-05T10:00:00Z, stand_ins: {fetch: [" + busy + ", " + busy + ", {}]}, expect: {nodes: {when: {outputs: {prompt: '10:30'}}}}", ""},
		{"retries run out", fetching, "stand_ins: {fetch: " + busy + "}, expect: {path: [fetch, sorry], outputs: {json: null}}", ""},
		{"a list runs out", fetching, "stand_ins: {fetch: [" + busy + "]}, expect: {status: completed}", `"fetch" needs stand-in number 2, and its list has 1`},
		{"a gate is declined", fetching, "stand_ins: {fetch: {}}, answers: {fetch: no}, expect: {path: [fetch, sorry]}", ""},
		{"a gate is left waiting", fetching, "stand_ins: {fetch: {}}, answers: {fetch: null}, expect: {status: paused}", ""},
		{"a secret is masked", fetching, "secrets: {KEY: hunter22}, stand_ins: {fetch: {}}, expect: {nodes: {fetch: {given: {headers: {}}}}}", `{"X-Key":"<secret>"}`},
		{"an error edge hides no real call", fetching, "secrets: {KEY: hunter22}, answers: {fetch: true}, expect: {status: completed}", `"fetch" would reach outside`},
		{"an undeclared call is stopped", "nodes: {s: {type: sly, config: {url: SITE/a}}}", "expect: {status: completed}", `"s" would send a request`},
		{"a stand-in hangs", fetching, "stand_ins: {fetch: {$hangs: true}}, expect: {status: paused, path: []}", ""},
		{"an answer", asking, "answers: {ask: yes}, expect: {outputs: {yes: true}}", ""},
		{"a question expires", asking, "now: 2030-01-01T00:00:00Z, expect: {path: [wait, ask, late], outputs: {at: 1893466800}}", ""},
		{"a stand-in times out", asking, "stand_ins: {ask: {timeout: true}}, expect: {path: [wait, ask, late]}", ""},
		{"a question waits", asking, "expect: {status: paused, path: [wait]}", ""},
		{"an answer does not fit", asking, "answers: {ask: maybe}, expect: {status: completed}", `The answer maybe does not fit node "ask"`},
		{"an answer is left over", asking, "answers: {ask: [true, true]}, expect: {status: completed}", "never asked for answer number 2"},
		{"branches come in any order", forking, "expect: {path: [a, c, b]}", ""},
		{"an edge fixes the order", forking, "expect: {path: [b, a, c]}", "path: - expected"},
		{"a path is whole", forking, "expect: {path: [a, b]}", "+c"},
		{"an error", forking, "stand_ins: {a: {$fails: {code: down, message: It is down.}}}, expect: {error: {node: a, code: down, message: down}}", ""},
		{"another error", forking, "stand_ins: {a: {$fails: It is down.}}, expect: {error: {message: up}}", `error.message: expected "up", got "It is down."`},
		{"success is expected unless said", forking, "stand_ins: {b: {$fails: It is down.}}, expect: {nodes: {a: {runs: 1}}}", "expected completed, got failed\n  node \"b\": It is down."},
		{"each child has its own", mapping, "stand_ins: {each/fetch: [{json: {n: 1}}, {json: {n: 2}}]}, expect: {outputs: {all: [{got: {n: 1}}, {got: {n: 2}}]}}", ""},
		{"a child is sealed too", mapping, "answers: {each/fetch: [true, true]}, expect: {status: completed}", `"each/fetch" would reach outside`},
		{"an agent stands in", thinking, "stand_ins: {think: {text: Hello}}, expect: {outputs: {text: Hello}}", ""},
		{"a model is scripted", thinking, "model: [Hello, Again], expect: {outputs: {text: Hello}}", "No node asked for the model's turn number 2."},
		{"a model is never called", thinking, "expect: {status: failed}", `"think" would call a model`},

		{"a key", forking, "stand_in: {}, expect: {status: failed}", "flow.test.yaml:2:15: error CASE_INVALID: There is no key \"stand_in\".\n  hint: Did you mean \"stand_ins\"?"},
		{"a node", fetching, "stand_ins: {fecth: {}}, expect: {status: failed}", `Did you mean "fetch"?`},
		{"a child's node", mapping, "stand_ins: {each/fecth: {}}, expect: {status: failed}", `Did you mean "fetch"?`},
		{"a port", fetching, "stand_ins: {fetch: {jsn: {}}}, expect: {status: failed}", `Did you mean "json"?`},
		{"an output", fetching, "expect: {outputs: {jsn: 1}}", `Did you mean "json"?`},
		{"a step", fetching, "expect: {path: [sory]}", `Did you mean "sorry"?`},
		{"a file", fetching, "stand_ins: {fetch: {json: {$file: gone.txt}}}, expect: {status: failed}", "gone.txt"},
		{"no expectation", forking, "expect: {outputs: {}, nodes: {}}", "expects nothing"},
		{"an empty expectation", forking, "expect: {nodes: {a: {given: {}}}}", "Nothing is expected"},
	} {
		t.Run(c.name, func(t *testing.T) {
			got := outcome(t, host, site.In(c.flow), "cases:\n  - {name: a, "+c.body+"}")
			if !strings.Contains(got, c.want) || c.want == "" && got != "" {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
	site.Called("/a", 0)
}
