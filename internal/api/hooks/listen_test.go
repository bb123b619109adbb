package hooks_test

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/weirflow/weir/internal/local"
	"github.com/weirflow/weir/internal/service"
	"github.com/weirflow/weir/internal/testkit"
	"github.com/weirflow/weir/internal/testkit/servertest"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

// listen returns the path of a new generation.
func listen(s *servertest.Server, id string) string {
	s.T.Helper()
	path := "/api/v1/workflows/" + id + "/nodes/hook/listeners"
	return path + "/" + s.Do("POST "+path, nil).Is(http.StatusCreated).Has("status", `"listening"`).String("generation")
}

func TestADraftListensForOneEvent(t *testing.T) {
	testkit.OnBothDatabases(t, func(t *testing.T, db string) {
		s := startOn(t, db)
		setSecret(s, "the-key")
		hook, trusted := "POST /hooks/"+saveDraft(s, echo("auth: bearer, "+useSecret)).String(tokenAt), s.As("the-key")
		older, newer := listen(s, "echo"), listen(s, "echo")
		s.Get(older).Has("status", `"closed"`)
		s.Do("DELETE "+older, nil).Is(http.StatusNoContent)

		refused(s.As("another").Do(hook, `{"n": 0}`))
		s.Get(newer).Has("status", `"listening"`).Has("refusal", `"The request failed the check: its bearer token is not the secret."`)
		trusted.Do(hook, `{"n": 9007199254740993}`).Is(http.StatusAccepted).Has("status", `"captured"`)
		refused(trusted.Do(hook, `{"n": 2}`))
		event := s.Get(newer).Has("status", `"captured"`).Has("event.headers.authorization", `"<secret>"`).At("event")
		s.Holding(service.EditWorkflows).Do("GET "+newer, nil).Is(http.StatusForbidden)
		hasRuns(s, "0")
		s.Do("POST /api/v1/workflows/echo/runs", value.ObjectOf("draft", true, "wait", true, "event", event)).Has("outputs.body", `{"n":9007199254740993}`)

		s.Do("DELETE "+listen(s, "echo"), nil).Is(http.StatusNoContent)
		refused(trusted.Do(hook, `{}`))

		s.Do("POST /api/v1/workflows/echo/publish", nil).Is(http.StatusOK)
		beside := listen(s, "echo")
		trusted.Do(hook, `{"n": 3}`).Is(http.StatusOK).Has("outputs.body.n", "3")
		s.Get(beside).Has("event.body.n", "3")

		saveDraft(s, `{id: echo, nodes: {hook: {type: trigger}}}`)
		s.Do("POST /api/v1/workflows/echo/nodes/hook/listeners", nil).Refused(http.StatusBadRequest, "CANNOT_LISTEN")
	})
}

type eventIn struct {
	Event *value.Object `json:"__event__" node:"closed"`
}

type eventOut struct {
	Event *value.Object `json:"event"`
}

func passOn(_ context.Context, in eventIn) (eventOut, error) { return eventOut(in), nil }

func TestAHostsOwnTriggersGetTheSameContracts(t *testing.T) {
	t.Parallel()
	judge := node.HandlesInboundRequest(func(_ context.Context, _ *value.Object, req *node.Request) (node.Verdict, error) {
		verdict := node.Verdict{Accept: len(req.Body) > 0, Event: value.ObjectOf("text", string(req.Body)), Reply: node.ReplyAtEnd}
		switch string(req.Body) {
		case "error":
			return verdict, errors.New("it is broken")
		case "panic":
			panic("it is broken")
		}
		return verdict, nil
	})
	s := servertest.Start(t, servertest.Options{Options: local.Options{Processors: []*node.Processor{
		node.New("pager", passOn, node.HasInboundToken, judge),
		node.New("bell", passOn, node.SupportsTestListen, node.ListensTo(func(*value.Object) []string { return []string{"bell"} })),
	}}})
	hook := "POST " + publish(s, `{id: page, nodes: {hook: {type: pager}}, outputs: {event: hook.event}}`)
	for _, body := range []string{"", "error", "panic", "\xff"} {
		refused(sender(s).Do(hook, body))
	}
	hasRuns(s, "0")
	sender(s).Do(hook, "hello").Is(http.StatusOK).Has("outputs.event.text", `"hello"`)

	saveDraft(s, `{id: ring, nodes: {hook: {type: bell}}}`)
	listener := listen(s, "ring")
	for _, topic := range []string{"another", "bell"} {
		if runs, err := s.Fire(t.Context(), topic, "", value.ObjectOf("from", topic)); runs != nil || err != nil {
			t.Errorf("a draft gave %v and %v", runs, err)
		}
	}
	s.Get(listener).Has("event", `{"from":"bell"}`)

	types := s.Get("/api/v1/node-types").Body.List("items")
	webhook := types[slices.IndexFunc(types, func(v any) bool { return v.(*value.Object).Text("id") == "webhook_trigger" })]
	served := value.JSON(webhook.(*value.Object).Get("capabilities"))
	for _, capability := range []string{"is_trigger", "has_inbound_token", "handles_inbound_request", "supports_test_listen"} {
		if !strings.Contains(served, capability) {
			t.Errorf("%s lacks %s", served, capability)
		}
	}
	for _, half := range []node.Contract{node.HasInboundToken, judge, node.SupportsTestListen} {
		if _, err := local.New(local.Options{Processors: []*node.Processor{node.New("half", passOn, half)}}); err == nil || !strings.Contains(err.Error(), "half") {
			t.Errorf("%v alone gave %v", half, err)
		}
	}
}
