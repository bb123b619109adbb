package flowdrop_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/weirflow/weir/internal/service"
	"github.com/weirflow/weir/internal/testkit"
	"github.com/weirflow/weir/value"
)

const greeting = "id: greet\ninputs: {words: {to: show.text, required: true}}\nnodes: {show: {type: text_output}}\noutputs: {length: show.length}"

func TestTheCatalogue(t *testing.T) {
	t.Parallel()
	testkit.Covers(t, "SCH-26", "SCH-41", "MEM-4", "MEM-5", "MEM-16")
	s := serve(t, greeting)
	entry := s.Get(fd+"/nodes/delay").Has("data.id", `"delay"`).Has("data.configSchema.properties.unit.default", `"seconds"`).At("data")
	s.Get(fd+"/nodes/delay/metadata").Has("data", value.JSON(entry))
	s.Get(fd+"/nodes?search=LENGTH+of+time").Has("data", value.JSON([]any{entry}))
	if !strings.Contains(s.Get(fd+"/nodes").Text, value.JSON(entry)) {
		t.Error("the whole list lacks an entry")
	}
	for _, path := range []string{"/nodes/timing", "/nodes?category=timing"} {
		lists(t, s.Get(fd+path).At("data"), "id", "delay rate_limit schedule")
	}
	s.Do("GET "+fd+"/nodes/none", nil).Refused(http.StatusNotFound, "NODE_TYPE_NOT_FOUND")
	s.Get(fd+"/nodes/flowdrop_workflow_greet").Has("data.inputs.0.id", `"words"`).Has("data.outputs.0.id", `"length"`)
	for port, lane := range map[string]string{
		"message_assemble outputs messages": "messages", "conversation_buffer outputs messages": "messages", "memory_read outputs value": "mixed",
		"conversation_normalize inputs messages": "messages", "conversation_normalize outputs messages": "messages",
		"message_from_text outputs messages": "messages", "message_from_text outputs message": "json",
	} {
		at := strings.Fields(port)
		ports := s.Get(fd + "/nodes/" + at[0]).At("data." + at[1]).([]any)
		lists(t, slices.DeleteFunc(ports, func(p any) bool { return p.(*value.Object).Text("id") != at[2] }), "dataType", lane)
	}
	s.Get(fd+"/port-config").Has("data", value.JSON(s.Get("/api/v1/port-config").Body))
}

func TestCategoriesHaveFiveKeysAndDisabledOnesAreAbsent(t *testing.T) {
	t.Parallel()
	testkit.Covers(t, "META-1")
	s := serve(t)
	s.Do("POST /api/v1/catalog/categories", `{"id": "crm", "label": "Customers", "weight": -1, "enabled": true}`).Is(http.StatusCreated)
	s.Do("POST /api/v1/catalog/categories", `{"id": "old", "label": "Old", "weight": -2, "enabled": false}`).Is(http.StatusCreated)
	s.Do("PUT /api/v1/catalog/categories/inputs", `{"id": "inputs", "label": "Inputs", "enabled": false}`).Is(http.StatusOK)
	reply := s.Get(fd+"/categories").Has("success", "true").Has("data.1.name", `"outputs"`)
	hasKeys(t, reply.Body, "success data")
	like(t, reply.At("data.0"), `{"name":"crm","label":"Customers","icon":"","color":"","description":""}`)
	s.Do("PUT /api/v1/catalog/categories/crm", `{"id": "crm", "label": "Customers", "icon": "mdi:account", "color": "teal", "description": "People", "weight": -1, "enabled": true}`).Is(http.StatusOK)
	s.Get(fd+"/categories").Has("data.0", `{"name":"crm","label":"Customers","icon":"mdi:account","color":"teal","description":"People"}`)
	if strings.Contains(reply.Text, `"old"`) || strings.Contains(reply.Text, `"inputs"`) {
		t.Errorf("a disabled category is in %s", reply.Text)
	}
}

