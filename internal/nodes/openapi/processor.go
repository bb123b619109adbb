package openapi

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/weirflow/weir/internal/nodes/foreign"
	"github.com/weirflow/weir/internal/nodes/web"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

// The settings that every operation's node has. None is a port, so no model or request can choose them.
const (
	settingCredential = "credential"
	settingBaseURL    = "base_url"
	settingTimeout    = "timeout"
)

var (
	settingNames = []string{settingCredential, settingBaseURL, settingTimeout}
	outputNames  = []string{"json", "text", "file", "status_code", "headers", "artifacts"}
)

const processorPrefix = "openapi:"

// Source returns the ids of the API and the operation that a processor was made for, if any.
func Source(processorID string) (api, operation string, ok bool) {
	rest, ok := strings.CutPrefix(processorID, processorPrefix)
	api, operation, _ = strings.Cut(rest, ":")
	return api, operation, ok
}

// Processors makes a node type of each operation.
func (a *API) Processors() []*node.Processor {
	all := make([]*node.Processor, len(a.Operations))
	for i := range a.Operations {
		o := &a.Operations[i]
		c := caller{Operation: o, api: a}
		all[i] = c.processor(processorPrefix+a.ID+":"+o.ID, node.Description{TypeID: a.TypeID(o), Category: "apis", Icon: "mdi:api"})
	}
	return all
}

// caller is an operation as a node.
type caller struct {
	*Operation
	api *API
	habits
}

func (c caller) processor(id string, description node.Description) *node.Processor {
	description.Label = c.api.Label + ": " + brief(cmp.Or(strings.TrimSuffix(c.Summary, "."), strings.ReplaceAll(c.ID, "_", " ")), 60)
	lead := sentence(cmp.Or(c.Summary, fmt.Sprintf("Calls %s %s", c.Method, c.Path)))
	description.Summary = cmp.Or(description.Summary, strings.TrimSpace(lead+" "+c.Description))
	description.Visuals, description.Tool = []string{"default", "tool"}, true
	contracts := []node.Contract{node.Waits, node.ResolvesFlowTags}
	if c.Changes() {
		description.Confirmation = "ask"
		contracts = append(contracts, node.HasSideEffects, node.StandInUntyped(c.pretend).OnRequest())
		if web.Idempotent(c.Method) {
			contracts = append(contracts, node.Idempotent)
		}
	}
	return node.NewUntyped(id, c.parameters(), c.outputs(), c.call, append(contracts, description)...)
}

func sentence(text string) string {
	if strings.TrimRight(text, ".!?…") == text {
		return text + "."
	}
	return text
}

func (c caller) parameters() *value.Object {
	properties := &value.Object{}
	setting := func(name string, preset any, keywords ...any) {
		schema := value.ObjectOf(append(keywords, "configurable", true, "connectable", false)...)
		if preset != "" {
			schema.Set("default", preset)
		}
		properties.Set(name, schema)
	}
	setting(settingCredential, c.api.Credential, "type", "string", "format", "credential", "required", c.needsCredential,
		"title", "Credential", "description", "The credential that signs the request in.")
	for _, p := range c.Parameters {
		schema := titled(p)
		preset, isSetting := c.settings[p.Name]
		if preset != nil {
			schema.Set("default", preset)
		}
		schema.Set("configurable", true)
		schema.Set("connectable", !isSetting)
		schema.Set("required", p.Required && (!isSetting || !schema.Has("default"))) // A required setting would have to be typed all the same.
		properties.Set(p.Port, schema)
	}
	// Only a node with a setting that is a URL may use a secret that has hosts.
	base := []any{"type", "string", "x-flow-tags", "url", "title", "Base URL", "description", "The address that the operation's path follows."}
	if address := cmp.Or(c.api.BaseURL, c.Server); address != "" {
		setting(settingBaseURL, address, append(base, "x-group", "advanced")...)
	} else {
		setting(settingBaseURL, "", append(base, "required", true)...)
	}
	setting(settingTimeout, int64(30), "type", "integer", "minimum", 1, "maximum", 300, "x-group", "advanced",
		"title", "Timeout", "description", "How many seconds the whole call may take.")
	return foreign.ObjectSchema(properties)
}

