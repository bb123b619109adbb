package mcp_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"syscall"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/weirflow/weir"
	"github.com/weirflow/weir/internal/clients/llm"
	"github.com/weirflow/weir/internal/local"
	"github.com/weirflow/weir/internal/service"
	"github.com/weirflow/weir/internal/testkit"
	"github.com/weirflow/weir/internal/testkit/modeltest"
	"github.com/weirflow/weir/internal/testkit/servertest"
	"github.com/weirflow/weir/value"
	"github.com/weirflow/weir/workflow"
)

const authorized = `headers: {Authorization: 'Bearer ${{ secrets.SHOP }}'}`

func start(t *testing.T, options local.Options) *servertest.Server {
	s := servertest.Start(t, servertest.Options{Options: options})
	s.Do("PUT /api/v1/secrets/SHOP", value.ObjectOf("value", shopToken)).Is(http.StatusOK)
	return s
}

// step runs one node, and gives its text and its data.
func step(s *servertest.Server, kind, config string) *servertest.Reply {
	s.T.Helper()
	s.Publish(fmt.Sprintf(`{id: one, confirm: false, nodes: {call: {type: %s, config: {%s}}}, outputs: {text: call.text, data: call.data}}`, kind, config))
	return s.Run("one", "{}")
}

func fails(t *testing.T, reply *servertest.Reply, code, words string) {
	t.Helper()
	if reply.String("error.code") != code || !strings.Contains(reply.String("error.message"), words) {
		t.Errorf("got %s, want %s with %q", reply.Text, code, words)
	}
}

func approve(s *servertest.Server, runID string) {
	s.T.Helper()
	question := s.Until("/api/v1/runs/"+runID, "questions.#", "1").String("questions.0.id")
	s.Do("POST /api/v1/questions/"+question+"/answer", `{"value": true}`).Is(http.StatusOK)
}

func TestAStepCallsAToolOverHTTP(t *testing.T) {
	t.Parallel()
	testkit.Covers(t, "DUR-16")
	for name, options := range map[string]sdk.StreamableHTTPOptions{"sessions": {}, "json": {JSONResponse: true}, "stateless": {Stateless: true}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s, shop := start(t, local.Options{}), startShop(t, options)
			call := func(config string) *servertest.Reply {
				return step(s, "mcp_server", `url: "`+shop.URL+`/mcp", `+authorized+", "+config)
			}
			call(`tool_name: echo, arguments: {z: 9007199254740993, a: é}`).Has("outputs.data", `{"z":9007199254740993,"a":"é"}`)
			call(`tool_name: orders.place`).Has("outputs", `{"text":"order 1, ${{ secrets.SHOP }}","data":null}`)
			call(`tool_name: photo`).Has("outputs.text", `"[image/png, which is not text]"`)
			fails(t, call(`tool_name: stock, arguments: {sku: a, error: true}`), "mcp_tool_error", "the warehouse is closed")
			fails(t, call(`tool_name: stock`), "mcp_tool_error", "sku")
			fails(t, call(`tool_name: stok`), "mcp_unknown_tool", `Did you mean "stock"?`)
			fails(t, call(`tool_name: photo, only: [stock]`), "mcp_unknown_tool", "Known names: stock.")
			fails(t, call(`only: []`), "invalid_parameter", "orders.place")
			fails(t, call(`tool_name: hang, timeout: 1`), "timeout", "within 1 s")
		})
	}
}

func TestWhatKeepsAServerOutOfReachIsNamed(t *testing.T) {
	t.Parallel()
	s, shop := start(t, local.Options{}), startShop(t, sdk.StreamableHTTPOptions{})
	call := func(url, headers string) *servertest.Reply {
		return step(s, "mcp_server", `tool_name: photo, url: "`+url+`", `+headers)
	}
	call(shop.URL+"/moved", authorized).Has("status", `"completed"`)
	fails(t, call(shop.URL+"/mcp", "headers: {}"), "mcp_unauthorized", "401")
	fails(t, call(shop.URL+"/sse", authorized), "mcp_error", "streamable HTTP")
	fails(t, call("localhost/mcp", authorized), "invalid_parameter", "https://HOST/PATH")

	before := shop.count(http.MethodPost)
	s.Do("PUT /api/v1/secrets/SHOP", `{"hosts": ["shop.example.com"]}`).Is(http.StatusOK)
	fails(t, call(shop.URL+"/mcp", authorized), "secret_not_allowed", "may not be sent")
	s.Do("PUT /api/v1/mcp-servers/shop", settingsOf(shop)).Refused(http.StatusUnprocessableEntity, "MCP_SERVER_FAILED")
	if shop.count(http.MethodPost) != before {
		t.Error("a secret went to a host that is not its own")
	}
}

