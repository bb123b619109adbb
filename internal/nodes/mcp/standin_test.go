package mcp_test

import (
	"net/http"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/weirflow/weir/internal/clients/llm"
	"github.com/weirflow/weir/internal/local"
	"github.com/weirflow/weir/internal/testkit/modeltest"
)

func TestAnAgentsCallIsAStepThatAStandInCanAnswer(t *testing.T) {
	t.Parallel()
	model := modeltest.Start(t, modeltest.Use("orders_place", `{}`), modeltest.Say("Ordered."))
	s, shop := start(t, local.Options{Models: model.Settings(llm.OpenAI)}), startShop(t, sdk.StreamableHTTPOptions{})
	s.Do("PUT /api/v1/mcp-servers/shop", settingsOf(shop)).Is(http.StatusOK)
	s.Publish(`{id: buyer, nodes: {
		agent: {type: agent, config: {message: Order it., memory: none}},
		writes: {type: mcp_shop, test: stand_in},
		stock: {type: mcp_shop__stock, test: stand_in, config: {sku: abc}}},
		edges: [writes.tool -> agent.tool, agent.trigger -> stock.trigger], outputs: {text: agent.text, count: stock.count}}`)
	id := s.Do("POST /api/v1/workflows/buyer/runs", `{"draft": true, "step": true, "wait": true}`).String("id")
	for _, next := range []string{`"writes"`, `"stock"`} {
		s.Await(id, "paused").Has("next_node", next)
		s.Do("POST /api/v1/runs/"+id+"/step", nil).Is(http.StatusAccepted)
	}
	s.Await(id, "completed").Has("outputs", `{"text":"Ordered.","count":null}`)
	if told := model.Requests()[1].Last().Content; shop.orders.Load() != 0 || !strings.Contains(told, "was not called") {
		t.Errorf("%d orders were placed, and the model was told %s", shop.orders.Load(), told)
	}
}
