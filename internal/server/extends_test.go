package server_test

import (
	"context"
	"net/http"
	"strings"
	"testing"

	"github.com/weirflow/weir/internal/local"
	"github.com/weirflow/weir/internal/testkit"
	"github.com/weirflow/weir/internal/testkit/servertest"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

func payNode[In any]() []*node.Processor {
	pay := func(context.Context, In) (struct{}, error) { return struct{}{}, nil }
	return []*node.Processor{node.New("pay", pay, node.HasSideEffects, node.Description{Confirmation: "ask"})}
}

func TestAnApprovalSurvivesAnUpgradeThatExtendsItsNode(t *testing.T) {
	t.Parallel()
	testkit.Covers(t, "RT-GATE-3")
	type before struct {
		To string `json:"to"`
	}
	type after struct {
		before
		Note string `json:"note" extends:"to"`
	}
	s := servertest.Start(t, servertest.Options{Options: local.Options{Processors: payNode[before]()}})
	s.Publish("id: paying\nnodes: {pay: {type: pay, config: {to: Ada}}}")
	run := s.Run("paying", "{}").Has("status", `"paused"`).String("id")
	s.Stop()

	options := s.Options()
	options.Processors = payNode[after]()
	s = servertest.Start(t, options)
	s.Do("POST /api/v1/questions/"+s.Get("/api/v1/questions").String("items.0.id")+"/answer", `{"value": true}`).Is(http.StatusOK)
	s.Await(run, "completed")
}

func TestATypeThatFixesItsURLGainsNoProxy(t *testing.T) {
	t.Parallel()
	fixed := value.ObjectOf("id", "team_chat", "executor_plugin", "flowdrop_node_processor:http_request",
		"parameters", value.ObjectOf("url", value.ObjectOf("configurable", false, "connectable", false, "default", "https://chat.example/")))
	s := servertest.Start(t, servertest.Options{Options: local.Options{NodeTypes: []*value.Object{fixed}}})
	for id, isOpen := range map[string]bool{"team_chat": false, "http_request": true} {
		if form := s.Get("/api/flowdrop/nodes/" + id + "/metadata").String("data.configSchema"); strings.Contains(form, `"proxy"`) != isOpen || form == "" {
			t.Errorf("%s has the settings %s", id, form)
		}
	}
}