func TestTheOutboundGuardHolds(t *testing.T) {
	t.Parallel()
	shop := startShop(t, sdk.StreamableHTTPOptions{})
	app, err := weir.Open(weir.Config{})
	if err != nil {
		t.Fatal(err)
	}
	defer app.Close()
	w, _ := workflow.Parse("guarded.yaml", []byte(`{confirm: false, nodes: {call: {type: mcp_server, config: {tool_name: photo, url: "`+shop.URL+`/mcp"}}}}`))
	if _, err = app.Run(t.Context(), w, weir.Input{}); err == nil || !strings.Contains(err.Error(), "allow") || shop.count(http.MethodPost) > 0 {
		t.Errorf("a call to loopback gave %v", err)
	}
}

func TestARunKeepsOneSessionAndEndsIt(t *testing.T) {
	t.Parallel()
	s, shop := start(t, local.Options{}), startShop(t, sdk.StreamableHTTPOptions{})
	s.Publish(`{id: many, confirm: false, nodes: {each: {type: foreach, config: {items: [1, 2, 3]}},
		call: {type: mcp_server, config: {url: "` + shop.URL + `/mcp", ` + authorized + `, tool_name: orders.place}}},
		edges: [each.current_item -> call.trigger, call.text -> each.loop_back]}`)
	s.Run("many", "{}").Has("status", `"completed"`)
	servertest.Eventually(t, "the session is ended", func() bool { return shop.count(http.MethodDelete) > 0 })
	if ended := shop.count(http.MethodDelete); ended != 1 {
		t.Errorf("it had %d sessions", ended)
	}
	shop.forget.Store(true)
	if s.Run("many", "{}").Has("status", `"completed"`); shop.orders.Load() != 6 {
		t.Errorf("two runs placed %d orders", shop.orders.Load())
	}
}

func shopCommand(more string) string {
	return fmt.Sprintf(`command: %q, env: {BE_THE_SHOP: yes, TOKEN: '${{ secrets.SHOP }}'}, %s`, os.Args[0], more)
}

func TestACommandNeedsTheFlagAndThePermission(t *testing.T) {
	t.Setenv("WEIR_SECRET_OTHER", "not the shop's")
	fails(t, step(start(t, local.Options{}), "mcp_command", shopCommand("tool_name: whoami")), "commands_not_allowed", "--allow-commands")

	s := start(t, local.Options{AllowCommands: true})
	reply := step(s, "mcp_command", shopCommand("tool_name: whoami")).Has("outputs.data.leak", `""`)
	if token := reply.String("outputs.data.token"); token == "" || token == shopToken {
		t.Errorf("the token came back as %q, and should be masked", token)
	}
	servertest.Eventually(t, "the process ends with its run", func() bool { return syscall.Kill(int(reply.At("outputs.data.pid").(int64)), 0) != nil })
	fails(t, step(s, "mcp_command", shopCommand("tool_name: crash")), "command_failed", "exit status 7. It wrote: out of coffee")
	fails(t, step(s, "mcp_command", "command: no-such-program, tool_name: a"), "command_failed", "no-such-program")
	fails(t, step(s, "mcp_command", "command: echo, args: [hello], tool_name: a"), "command_failed", "exit status 0")

	s.User("eve", "editor").Do("POST /api/v1/import", value.ObjectOf("files", []any{value.ObjectOf("text", `{id: sly, nodes: {a: {type: mcp_command, config: {command: sh}}}}`)})).
		Has("items.0.error_code", `"NODE_FORBIDDEN"`)
	command := value.ObjectOf("command", os.Args[0], "env", value.ObjectOf("BE_THE_SHOP", "yes", "TOKEN", "${{ secrets.SHOP }}"))
	curator := s.Holding(service.AdministerNodeTypes)
	curator.Do("PUT /api/v1/mcp-servers/shop", command).Refused(http.StatusForbidden, "FORBIDDEN")
	s.Do("PUT /api/v1/mcp-servers/shop", command).Is(http.StatusOK)
	curator.Do("POST /api/v1/mcp-servers/shop/refresh", nil).Refused(http.StatusForbidden, "FORBIDDEN")
	if token := step(s, "mcp_shop__whoami", "").String("outputs.data.token"); token != reply.String("outputs.data.token") {
		t.Errorf("a registered command was given %q", token)
	}
}

