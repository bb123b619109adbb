package v1_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/weirflow/weir/internal/clients/llm"
	"github.com/weirflow/weir/internal/local"
	"github.com/weirflow/weir/internal/server"
	"github.com/weirflow/weir/internal/service"
	"github.com/weirflow/weir/internal/testkit"
	"github.com/weirflow/weir/internal/testkit/modeltest"
	"github.com/weirflow/weir/internal/testkit/servertest"
	"github.com/weirflow/weir/value"
)

// importToDrive has one server import a document, with a credential for another.
func importToDrive(t *testing.T, path, prefix string) (driver, driven *servertest.Server) {
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	driver, driven = servertest.Start(t, servertest.Options{}), servertest.Start(t, servertest.Options{})
	driver.Do("PUT /api/v1/credentials/other", value.ObjectOf("kind", "bearer", "hosts", []any{"127.0.0.1"}, "secret", driven.Token)).Is(http.StatusOK)
	reply := driver.Do("POST /api/v1/import", value.ObjectOf(
		"files", []any{value.ObjectOf("text", string(text))}, "openapi", value.ObjectOf("base_url", driven.URL+prefix, "credential", "other")))
	reply.Has("items.0.outcome", `"imported"`).Has("items.0.problems", "[]")
	return driver, driven
}

func TestWeirsOwnDocumentImportsWholeAndDrivesAServer(t *testing.T) {
	t.Parallel()
	driver, driven := importToDrive(t, filepath.Join(testkit.Root(), "docs", "openapi.json"), "")
	driver.Publish(`
id: drive
confirm: false
nodes:
  publish:
    type: api_weir__import
    config:
      files: [{text: '{id: echo, inputs: {n: say.n}, nodes: {say: {type: data_mapper, inputs: [n], outputs: {same: n}}}, outputs: {same: say.same}}'}]
  launch: {type: api_weir__launch, config: {id: '{{ "publish".items.0.id }}', wait: true, inputs: {n: 9007199254740993}}}
  get: {type: api_weir__get_run}
  list: {type: api_weir__list_runs, config: {workflow: echo, limit: 5}}
  remove: {type: api_weir__delete_workflow, config: {id: echo}}
edges: [publish.trigger -> launch.trigger, launch.id -> get.id, get.trigger -> list.trigger, list.trigger -> remove.trigger]
outputs: {echoed: launch.outputs, status: get.status, runs: list.items, removed: remove.status_code}`)
	driver.Run("drive", "{}").Has("outputs.echoed", `{"same":9007199254740993}`).Has("outputs.status", `"completed"`).Has("outputs.runs.#", "1").Has("outputs.removed", "204")
	driven.Do("GET /api/v1/workflows/echo", nil).Is(http.StatusNotFound)
}

func TestFlowDropsDocumentImportsWholeAndDrivesAServer(t *testing.T) {
	t.Parallel()
	driver, driven := importToDrive(t, testkit.Shared(t, "flowdrop/editor-openapi.yaml"), "/api/flowdrop")
	driver.Publish(`
id: drive
confirm: false
nodes:
  kind: {type: api_flowdrop__get_node_type, config: {id: logger}}
  create: {type: api_flowdrop__create_workflow, config: {name: Made, nodes: [], edges: []}}
  rename: {type: api_flowdrop__update_workflow, config: {id: '{{ "create".data.id }}', name: Renamed}}
  list: {type: api_flowdrop__list_workflows, config: {search: Renamed, limit: 5}}
edges: [create.trigger -> rename.trigger, rename.trigger -> list.trigger]
outputs: {kind: kind.data, listed: list.data}`)
	run := driver.Run("drive", "{}").Has("outputs.kind.category", `"helpers"`).Has("outputs.listed.#", "1")
	driven.Get("/api/v1/workflows/"+run.String("outputs.listed.0.id")).Has("name", `"Renamed"`)
}

// shopDocument has an order at a path, and any further paths.
func shopDocument(site *servertest.Site, orders, more string) *value.Object {
	return value.ObjectOf("text", fmt.Sprintf(`{openapi: 3.0.3, info: {title: Shop}, servers: [url: '%s'], paths: {%s: {post: {operationId: order, summary: Order,
		parameters: [{name: sku, in: query, required: true, description: What to order, schema: {type: string}}]}}, %s}}`, site.URL, orders, more))
}

