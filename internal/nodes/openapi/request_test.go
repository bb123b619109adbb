package openapi_test

import (
	"fmt"
	"testing"

	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/node/nodetest"
	"github.com/weirflow/weir/value"
)

func TestStyles(t *testing.T) {
	values := []string{"'a b,c'", "[x, 'y,z']", "{k: 1, l: m=n}"}
	for parameter, want := range map[string][3]string{
		"in: path":                               {"/a%20b%2Cc", "/x,y%2Cz", "/k,1,l,m%3Dn"},
		"in: path, explode: true":                {"/a%20b%2Cc", "/x,y%2Cz", "/k=1,l=m%3Dn"},
		"in: path, style: label":                 {"/.a%20b%2Cc", "/.x,y%2Cz", "/.k,1,l,m%3Dn"},
		"in: path, style: label, explode: true":  {"/.a%20b%2Cc", "/.x.y%2Cz", "/.k=1.l=m%3Dn"},
		"in: path, style: matrix":                {"/;p=a%20b%2Cc", "/;p=x,y%2Cz", "/;p=k,1,l,m%3Dn"},
		"in: path, style: matrix, explode: true": {"/;p=a%20b%2Cc", "/;p=x;p=y%2Cz", "/;k=1;l=m%3Dn"},
		"in: query":                              {"/?p=a%20b%2Cc", "/?p=x&p=y%2Cz", "/?k=1&l=m%3Dn"},
		"in: query, explode: false":              {"/?p=a%20b%2Cc", "/?p=x,y%2Cz", "/?p=k,1,l,m%3Dn"},
		"in: query, style: spaceDelimited":       {"/?p=a%20b%2Cc", "/?p=x%20y%2Cz", "/?p=k%201%20l%20m%3Dn"},
		"in: query, style: pipeDelimited":        {"/?p=a%20b%2Cc", "/?p=x%7Cy%2Cz", "/?p=k%7C1%7Cl%7Cm%3Dn"},
		"in: query, style: deepObject":           {"/?p=a%20b%2Cc", "/?p%5B0%5D=x&p%5B1%5D=y%2Cz", "/?p%5Bk%5D=1&p%5Bl%5D=m%3Dn"},
		"in: header":                             {"/a b,c", "/x,y,z", "/k,1,l,m=n"},
		"in: cookie, explode: false":             {"/p=a%20b%2Cc", "/p=x,y%2Cz", "/p=k,1,l,m%3Dn"},

		"in: query, content: {application/json: {}}": {"/?p=%22a%20b%2Cc%22", "/?p=%5B%22x%22%2C%22y%2Cz%22%5D", "/?p=%7B%22k%22%3A1%2C%22l%22%3A%22m%3Dn%22%7D"},
	} {
		path := "/"
		if parameter[:8] == "in: path" {
			path = "/{p}"
		}
		p := only(t, fmt.Sprintf("paths: {%q: {get: {parameters: [{name: p, %s}]}}}", path, parameter))
		for i, v := range values {
			s := &service{}
			if result := s.call(t, p, "p: "+v); result.Err != nil {
				t.Fatalf("%s: %v", parameter, result.Err)
			}
			is(t, parameter+" "+s.got.RequestURI+s.got.Header.Get("p")+s.got.Header.Get("Cookie"), parameter+" /v1"+want[i])
		}
	}
}

func TestAValueCannotLeaveItsPlace(t *testing.T) {
	p := only(t, `paths: {'/día uno/{id}/notes': {get: {parameters: [{name: id, in: path}, {name: q, in: query, allowReserved: true}, {name: h, in: header}]}}}`)
	s := &service{}
	s.call(t, p, `{id: '../a/b?c#d:delete%2F{q}', q: 'x&admin=1#'}`)
	is(t, s.got.RequestURI, "/v1/d%C3%ADa%20uno/..%2Fa%2Fb%3Fc%23d%3Adelete%252F%7Bq%7D/notes?q=x%26admin%3D1%23")
	for inputs, want := range map[string]string{
		"id: ..": "another address", "id: .": "another address", "id: ''": "is empty", "id: []": "is empty", "q: x": `required parameter "id"`,
		`{id: 1, h: "a\r\nX-Admin: 1"}`: "line break",
	} {
		s := &service{}
		if says(t, s.call(t, p, inputs).Err, want); s.got != nil {
			t.Errorf("%s was sent", inputs)
		}
	}
}

func TestANullLeavesNoGapInThePath(t *testing.T) {
	s := &service{}
	p := only(t, "paths: {'/orders/{id}': {delete: {parameters: [{name: id, in: path, schema: {default: latest}}]}}}")
	if says(t, s.call(t, p, "id: null").Err, `required parameter "id"`); s.got != nil {
		t.Errorf("%s was called", s.got.URL)
	}
}

