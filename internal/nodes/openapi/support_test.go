package openapi_test

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/weirflow/weir/internal/document"
	"github.com/weirflow/weir/internal/nodes/openapi"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/node/nodetest"
	"github.com/weirflow/weir/value"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func object(t testing.TB, text string) *value.Object {
	t.Helper()
	parsed, err := document.Parse([]byte(text))
	must(t, err)
	return parsed.Value.(*value.Object)
}

func read(t testing.TB, text string) *openapi.Document {
	t.Helper()
	d, err := openapi.Read("", object(t, text))
	must(t, err)
	return d
}

const heading = "openapi: 3.1.0\ninfo: {title: Shop API, version: 1.0}\n"

// only gives the processor of a document's one operation, after a trip through the stored form.
func only(t testing.TB, paths string) *node.Processor {
	t.Helper()
	d := read(t, heading+paths)
	if len(d.Operations) != 1 {
		t.Fatalf("%d operations, and skipped: %v", len(d.Operations), d.Skipped)
	}
	api, err := d.Take(openapi.Choice{}, nil)
	must(t, err)
	stored, err := value.Marshal(api)
	must(t, err)
	api = &openapi.API{}
	must(t, value.Unmarshal(stored, api))
	return api.Processors()[0]
}

// service answers every request alike, and keeps the last.
type service struct {
	status          int
	mediaType, text string
	got             *http.Request
	body            string
}

func (s *service) start(t *testing.T) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		body, _ := io.ReadAll(req.Body)
		s.got, s.body = req, string(body)
		w.Header().Set("Content-Type", cmp.Or(s.mediaType, "application/json"))
		w.WriteHeader(cmp.Or(s.status, http.StatusOK))
		fmt.Fprint(w, cmp.Or(s.text, "{}"))
	}))
	t.Cleanup(server.Close)
	return server.URL
}

// call runs a node against the service, with inputs in YAML.
func (s *service) call(t *testing.T, p *node.Processor, inputs string) nodetest.Result {
	t.Helper()
	given := maps.Collect(object(t, inputs).All())
	return nodetest.Run(t, p, nodetest.Call{Settings: map[string]any{"base_url": s.start(t) + "/v1/"}, Inputs: given, AllowHosts: []string{"127.0.0.1"}})
}

func ports(schema *value.Object) string { return strings.Join(schema.Object("properties").Keys(), " ") }

func is(t testing.TB, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("\n got %s\nwant %s", got, want)
	}
}

func says(t testing.TB, got any, want string) {
	t.Helper()
	if !strings.Contains(fmt.Sprint(got), want) {
		t.Errorf("\n got %v\nwant it to hold %s", got, want)
	}
}