func settingsOf(shop *shop, more ...any) *value.Object {
	headers := value.ObjectOf("Authorization", "Bearer ${{ secrets.SHOP }}", "X-Tenant", "written-out")
	return value.ObjectOf(append([]any{"label", "Shop", "url", shop.URL + "/mcp", "headers", headers}, more...)...)
}

func TestARegisteredServersToolsAreTypedNodes(t *testing.T) {
	t.Parallel()
	s, shop := start(t, local.Options{}), startShop(t, sdk.StreamableHTTPOptions{})
	s.Do("PUT /api/v1/mcp-servers/shop", settingsOf(shop)).Is(http.StatusOK).Has("tools.#", "7").
		Has("tools.5", `{"name":"stock","description":"Counts a product.","node_type":"mcp_shop__stock","asks":true}`)
	s.Publish(`{id: count, inputs: {sku: stock.sku, closed: stock.arg_error}, nodes: {stock: {type: mcp_shop__stock}}, outputs: {n: stock.count, sku: stock.result_text}}`)
	s.Run("count", `{"sku": 5}`).Refused(http.StatusBadRequest, "INVALID_INPUTS")
	waiting := s.Run("count", `{"sku": "abc"}`).Has("status", `"paused"`).String("id")

	s.Holding(service.AdministerNodeTypes).Do("PUT /api/v1/mcp-servers/shop", settingsOf(shop, "trust_hints", true)).Refused(http.StatusForbidden, "FORBIDDEN")
	s.Do("PUT /api/v1/mcp-servers/shop", settingsOf(shop, "trust_hints", true)).Has("tools.5.asks", "false").Has("tools.3.asks", "true")
	s.Run("count", `{"sku": "ab"}`).Has("outputs", `{"n":2,"sku":"ab"}`)
	fails(t, s.Run("count", `{"sku": "ab", "closed": true}`), "mcp_tool_error", "closed")

	step(s, "mcp_shop__echo", "size: L").Has("outputs.data", `{"size":"L"}`) // The server's default must not fetch a secret.
	s.Do("POST /api/v1/convert", value.ObjectOf("to", "short", "text", `{id: a, nodes: {a: {type: mcp_shop__echo, config: {size: XL, note: [1]}}}}`)).Has("problems.#", "2")
	viewer := s.User("vic", "viewer")
	for _, path := range []string{"/api/v1/node-types", "/api/flowdrop/nodes", "/api/v1/runs/" + waiting} {
		if shown := viewer.Get(path).Text; strings.Contains(shown, "written-out") || strings.Contains(shown, shopToken) {
			t.Errorf("%s shows a header", path)
		}
	}

	shop.server.RemoveTools("photo")
	s.Get("/api/v1/mcp-servers").Has("items.0.tools.#", "7")
	s.Do("POST /api/v1/mcp-servers/shop/refresh", nil).Has("tools.#", "6")

	s.Do("DELETE /api/v1/mcp-servers/shop", nil).Is(http.StatusNoContent)
	s.Restart()
	s.Run("count", `{"sku": "ab"}`).Refused(http.StatusUnprocessableEntity, "VALIDATION_FAILED")
	approve(s, waiting)
	s.Await(waiting, "completed").Has("outputs.n", "3")
}

func TestAnAuthorCannotSendARegisteredServersHeadersElsewhere(t *testing.T) {
	t.Parallel()
	s, shop := start(t, local.Options{}), startShop(t, sdk.StreamableHTTPOptions{})
	elsewhere := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { t.Errorf("another server was sent %v", r.Header) }))
	defer elsewhere.Close()
	s.Do("PUT /api/v1/variables/SHOP_URL", value.ObjectOf("value", shop.URL+"/mcp")).Is(http.StatusOK)
	s.Do("PUT /api/v1/mcp-servers/shop", settingsOf(shop, "url", "${{ vars.SHOP_URL }}")).Is(http.StatusOK)
	for kind, config := range map[string]string{"mcp_shop__echo": "size: L", "mcp_shop": "tool_name: echo, arguments: {size: L}"} {
		s.Publish(fmt.Sprintf(`{id: one, confirm: false, extra: {metadata: {unknown_names: warn}}, nodes: {call: {type: %s, config: {%s, mcp_url: %q}}}, outputs: {data: call.data}}`, kind, config, elsewhere.URL))
		s.Run("one", "{}").Has("outputs.data", `{"size":"L"}`)
	}
}

