package v1_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/weirflow/weir/internal/clients/llm"
	"github.com/weirflow/weir/internal/local"
	"github.com/weirflow/weir/internal/server"
	"github.com/weirflow/weir/internal/service"
	"github.com/weirflow/weir/internal/testkit"
	"github.com/weirflow/weir/internal/testkit/modeltest"
	"github.com/weirflow/weir/internal/testkit/servertest"
	"github.com/weirflow/weir/value"
)

func askingOnce(id, model string) string {
	return "id: " + id + "\ninputs: {item: ask.message}\nnodes: {ask: {type: flowdrop_ai_provider_chat, config: {message: Hi, model: '" + model + "'}}}\noutputs: {text: ask.response}"
}

func serverWithModels(t *testing.T, db string) (*servertest.Server, *modeltest.Mock) {
	mock := modeltest.Start(t)
	mock.Respond(modeltest.Parrot)
	return servertest.Start(t, servertest.Options{Config: server.Config{DB: db}, Options: local.Options{Models: mock.Settings(llm.OpenAI)}}), mock
}

func TestAStoredProviderServesRunsAndKeepsItsKey(t *testing.T) {
	testkit.OnBothDatabases(t, func(t *testing.T, db string) {
		s, mock := serverWithModels(t, db)
		const put = "PUT /api/v1/providers/local"
		s.Publish(askingOnce("w", "local/mock"))
		s.Run("w", "{}").Refused(http.StatusConflict, "MODEL_NOT_CONFIGURED")
		s.Get("/api/v1/runs").Has("items.#", "0")

		s.Do(put, value.ObjectOf("kind", "anthropic", "base_url", mock.URL, "api_key", "a-wrong-key")).Is(http.StatusOK)
		tried := s.Do("GET /api/v1/providers/local/models", nil).Refused(http.StatusConflict, "PROVIDER_FAILED")
		refused := s.Run("w", "{}").Has("error.code", `"model_key_refused"`)
		saved := s.Do(put, value.ObjectOf("kind", "anthropic", "base_url", " "+mock.URL, "api_key", modeltest.Key+"\n")).Has("has_key", "true")
		s.Do(put, value.ObjectOf("kind", "anthropic", "base_url", mock.URL+"/")).Has("has_key", "true")
		s.Do(put, value.ObjectOf("kind", "anthropic", "base_url", mock.URL+"/elsewhere")).Refused(http.StatusBadRequest, "KEY_REQUIRED")
		s.Restart()
		s.Get("/api/v1/providers/local/models").Has("items", `["mock","mock-large"]`)
		s.Run("w", "{}").Has("outputs.text", `"You said: Hi"`)
		listed := s.Get("/api/v1/providers").Has("items.1.name", `"local"`).Has("items.1.stored", "true").Has("items.2.stored", "false")
		for _, reply := range []*servertest.Reply{tried, refused, saved, listed, s.Get("/api/v1/audit").Has("items.0.action", `"provider.set"`)} {
			if strings.Contains(reply.Text, modeltest.Key) || strings.Contains(reply.Text, "a-wrong-key") {
				t.Errorf("a key is in %s", reply.Text)
			}
		}

		s.Do("DELETE /api/v1/providers/local", nil).Is(http.StatusNoContent)
		s.Run("w", "{}").Refused(http.StatusConflict, "MODEL_NOT_CONFIGURED")
		s.Do("DELETE /api/v1/providers/openai", nil).Refused(http.StatusNotFound, "PROVIDER_NOT_FOUND")
		s.Do("GET /api/v1/providers/local/models", nil).Refused(http.StatusNotFound, "PROVIDER_NOT_FOUND")
	})
}

func TestAProviderThatCannotWorkIsRefused(t *testing.T) {
	s, mock := serverWithModels(t, "")
	for _, c := range []struct{ name, address, key, code string }{
		{"Local", mock.URL, "", "INVALID_PROVIDER"},
		{"local", "localhost:11434", "", "INVALID_PROVIDER"},
		{"local", mock.URL + "?key=1", "", "INVALID_PROVIDER"},
		{"local", mock.URL, "Bearer abc", "INVALID_PROVIDER"},
		{"local", "", "", "KEY_REQUIRED"},
	} {
		s.Do("PUT /api/v1/providers/"+c.name, value.ObjectOf("kind", "openai", "base_url", c.address, "api_key", c.key)).Refused(http.StatusBadRequest, c.code)
	}
	editor := s.Holding(service.EditWorkflows)
	editor.Get("/api/v1/providers").Has("items.#", "2")
	editor.Do("PUT /api/v1/providers/local", value.ObjectOf("kind", "openai", "base_url", mock.URL)).Is(http.StatusForbidden)
	editor.Do("PATCH /api/v1/default-models", `{"chat": "mock"}`).Is(http.StatusForbidden)
}

