package openapi_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/weirflow/weir/internal/nodes/openapi"
	"github.com/weirflow/weir/internal/testkit/servertest"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

func ids(operations []openapi.Operation) string {
	var all []string
	for _, o := range operations {
		all = append(all, o.ID)
	}
	return strings.Join(all, " ")
}

func TestOtherVersionsAreRefusedByName(t *testing.T) {
	for text, want := range map[string]string{
		"swagger: '2.0'":           "Swagger 2",
		"swagger: 2.0":             "Swagger 2",
		"openapi: 3.2.0":           "OpenAPI 3.2.0, and Weir reads 3.0 and 3.1",
		"openapi: 3.10.0":          "OpenAPI 3.10.0",
		"nodes: {}":                "no OpenAPI document",
		"openapi: 3.0\npaths: [a]": "not valid OpenAPI",
	} {
		_, err := openapi.Read("", object(t, text))
		says(t, err, want)
	}
}

func TestAnOperationThatCannotBeImportedCostsNoOther(t *testing.T) {
	site, file := servertest.NewSite(t), filepath.Join(t.TempDir(), "order.yaml")
	must(t, os.WriteFile(file, []byte("type: object"), 0o600))
	body := func(schema string) string {
		return "{post: {requestBody: {content: {application/json: {schema: " + schema + "}}}}}"
	}
	cases := [][3]string{
		{"/remote", body("{$ref: '" + site.URL + "/order.yaml'}"), "references to other documents are not followed"},
		{"/file", body("{properties: {a: {items: {$ref: '" + file + "'}}}}"), "references to other documents are not followed"},
		{"/indirect", body("{$ref: '#/components/schemas/Outside'}"), `refers to "order.yaml#/Order"`},
		{"/item", "{$ref: paths.yaml}", `refers to "paths.yaml"`},
		{"/dangling", "{get: {parameters: [$ref: '#/components/parameters/Gone']}}", "which the document does not have"},
		{"/circle", body("{$ref: '#/components/schemas/Itself'}"), "leads only to itself"},
		{"/component", body("{$ref: '#/components/schemas/Wrong'}"), `the component "Wrong" is not valid OpenAPI`},
		{"/inline", body("{required: yes please}"), "it is not valid OpenAPI"},
		{"/kind", body("{$ref: '#/components/parameters/Page'}"), "where one of the schemas belongs"},
		{"/orders/{id}", "{get: {}}", "its path has {id}, and no parameter describes that"},
		{"/old", "{post: {parameters: [{name: order, in: body}]}}", "needs a name and a place"},
		{"/style", "{get: {parameters: [{name: a, in: header, style: form}]}}", "which a header cannot have"},
		{"/header", "{get: {parameters: [{name: a b, in: header}]}}", "cannot be the name of a header"},
		{"/search", "{get: {requestBody: {required: true, content: {application/json: {}}}}}", "sends none with GET"},
		{"/mixed", "{post: {requestBody: {content: {multipart/mixed: {}}}}}", "multipart/form-data"},
		{"/both", "{get: {parameters: [{name: a, in: query, schema: {}, content: {application/json: {}}}]}}", "both a schema and content"},
		{"/trace", "{trace: {}}", "TRACE"},
		{"/a?b=c", "{get: {}}", `no "?"`},
	}
	text := heading + `
components:
  parameters: {Page: {name: page, in: query}}
  schemas:
    Outside: {$ref: 'order.yaml#/Order'}
    Itself: {$ref: '#/components/schemas/Itself'}
    Wrong: {properties: {a: {required: true}}}
paths:
  x-note: Not a path
  /fine:
    get:
      parameters: [{name: a, in: query, examples: {one: {$ref: example.json}}}]
      responses: {200: {content: {application/json: {schema: {$ref: '#/components/schemas/Outside'}}}}}
`
	var paths strings.Builder
	for _, c := range cases {
		fmt.Fprintf(&paths, "  %q: %s\n", c[0], c[1])
	}
	d, reasons := read(t, text+paths.String()), map[string]string{}
	for _, skipped := range d.Skipped {
		reasons[skipped.Path] = skipped.Reason
	}
	for _, c := range cases {
		says(t, c[0]+": "+reasons[c[0]], c[2])
	}
	is(t, ids(d.Operations), "get_fine")
	site.Called("/order.yaml", 0)
}