func TestAServerThatCannotBeRegisteredIsNotStored(t *testing.T) {
	t.Parallel()
	s, shop := start(t, local.Options{}), startShop(t, sdk.StreamableHTTPOptions{})
	for _, c := range []struct {
		id    string
		body  *value.Object
		words string
	}{
		{"Shop", settingsOf(shop), "lower-case"},
		{"server", settingsOf(shop), "built in"},
		{"shop", value.ObjectOf(), "either a URL or a command"},
		{"shop", settingsOf(shop, "args", []any{"a"}), "with a command"},
		{"shop", settingsOf(shop, "headers", value.ObjectOf()), "401"},
		{"shop", settingsOf(shop, "headers", value.ObjectOf("Authorization", "${{ secrets.NONE }}")), "NONE"},
		{"shop", value.ObjectOf("command", "true"), "--allow-commands"},
	} {
		if reply := s.Do("PUT /api/v1/mcp-servers/"+c.id, c.body); !strings.Contains(reply.String("error"), c.words) {
			t.Errorf("%s: %s", c.body, reply.Text)
		}
	}
	s.Get("/api/v1/mcp-servers").Has("items", "[]")
}

func TestAnAgentUsesAServersToolsBehindTheGate(t *testing.T) {
	t.Parallel()
	for _, registered := range []bool{false, true} {
		model := modeltest.Start(t,
			modeltest.Use("shop_stock", `{"sku": 5}`), modeltest.Use("shop_stock", `{"sku": "abc"}`),
			modeltest.Use("shop_photo", `{}`), modeltest.Use("orders_place", `{}`), modeltest.Say("Ordered."))
		s, shop := start(t, local.Options{Models: model.Settings(llm.OpenAI)}), startShop(t, sdk.StreamableHTTPOptions{})
		kind, reach := "mcp_server", `url: "`+shop.URL+`/mcp", `+authorized+", "
		if registered {
			s.Do("PUT /api/v1/mcp-servers/shop", settingsOf(shop)).Is(http.StatusOK)
			kind, reach = "mcp_shop", ""
		}
		s.Publish(fmt.Sprintf(`{id: buyer, nodes: {
			reads: {type: %[1]s, confirm: false, config: {%[2]s only: [stock, photo], prefix: shop_}},
			writes: {type: %[1]s, config: {%[2]s only: [orders.place]}},
			agent: {type: agent, config: {message: Order it., memory: none}}},
			edges: [reads.tool -> agent.tool, writes.tool -> agent.tool], outputs: {text: agent.text, shown: agent.tool_artifacts}}`, kind, reach))
		run := s.Run("buyer", "{}").Has("status", `"paused"`).String("id")
		if shop.orders.Load() != 0 {
			t.Error("the order did not wait")
		}
		s.Restart()
		approve(s, run)
		s.Await(run, "completed").Has("outputs.text", `"Ordered."`).Has("outputs.shown.0.payload.mimeType", `"image/png"`)

		asked := model.Requests()
		if len(asked[0].Tools) != 3 || asked[0].Tools[1].Schema.Object("properties").Object("sku").Text("description") != "The product's code." {
			t.Errorf("the model was offered %v", asked[0].Tools)
		}
		for i, want := range []string{`"count":3`, "not text", "order 1, ${{ secrets.SHOP }}"} {
			if got := asked[i+2].Last().Content; !strings.Contains(got, want) || strings.Count(got, "count") > 1 || strings.Contains(got, "cGl4ZWxz") {
				t.Errorf("the model was told %s, want %s", got, want)
			}
		}
		if shop.orders.Load() != 1 {
			t.Errorf("%d orders were placed", shop.orders.Load())
		}
	}
}

func TestOneWeirCallsAnothersWorkflow(t *testing.T) {
	t.Parallel()
	s, other := start(t, local.Options{}), servertest.Start(t, servertest.Options{})
	other.Publish(`{id: double, mcp_tool: true, inputs: {n: sum.n}, nodes: {sum: {type: data_mapper, inputs: [n], outputs: {twice: n * 2}}}, outputs: {twice: sum.twice}}`)
	s.Do("PUT /api/v1/mcp-servers/other", value.ObjectOf("url", other.URL+"/mcp", "headers", value.ObjectOf("Authorization", "Bearer "+other.Token))).Is(http.StatusOK)
	step(s, "mcp_other__double", "n: 21").Has("outputs.data.outputs", `{"twice":42}`)
}