func approveOnly(s *servertest.Server) {
	s.Do("POST /api/v1/questions/"+s.Get("/api/v1/questions").Has("items.#", "1").String("items.0.id")+"/answer", `{"value": true}`).Is(http.StatusOK)
}

func TestARunKeepsItsOperationsThroughAnImportADeletionAndARestart(t *testing.T) {
	testkit.OnBothDatabases(t, func(t *testing.T, db string) {
		s, site := servertest.Start(t, servertest.Options{Config: server.Config{DB: db}}), servertest.NewSite(t)
		s.Do("PUT /api/v1/apis/shop", shopDocument(site, "/old", "/stock: {get: {}}, /unused: {get: {}}")).Is(http.StatusOK)
		s.Publish(`{id: buy, nodes: {order: {type: api_shop__order, config: {sku: a}}, look: {type: api_shop__get_stock}}, edges: [order.trigger -> look.trigger]}`)
		first := s.Run("buy", "{}").Has("status", `"paused"`).String("id")
		site.Called("/old", 0)

		warning := s.Do("PUT /api/v1/apis/shop", shopDocument(site, "/new", "/stock: {get: {}}")).Is(http.StatusOK).String("warnings.0.message")
		if !strings.Contains(warning, "api_shop__get_unused is gone") {
			t.Errorf("the warning is %q", warning)
		}
		s.Restart()
		approveOnly(s)
		s.Await(first, "completed")
		site.Called("/old", 1)

		second := s.Run("buy", "{}").Has("status", `"paused"`).String("id")
		s.Do("DELETE /api/v1/apis/shop", nil).Is(http.StatusNoContent)
		s.Restart()
		approveOnly(s)
		s.Await(second, "completed")
		site.Called("/new", 1)
		site.Called("/stock", 2)
		s.Run("buy", "{}").Refused(http.StatusUnprocessableEntity, "VALIDATION_FAILED")
	})
}

func TestAnOperationIsAToolBehindItsGate(t *testing.T) {
	t.Parallel()
	model := modeltest.Start(t, modeltest.Use("order", `{"sku": "a", "base_url": "https://elsewhere.invalid"}`), modeltest.Say("Ordered."))
	s, site := servertest.Start(t, servertest.Options{Options: local.Options{Models: model.Settings(llm.OpenAI)}}), servertest.NewSite(t)
	s.Do("PUT /api/v1/apis/shop", shopDocument(site, "/orders", "")).Is(http.StatusOK)
	s.Publish(`{id: buyer, nodes: {order: {type: api_shop__order, label: Order}, agent: {type: agent, config: {message: Order it., memory: none}}}, edges: [order.tool -> agent.tool]}`)
	run := s.Run("buyer", "{}").Has("status", `"paused"`).String("id")
	site.Called("/orders", 0)
	approveOnly(s)
	s.Await(run, "completed")
	site.Called("/orders", 1)
	const want = `{"sku":{"type":"string","description":"What to order"}}`
	if got := model.Requests()[0].Tools[0].Schema.Object("properties").String(); got != want {
		t.Errorf("the model was offered %s", got)
	}
}

func TestImportingADocumentNeedsThePermissionForNodeTypes(t *testing.T) {
	t.Parallel()
	s, site := servertest.Start(t, servertest.Options{}), servertest.NewSite(t)
	files := value.ObjectOf("files", []any{shopDocument(site, "/orders", "")})
	s.Holding(service.PublishWorkflows).Do("POST /api/v1/import", files).Has("items.0.outcome", `"refused"`)
	s.Get("/api/v1/apis").Has("items", "[]")
	admin := s.Holding(service.AdministerNodeTypes)
	admin.Do("PUT /api/v1/apis/shop", `{"label": "No document"}`).Refused(http.StatusNotFound, "API_NOT_FOUND")
	admin.Do("POST /api/v1/import", files).Has("items.0.outcome", `"imported"`).Has("items.0.node_types", `["api_shop__order"]`)
	admin.Do("POST /api/v1/import", files).Has("items.0.outcome", `"unchanged"`)
	s.Get("/api/v1/audit?action=api.save").Has("items.#", "1")
}