func TestAStoredDefaultGoesBeforeTheServersOwn(t *testing.T) {
	testkit.OnBothDatabases(t, func(t *testing.T, db string) {
		s, mock := serverWithModels(t, db)
		const patch = "PATCH /api/v1/default-models"
		s.Publish(askingOnce("w", ""))
		calls := func(want string) {
			t.Helper()
			s.Run("w", "{}").Has("status", `"completed"`)
			if last := mock.Requests()[len(mock.Requests())-1]; last.Kind+"/"+last.Model != want {
				t.Errorf("%s/%s was called, want %s", last.Kind, last.Model, want)
			}
		}
		s.Do(patch, `{"chat": "anthropic/large", "embedding": "small"}`).Has("defaults.embedding", `"openai/small"`).Has("inherited.chat", `"openai/mock"`)
		s.Do(patch, `{"chat": "openai/other", "rerank": "anthropic/x"}`).Refused(http.StatusBadRequest, "INVALID_MODEL")
		calls("anthropic/large")
		s.Do(patch, `{"chat": ""}`).Has("defaults", `{"chat":"","embedding":"openai/small","moderation":"","rerank":""}`)
		calls("openai/mock")
	})
}

func TestUsageIsOnJobsAndRunsAndCountedOnce(t *testing.T) {
	testkit.OnBothDatabases(t, func(t *testing.T, db string) {
		s, _ := serverWithModels(t, db)
		s.Publish(askingOnce("child", "anthropic/large"), `
id: parent
nodes: {ask: {type: flowdrop_ai_provider_chat, config: {message: Hi}}, each: {type: map, config: {items: [1, 2], workflow_id: child}}}
edges: [ask.trigger -> each.trigger]`)
		s.Get("/api/v1/usage").Has("total.calls", "0").Has("days.#", "30").Has("models", "[]")
		const one, two, three = `"input_tokens":10,"output_tokens":5,"calls":1}`, `"input_tokens":20,"output_tokens":10,"calls":2}`, `"input_tokens":30,"output_tokens":15,"calls":3}`
		run := "/api/v1/runs/" + s.Run("parent", "{}").String("id")
		s.Until(run, "status", `"completed"`)
		s.Restart()
		s.Get(run).Has("usage", "{"+three)
		s.Get(run+"/jobs").Has("items.0.usage", "{"+one).Has("items.1.usage", "{"+two)
		report := s.Get("/api/v1/usage?days=2").Has("total", "{"+three).Has("days.#", "2").
			Has("workflows", `[{"name":"child",`+two+`,{"name":"parent",`+one+"]").
			Has("models", `[{"name":"anthropic/large",`+two+`,{"name":"openai/mock",`+one+"]")
		yesterday, _ := value.Number(report.At("days.0.calls")) // The test may span midnight.
		today, _ := value.Number(report.At("days.1.calls"))
		if day, err := time.Parse(time.DateOnly, report.String("days.1.name")); err != nil || time.Since(day) > 25*time.Hour || yesterday+today != 3 {
			t.Error(report.Text)
		}
		s.Get("/api/v1/usage?workflow=parent").Has("total", "{"+one).Has("models.#", "1")
		s.Do("GET /api/v1/usage?days=0", nil).Is(http.StatusUnprocessableEntity)
	})
}

func TestABudgetCountsWhatWasUsedBeforeARestart(t *testing.T) {
	testkit.OnBothDatabases(t, func(t *testing.T, db string) {
		s, mock := serverWithModels(t, db)
		s.Publish(`
id: w
token_budget: 20
nodes:
  first: {type: flowdrop_ai_provider_chat, config: {message: Hi}}
  check: {type: text_input_interrupt, config: {message: "And now?"}}
  second: {type: flowdrop_ai_provider_chat}
edges: [first.trigger -> check.trigger, check.text -> second.message]`)
		id := s.Run("w", "{}").Has("status", `"paused"`).String("id")
		s.Restart()
		s.Do("POST /api/v1/questions/"+s.Get("/api/v1/questions").String("items.0.id")+"/answer", `{"value": "More"}`).Is(http.StatusOK)
		s.Await(id, "failed").Has("error.code", `"token_budget_exceeded"`).Has("usage.calls", "2")
		if len(mock.Requests()) != 2 {
			t.Errorf("the model was asked %+v", mock.Requests())
		}
	})
}

func TestALaunchNamesAModelThatASubworkflowLacks(t *testing.T) {
	s, _ := serverWithModels(t, "")
	const inline = "\nnodes: {each: {type: map, config: {items: [1], workflow: {inputs: {item: inner.message}, nodes: {inner: {type: agent, config: {model: local/mock}}}}}}}"
	s.Do("PUT /api/v1/apis/shop", shopDocument(servertest.NewSite(t), "/orders", "")).Is(http.StatusOK)
	s.Publish(askingOnce("child", "local/mock"), "id: inline"+inline,
		"id: shopper\nnodes: {order: {type: api_shop__order, config: {sku: a}}, think: {type: agent, config: {model: local/mock, message: Hi}}}",
		"id: outside\nnodes: {n: {type: workflow_executor, config: {workflow_id: shopper}}}",
		"id: named\nnodes: {n: {type: workflow_executor, config: {workflow_id: child}}}",
		"id: both\nnodes: {n: {type: workflow_executor, config: {workflow_id: inline}}}")
	for id, nodeID := range map[string]string{"named": "ask", "inline": "inner", "both": "inner", "outside": "think"} {
		if reply := s.Run(id, "{}").Refused(http.StatusConflict, "MODEL_NOT_CONFIGURED"); !strings.Contains(reply.Text, nodeID+`\" of the sub-workflow`) {
			t.Error(reply.Text)
		}
	}
}