func TestIDsDoNotDependOnTheDocumentsOrder(t *testing.T) {
	a, b := "  /a: {get: {operationId: list-all}}\n", "  /b: {get: {operationId: listAll}}\n"
	rest := "  /c: {get: {operationId: listMCPServers}, put: {operationId: listAPIs}, post: {operationId: 注文}}\n"
	first, second := read(t, heading+"paths:\n"+a+b+rest), read(t, heading+"paths:\n"+b+a+rest)
	if one, other := first.Operations[0].ID, first.Operations[1].ID; one == other || one != second.Operations[1].ID {
		t.Errorf("%s, and then %s", ids(first.Operations), ids(second.Operations))
	}
	is(t, first.ID+" "+ids(first.Operations[2:]), "shop list_mcp_servers post_c list_apis")
}

func TestAnAPIsIDComesFromItsTitleOrElseItsFile(t *testing.T) {
	for title, want := range map[string]string{"Caf\u00e9 API": "cafe", "Cafe\u0301 API": "cafe", "GitHub™ v3": "github_v3", "Магазин API": "my_shop", "": "my_shop"} {
		d, err := openapi.Read("specs/My shop.yaml", object(t, "{openapi: 3.0.0, info: {title: '"+title+"'}}"))
		must(t, err)
		is(t, d.ID, want)
	}
}

func TestNamesThatClashOrAreReservedGetTheirPlace(t *testing.T) {
	p := only(t, `
paths:
  /orders/{id}:
    parameters: [{name: id, in: path}, {name: page, in: query, schema: {type: string}}]
    put:
      parameters:
        - {name: id, in: header}
        - {name: id, in: query}
        - {name: page, in: query, schema: {type: integer}}
        - {name: 'filter[a.b]', in: query}
        - {name: timeout, in: query}
        - {name: Authorization, in: header}
      requestBody:
        content:
          application/json:
            schema: {properties: {id: {}, body_id: {}, trigger: {}, __state__: {}, credential: {}, example: {}, made: {readOnly: true}}}
      responses:
        200: {content: {application/json: {schema: {properties: {id: {}, error: {}, result: {}, text: {}}}}}}
`)
	is(t, ports(p.Parameters()), "credential id query_id page filter_a_b_ query_timeout header_id body_body_id body_id body_trigger body___state__ body_credential example extra_body base_url timeout")
	is(t, ports(p.Outputs()), "id json_error json_result json_text json text file status_code headers")
	s := &service{text: `{"id": 9007199254740993, "error": "none"}`}
	result := s.call(t, p, "{id: 1, query_id: 2, page: 3, filter_a_b_: 4, header_id: 5, body_body_id: 6, body_id: 7, body_trigger: 8}")
	is(t, s.got.RequestURI+" "+s.got.Header.Get("id")+" "+s.body, `/v1/orders/1?id=2&page=3&filter%5Ba.b%5D=4 5 {"id":6,"body_id":7,"trigger":8}`)
	is(t, value.JSON([]any{result.Outputs.Get("id"), result.Outputs.Get("json_error")}), `[9007199254740993,"none"]`)
}

func TestAPortHasItsSchemasType(t *testing.T) {
	const components = `
components:
  schemas:
    Count: {type: integer, minimum: 1, description: How many}
    Tree: {type: object, required: [name], properties: {name: {type: string}, children: {type: array, items: {$ref: '#/components/schemas/Tree'}}}}
`
	for given, want := range map[string]string{
		"{$ref: '#/components/schemas/Count', description: Mine}":         `{type: integer, description: Mine, minimum: 1}`,
		"{anyOf: [{$ref: '#/components/schemas/Count'}, {type: 'null'}]}": `{type: integer, description: How many, minimum: 1}`,
		"{type: [string, 'null'], enum: [a, b, null], format: hidden}":    `{type: string, enum: [a, b]}`,
		"{oneOf: [{type: string}, {type: integer}]}":                      `{type: [string, integer]}`,
		"{oneOf: [{type: string}, {}]}":                                   `{}`,
		"true":                                                            `{}`,
		"{type: integer, enum: [9007199254740993, 2]}":                    `{type: integer, enum: [9007199254740993, 2]}`,
		"{type: string, enum: [1, 2]}":                                    `{type: string}`,
		"{type: string, const: v2}":                                       `{type: string, enum: [v2], default: v2}`,
		"{type: string, default: '${{ secrets.KEY }}'}":                   `{type: string, description: 'The service''s default is "${{ secrets.KEY }}".'}`,
		"{type: integer, default: '5'}":                                   `{type: integer, description: 'The service''s default is "5".'}`,
		"{$ref: '#/components/schemas/Tree'}": `{type: object, required: [name], properties: {
			name: {type: string}, children: {type: array, items: {type: object}}}}`,
	} {
		p := only(t, "paths: {/a: {get: {parameters: [{name: a, in: query, required: true, schema: "+given+"}]}}}"+components)
		got := p.Parameters().Object("properties").Object("a").Clone()
		for _, common := range []string{"title", "configurable", "connectable", "required"} {
			got.Delete(common)
		}
		wanted := object(t, strings.ReplaceAll(want, "\n\t\t\t", ""))
		if wanted.Delete("required"); !value.Equal(got, wanted) {
			t.Errorf("%s gave %s", given, got)
		}
	}
}