func titled(p Parameter) *value.Object {
	schema, words := p.Schema.Clone(), strings.ReplaceAll(cmp.Or(snake(p.Port), p.Port), "_", " ")
	schema.Set("title", strings.ToUpper(words[:1])+words[1:])
	return schema
}

// outputs shows each part of a response once, since a model is told all that are shown.
func (c caller) outputs() *value.Object {
	properties := &value.Object{}
	for _, p := range c.Results {
		properties.Set(p.Port, titled(p))
	}
	add := func(name string, shown bool, keywords ...any) {
		properties.Set(name, value.ObjectOf(append(keywords, "x-exposed-by-default", shown)...))
	}
	kind, unknown := kindOf(c.Accept), c.Accept == ""
	add("json", unknown || kind == web.BodyJSON && c.Results == nil, "title", "JSON", "description", "The whole response as data, if it is JSON.")
	add("text", unknown || kind != web.BodyJSON && kind != web.BodyFile, "type", "string", "title", "Text", "description", "The response, if it is other text.")
	add("file", !unknown && kind == web.BodyFile, "type", "object", "x-data-type", "file", "title", "File", "description", "The response, if it is not text.")
	add("status_code", true, "type", "integer", "title", "Status code", "description", "The HTTP status.")
	add("headers", false, "type", "object", "title", "Headers", "description", "The response's headers, each with a list of values.")
	return foreign.ObjectSchema(properties)
}

func (c caller) exchange(ctx context.Context, params *value.Object, send func(context.Context, web.Request) (web.Response, error)) (web.Response, error) {
	if c.prepare != nil {
		params = params.Clone()
		c.prepare(params)
	}
	req, err := c.request(params)
	if err != nil {
		return web.Response{}, err
	}
	return send(ctx, req)
}

func (c caller) call(ctx context.Context, params *value.Object) (*value.Object, error) {
	got, err := c.exchange(ctx, params, web.Send)
	if data, _ := got.JSON.(*value.Object); err == nil && c.saysOK && data.Get("ok") != true {
		err = &node.Error{
			Code: "api_error", Message: c.api.Label + " refused the call.", Retryable: data.Text("error") == "ratelimited",
			Details: value.ObjectOf("status_code", got.StatusCode, "headers", got.Headers, "body", got.Body, "json", got.JSON),
		}
	}
	if failure, ok := errors.AsType[*node.Error](err); ok {
		c.explain(failure, params)
	}
	if err != nil {
		return nil, err
	}
	return c.results(got), nil
}

// explain adds the service's own words, since the message is all that a model or a list of runs shows.
func (c caller) explain(failure *node.Error, params *value.Object) {
	said := failure.Details.Object("json")
	if reason := cmp.Or(said.Text("message"), said.Object("error").Text("message"), said.Text("detail"), said.Text("description"), said.Text("error")); reason != "" {
		failure.Message += " It said: " + sentence(brief(reason, longestNote))
	}
	if failure.Details.Get("status_code") == int64(http.StatusUnauthorized) && params.Text(settingCredential) == "" {
		failure.Message += " The node has no credential."
	}
}

// pretend gives each member the empty value of its type, so that later nodes have something to take.
func (c caller) pretend(ctx context.Context, params *value.Object) (*value.Object, error) {
	got, err := c.exchange(ctx, params, web.Pretend)
	if err != nil {
		return nil, err
	}
	empty := map[string]any{"string": "", "integer": int64(0), "number": int64(0), "boolean": false, "array": []any{}, "object": &value.Object{}}
	data := &value.Object{}
	for _, p := range c.Results {
		data.Set(p.Name, empty[p.Schema.Text("type")])
	}
	got.JSON = data
	return c.results(got), nil
}

func (c caller) results(got web.Response) *value.Object {
	outputs := &value.Object{}
	data, _ := got.JSON.(*value.Object)
	for _, p := range c.Results {
		outputs.Set(p.Port, data.Get(p.Name))
	}
	var file any
	if got.File != nil {
		file = got.File.Value()
	}
	if got.JSON != nil || got.File != nil {
		got.Body = ""
	}
	for name, v := range value.ObjectOf("json", got.JSON, "text", got.Body, "file", file, "status_code", got.StatusCode, "headers", got.Headers).All() {
		outputs.Set(name, v)
	}
	return outputs
}