func TestASchemaIsABareDocument(t *testing.T) {
	t.Parallel()
	testkit.Covers(t, "META-4", "META-5")
	s := serve(t, greeting, "id: closed\nnodes: {show: {type: text_output}}")
	like(t, s.Get(fd+"/workflows/closed/schema").Body, `{"schema_version":"0.0.0","parameter_schema":null,"output_schema":null}`)
	schema := s.Get(fd+"/workflows/greet/schema").Has("parameter_schema.required", `["words"]`).Has("output_schema.properties.length.type", `"integer"`)
	hasKeys(t, schema.Body, "schema_version parameter_schema output_schema")
	s.Do("POST /api/v1/workflows", `{"document": {"id": "draft", "name": "Draft"}}`).Is(http.StatusCreated)
	for _, id := range []string{"none", "draft"} {
		missing := s.With("If-None-Match", `"0.0.0"`).Do("GET "+fd+"/workflows/"+id+"/schema", nil).Is(http.StatusNotFound)
		like(t, missing.Body, `{"error":"Workflow not found.","error_code":"WORKFLOW_NOT_FOUND"}`)
	}
}

func TestEachVariantOfASchemaHasItsOwnTagAndCaching(t *testing.T) {
	t.Parallel()
	testkit.Covers(t, "META-6", "META-7", "META-8", "MAN-5", "MAN-6")
	s := serve(t, greeting)
	const path = fd + "/workflows/greet/schema"
	version := s.Get(path).Has("output_schema.properties.length.description", "null").String("schema_version")
	s.Get(path+"?annotated=1").Has("output_schema.properties.length.description", `"Its length in characters."`)
	s.Get(path).Has("output_schema.properties.length.description", "null") // Annotating changed nothing that is kept.
	plain, annotated := `"`+version+`"`, `"`+version+`+annotated"`
	for _, c := range []struct{ query, tag, other, caching string }{
		{"", plain, annotated, "public, max-age=60"},
		{"?annotated=0", plain, annotated, "public, max-age=60"},
		{"?annotated=1", annotated, plain, "no-cache"},
	} {
		for held, status := range map[string]int{c.tag: 304, "": 200, c.other: 200, "*": 200, "W/" + c.tag: 200, c.tag + ", " + c.other: 200, strings.Trim(c.tag, `"`): 200} {
			header := s.With("If-None-Match", held).Do("GET "+path+c.query, nil).Is(status).Header
			if header.Get("ETag") != c.tag || header.Get("Cache-Control") != c.caching || header.Get("Vary") != "Authorization, Cookie" {
				t.Errorf("%q with %s: %v", c.query, held, header)
			}
		}
	}
	s.Publish(strings.Replace(greeting, "{length:", "{size:", 1))
	s.With("If-None-Match", plain).Get(path).Has("output_schema.properties.size.type", `"integer"`)
}

func TestTheMetadataDoorsAreReadOnlyAndHavePermissionsOfTheirOwn(t *testing.T) {
	t.Parallel()
	testkit.Covers(t, "META-9")
	s := serve(t, greeting)
	for path, permission := range map[string]service.Permission{
		fd + "/categories": "view flowdrop_node_category", fd + "/workflows/greet/schema": "access workflow schemas",
	} {
		var others []service.Permission
		for _, p := range s.Service.Held(service.System) {
			if p != permission && p != "administer flowdrop" {
				others = append(others, p)
			}
		}
		s.Holding(others...).Do("GET "+path, nil).Refused(http.StatusForbidden, "FORBIDDEN")
		s.Holding(permission).Get(path)
		s.As("").Do("GET "+path, nil).Is(http.StatusUnauthorized)
		s.Holding("administer flowdrop").Get(path)
		for _, method := range []string{"POST", "PUT", "PATCH", "DELETE"} {
			s.Do(method+" "+path, "{}").Refused(http.StatusMethodNotAllowed, "METHOD_NOT_ALLOWED")
		}
	}
}