func TestSchemasThatAllHoldEachOtherStaySmall(t *testing.T) {
	var members, schemas strings.Builder
	for i := range 40 {
		fmt.Fprintf(&members, "m%d: {$ref: '#/components/schemas/S%[1]d'}, ", i)
	}
	for i := range 40 {
		fmt.Fprintf(&schemas, "    S%d: {properties: {%s}}\n", i, members.String())
	}
	p := only(t, "paths: {/a: {post: {requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/S0'}}}}}}}\ncomponents:\n  schemas:\n"+schemas.String())
	if size := len(p.Parameters().String()); size > 20_000 {
		t.Errorf("its parameters take %d bytes", size)
	}
}

func TestOnlyMethodsThatChangeSomethingHaveSideEffects(t *testing.T) {
	for method, want := range map[string]string{"get": "false true", "head": "false true", "put": "true true", "delete": "true true", "post": "true false", "patch": "true false"} {
		p := only(t, "paths: {/a: {"+method+": {}}}")
		is(t, fmt.Sprint(p.Has(node.HasSideEffects), p.SafeToRepeat(nil)), want)
		if p.Has(node.HasTestOverride) != p.Has(node.HasSideEffects) || !p.Description().Tool {
			t.Errorf("%s has %v", method, p.Capabilities())
		}
	}
}

func TestServers(t *testing.T) {
	for servers, want := range map[string]string{
		"[{url: /v1}, {url: 'https://{region}.example.com:{port}', variables: {region: {default: eu}, port: {default: 8443}}}]": "https://eu.example.com:8443",
		"[{url: 'https://example.com/${{ secrets.KEY }}'}]":                                                                     "",
		"[{url: 'https://example.com/{a}', variables: {a: {default: '${{ secrets.KEY }}'}}}]":                                   "",
	} {
		is(t, read(t, heading+"paths: {/a: {get: {}}}\nservers: "+servers).Operations[0].Server, want)
	}
	is(t, read(t, heading+"servers: [url: 'https://example.com']\npaths: {/a: {get: {servers: [url: 'https://up.example.com']}}}").Operations[0].Server, "https://up.example.com")
}

func TestChoosingOperations(t *testing.T) {
	d := read(t, heading+"paths: {/a: {get: {operationId: listOrders}, post: {}, trace: {}}}")
	chosen, err := d.Take(openapi.Choice{Operations: []string{"listOrders"}, BaseURL: new(" https://example.com "), Credential: new("shop")}, nil)
	must(t, err)
	again, err := d.Take(openapi.Choice{}, chosen)
	must(t, err)
	is(t, ids(again.Operations)+" "+again.BaseURL+" "+again.Credential, "list_orders https://example.com shop")
	all, err := d.Take(openapi.Choice{All: true, Credential: new("")}, again)
	must(t, err)
	is(t, ids(all.Operations)+all.Credential, "list_orders post_a")

	for want, choice := range map[string]openapi.Choice{
		`Did you mean "list_orders"?`: {Operations: []string{"list_order"}},
		"TRACE /a cannot be imported": {Operations: []string{"trace_a"}},
		"at least one":                {Operations: []string{}},
		"whole address":               {BaseURL: new("example.com")},
		"An API's id":                 {ID: "a__b"},
	} {
		_, err := d.Take(choice, nil)
		says(t, err, want)
	}
	d.Operations = make([]openapi.Operation, openapi.MostOperations+1)
	_, err = d.Take(openapi.Choice{}, nil)
	says(t, err, "may have 1000")
}