func TestBodies(t *testing.T) {
	const order = "{schema: {properties: {sku: {type: string}, tags: {type: array}, to: {type: object}}}"
	for _, c := range []struct{ body, inputs, want string }{
		{"content: {application/json: " + order + "}, application/xml: {}}", `{to: {z: 1, a: 2}, sku: 'a"b'}`, `application/json {"sku":"a\"b","to":{"z":1,"a":2}}`},
		{"content: {application/merge-patch+json: " + order + "}}", "tags: []", `application/merge-patch+json {"tags":[]}`},
		{"content: {'*/*': " + order + "}}", "sku: a", `application/json {"sku":"a"}`},
		{"content: {application/json: " + order + "}}", "{}", " "},
		{"required: true, content: {application/json: " + order + "}}", "{}", "application/json {}"},
		{"content: {application/json: {schema: {type: array}}}", "body: [1]", "application/json [1]"},
		{"content: {application/json: {schema: {type: string}}}", "body: '12'", `application/json "12"`},
		{"content: {application/json: {schema: {oneOf: [properties: {a: {}}, properties: {b: {}}]}}}", "body: {b: null}", `application/json {"b":null}`},
		{"content: {application/json: {schema: {properties: {a: {}, b: {}}, anyOf: [required: [a], required: [b]]}}}", "b: 1", `application/json {"b":1}`},
		{"content: {application/xml: {}}", "body: <a/>", "application/xml <a/>"},
		{"content: {application/x-www-form-urlencoded: " + order + "}}", "{sku: a&b, tags: [x, y], to: {n: 1}}", "application/x-www-form-urlencoded sku=a%26b&tags=x&tags=y&to=%7B%22n%22%3A1%7D"},
		{"content: {application/x-www-form-urlencoded: " + order + ", encoding: {to: {style: deepObject}}}}", "to: {n: 1}", "application/x-www-form-urlencoded to%5Bn%5D=1"},
	} {
		s := &service{}
		if result := s.call(t, only(t, "paths: {/a: {post: {requestBody: {"+c.body+"}}}}"), c.inputs); result.Err != nil {
			t.Fatalf("%s: %v", c.body, result.Err)
		}
		is(t, s.got.Header.Get("Content-Type")+" "+s.body, c.want)
	}
}

const createOrder = `
paths:
  /orders:
    post:
      requestBody: {required: true, content: {application/json: {schema: {required: [sku], properties: {sku: {type: string}, note: {type: string}}}}}}
      responses: {201: {content: {application/json: {schema: {properties: {id: {type: integer}}}}}}}
`

func TestExtraMembersMayBeNull(t *testing.T) {
	s := &service{}
	nodetest.Run(t, only(t, createOrder), nodetest.Call{AllowHosts: []string{"127.0.0.1"}, Settings: map[string]any{
		"base_url": s.start(t), "sku": "a", "extra_body": value.ObjectOf("note", nil, "sku", "other"),
	}})
	is(t, s.body, `{"sku":"a","note":null}`)
}

func TestAWrongTypeIsNotSent(t *testing.T) {
	s := &service{}
	if says(t, s.call(t, only(t, createOrder), "sku: [a]").Err, `"sku" must be text`); s.got != nil {
		t.Error("it was sent")
	}
}

func TestAFailureHasTheServicesOwnWords(t *testing.T) {
	s := &service{status: 401, text: `{"error": {"message": "Who are you?"}}`}
	failure := s.call(t, only(t, createOrder), "sku: a").Err
	says(t, failure.Code+" "+failure.Message, "http_error POST")
	says(t, failure, "answered 401 Unauthorized. It said: Who are you? The node has no credential.")
}

func TestResponsesThatAreNotJSON(t *testing.T) {
	gives := func(mediaType string) *value.Object {
		s := &service{mediaType: mediaType, text: "a,b"}
		outputs := s.call(t, only(t, "paths: {/a: {get: {responses: {200: {content: {"+mediaType+": {}}}}}}}"), "{}").Outputs
		is(t, s.got.Header.Get("Accept"), mediaType)
		return outputs
	}
	is(t, gives("text/csv").Text("text"), "a,b")
	file, _ := node.FileOf(gives("application/pdf").Get("file"))
	is(t, fmt.Sprint(file.MediaType, " ", file.Size), "application/pdf 3")
}

func TestAStandInSendsNothing(t *testing.T) {
	s := &service{}
	result := nodetest.Run(t, only(t, createOrder), nodetest.Call{StandIn: true, AllowHosts: []string{"127.0.0.1"}, Settings: map[string]any{"base_url": s.start(t), "sku": "a"}})
	if says(t, result.Outputs.Text(node.OutputTestNote), "It would have been POST"); s.got != nil || result.Outputs.Get("id") != int64(0) {
		t.Errorf("sent %v, and gave %v", s.got, result.Outputs)
	}
}
