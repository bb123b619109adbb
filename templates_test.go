package weir_test

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/weirflow/weir/internal/clients/llm"
	"github.com/weirflow/weir/internal/local"
	"github.com/weirflow/weir/internal/testkit/modeltest"
	"github.com/weirflow/weir/internal/testkit/servertest"
	"github.com/weirflow/weir/value"
)

// The templates have cases beside them. These tests cover what only a server does: hooks, stored memory, documents and forms.

// installed is a server with one template, whose services are all one site.
type installed struct {
	*servertest.Server
	site *servertest.Site
	mock *modeltest.Mock
	mu   sync.Mutex
	// calls has each request's method, address and body.
	calls []string
}

func install(t *testing.T, id string, script ...modeltest.Reply) *installed {
	t.Parallel()
	text, err := os.ReadFile("examples/" + id + ".yaml")
	if err != nil {
		t.Fatal(err)
	}
	i := &installed{site: servertest.NewSite(t), mock: modeltest.Start(t, script...)}
	i.Server = servertest.Start(t, servertest.Options{Options: local.Options{Models: i.mock.Settings(llm.OpenAI)}})
	for _, name := range []string{"SOURCE_URL", "TARGET_URL", "SHOP_URL"} {
		i.Do("PUT /api/v1/variables/"+name, value.ObjectOf("value", i.site.URL))
	}
	i.User("author", "editor").Publish("id: " + id + "\n" + string(text))
	return i
}

// answers has a path give each of these in turn, and from then on the last. One that is empty is a 404.
func (i *installed) answers(path string, bodies ...string) {
	i.site.Before(path, func(w http.ResponseWriter, r *http.Request) {
		sent, _ := io.ReadAll(r.Body)
		i.mu.Lock()
		defer i.mu.Unlock()
		i.calls = append(i.calls, strings.TrimSpace(fmt.Sprint(r.Method, " ", r.URL, " ", string(sent))))
		if body := bodies[min(i.site.Calls(path), len(bodies))-1]; body == "" {
			w.WriteHeader(http.StatusNotFound)
		} else if r.Method == http.MethodGet {
			_, _ = io.WriteString(w, body)
		}
	})
}

func (i *installed) called(want ...string) {
	i.T.Helper()
	i.mu.Lock()
	defer i.mu.Unlock()
	if got := strings.Join(i.calls, "\n"); got != strings.Join(want, "\n") {
		i.T.Errorf("the calls were\n%s", got)
	}
}

func (i *installed) answer(runID, answer string) {
	i.T.Helper()
	i.Do("POST /api/v1/questions/"+i.Await(runID, "paused").String("questions.0.id")+"/answer", `{"value": `+answer+`}`).Is(http.StatusOK)
	i.Await(runID, "completed")
}

func TestTheTemplateWebhookToAction(t *testing.T) {
	i := install(t, "webhook_to_action")
	i.Do("PUT /api/v1/secrets/ORDER_TOKEN", `{"value": "the-order-token"}`)
	i.Do("PUT /api/v1/secrets/CHAT_WEBHOOK_URL", value.ObjectOf("value", i.site.URL+"/chat"))
	i.answers("/chat", "ok")
	hook := "POST " + strings.TrimPrefix(i.Get("/api/v1/workflows/webhook_to_action/hooks").String("items.0.url"), i.URL)
	i.As("wrong").Do(hook, `{"id": "A-0", "total": 5000}`).Is(http.StatusUnauthorized)
	for _, order := range []string{`{"id": "A-1", "total": 12}`, `{"id": "A-\"2", "total": 1200}`, `{"id": "A-\"2", "total": 1200}`} {
		i.Await(i.As("the-order-token").Do(hook, order).Is(http.StatusAccepted).String("id"), "completed")
	}
	i.called(`POST /chat {"text":"Order A-\"2 comes to 1200."}`)
}

func TestTheTemplateScheduledSync(t *testing.T) {
	i := install(t, "scheduled_sync")
	i.Get("/api/v1/workflows/scheduled_sync/schedules").Has("items.#", "1")
	i.Do("POST /api/v1/workflows/scheduled_sync/unpublish", "{}").Is(http.StatusOK) // So that the clock starts none.
	i.answers("/items", `{"items": [{"id": 1}], "cursor": "a&b"}`, `{"items": [{"id": 2}], "cursor": "c"}`, `{"items": [{"id": 2}], "cursor": "c"}`, `{"items": [], "cursor": "c"}`)
	i.answers("/items/1", "ok")
	i.answers("/items/2", "", "ok")
	for _, status := range []string{"completed", "failed", "completed", "completed"} {
		i.Do("POST /api/v1/workflows/scheduled_sync/runs", `{"draft": true, "stand_ins": "none", "wait": true}`).Has("status", value.JSON(status))
	}
	i.called("GET /items?after=", `PUT /items/1 {"id":1}`, "GET /items?after=a%26b", `PUT /items/2 {"id":2}`, "GET /items?after=a%26b", `PUT /items/2 {"id":2}`, "GET /items?after=c")
}

func TestTheTemplateSupportChat(t *testing.T) {
	i := install(t, "support_chat",
		modeltest.Use("search_help", `{"query": "returns"}`),
		modeltest.Use("order_status", `{"query": {"number": 17, "email": "a@example.com"}, "url": "https://example.com/"}`),
		modeltest.Use("open_ticket", `{"values": {"email": "a@example.com", "problem": "It is late."}}`),
		modeltest.Say("I have opened a ticket."))
	i.Publish("{id: fill, nodes: {put: {type: documents_upsert, config: {collection: help, id: 1, text: Returns are free for thirty days.}}}}")
	i.Run("fill", "{}").Has("status", `"completed"`)
	i.answers("/order-status", `{"status": "in transit"}`)
	i.Say(i.Chat("support_chat"), "Where is order 17?").Has("status", `"completed"`)
	i.called("GET /order-status?number=17&email=a%40example.com")
	if told := i.mock.Requests()[3].Body; !strings.Contains(told, "thirty days") || !strings.Contains(told, "in transit") {
		t.Errorf("the model was told %s", told)
	}
	i.Get("/api/v1/forms/ticket/entries").Has("items.0.values", `{"email":"a@example.com","problem":"It is late."}`)
}

func TestTheTemplateLeaveRequest(t *testing.T) {
	i := install(t, "leave_request")
	const entries = "/api/v1/forms/leave_request/entries"
	short := i.Do("POST "+entries, `{"submit": true, "values": {"name": "A", "days": 2}}`).String("id")
	i.Until(entries+"/"+short, "values.approved", "true")
	long := i.Do("POST "+entries, `{"submit": true, "values": {"name": "B", "days": 9}}`).String("id")
	i.answer(i.Get("/api/v1/runs").String("items.0.id"), "false")
	i.Get(entries+"/"+long).Has("values.approved", "false")
}
