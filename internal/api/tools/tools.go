// Package tools is the API as a model uses it: through MCP, or as the editor's
// assistant. Each tool stands for a route, and takes from the route table the
// permission that it needs (DUR-21).
package tools

import (
	"context"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"github.com/weirflow/weir/internal/api"
	v1 "github.com/weirflow/weir/internal/api/v1"
	"github.com/weirflow/weir/internal/graph/plan"
	"github.com/weirflow/weir/internal/schemacheck"
	"github.com/weirflow/weir/internal/service"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

// Tool is one thing that a model may ask of the server.
type Tool struct {
	node.Tool
	Title    string
	ReadOnly bool
	// Routes are those that it stands for, such as "GET /runs/{id}". Whoever may use one may use it.
	Routes []string

	need service.Need
	run  func(context.Context, *value.Object) (any, error)
}

// Set is a server's tools.
type Set struct {
	*service.Service
	router *api.Router
	views  v1.Views
	own    []*Tool
}

// New returns the tools for a router that has the routes of [v1].
func New(router *api.Router) *Set {
	s := &Set{Service: router.Service, router: router, views: v1.ViewsOf(router.Service)}
	s.own = slices.Concat(s.catalogTools(), s.workflowTools(), s.runTools())
	for _, tool := range s.own {
		tool.Name = plan.OwnToolPrefix + tool.Name
		for _, route := range tool.Routes {
			tool.need = append(tool.need, s.needOf(route)...)
		}
	}
	return s
}

func (s *Set) needOf(route string) service.Need {
	method, path, _ := strings.Cut(route, " ")
	for _, r := range s.router.Routes() {
		if r.Method == method && r.Path == v1.Prefix+path {
			return r.Need
		}
	}
	panic("a tool stands for " + route + ", which is no route")
}

// Need lists the permissions of which any one gives a caller some tool.
func (s *Set) Need() (need service.Need) {
	for _, tool := range s.own {
		need = append(need, tool.need...)
	}
	return slices.Compact(slices.Sorted(slices.Values(need)))
}

// Own lists the server's own tools that the caller may use.
func (s *Set) Own(ctx context.Context) []*Tool {
	return slices.DeleteFunc(slices.Clone(s.own), func(tool *Tool) bool {
		return !slices.ContainsFunc(tool.need, service.ActorOf(ctx).May)
	})
}

// Named returns the tool of a name, if there is one. It may be one of the server's
// own that the caller may not use, whose refusal then names the permission.
func (s *Set) Named(ctx context.Context, name string) ([]*Tool, error) {
	if i := slices.IndexFunc(s.own, func(tool *Tool) bool { return tool.Name == name }); i >= 0 {
		return s.own[i : i+1], nil
	} else if !service.ActorOf(ctx).May(service.ExecuteWorkflows) {
		return nil, nil
	}
	p, err := s.OfferedAs(ctx, name)
	if p == nil {
		return nil, err
	}
	return []*Tool{s.offer(p)}, nil
}

// Call runs a tool. Its error is a [*Fault].
func (s *Set) Call(ctx context.Context, tool *Tool, arguments *value.Object) (any, error) {
	var result any
	_, err := service.Allow(ctx, tool.need...)
	if err == nil {
		result, err = tool.run(ctx, arguments)
	}
	if err == nil {
		result, err = value.From(result)
	}
	if err == nil && tool.ReadOnly {
		result, err = withoutLinks(result)
	}
	if err != nil {
		return nil, s.FaultOf(ctx, tool.Name, err)
	}
	return result, nil
}

// Fault is a refusal, worded so that a model can put it right.
type Fault struct{ *api.Failure }

// FaultOf says what a model is told of an error, and logs what it is not told.
func (s *Set) FaultOf(ctx context.Context, tool string, err error) *Fault {
	return &Fault{s.router.Failure(ctx, "tool "+tool, err)}
}

func (f *Fault) Error() string {
	text := fmt.Sprintf("%s (%s)", f.Message, f.Code)
	if len(f.Details) > 0 {
		text += "\n" + f.Details.Error()
	}
	return text
}

// Declare completes a tool with a function, whose argument gives it its schema.
func Declare[In, Out any](tool Tool, run func(context.Context, In) (Out, error)) *Tool {
	registry := huma.NewMapRegistry("#/$defs/", huma.DefaultSchemaNamer)
	registry.RegisterTypeAlias(reflect.TypeFor[value.Object](), reflect.TypeFor[map[string]any]())
	schema := huma.SchemaFromType(registry, reflect.TypeFor[In]())
	for _, property := range schema.Properties {
		property.Nullable, property.Format = false, "" // Some providers know neither a list of types nor "int64".
	}
	if err := value.Unmarshal(must(json.Marshal(schema)), &tool.Schema); err != nil {
		panic(err)
	} else if !tool.Schema.Has("properties") {
		tool.Schema.Set("properties", &value.Object{})
	}
	check := must(schemacheck.Compile(tool.Schema))
	tool.run = func(ctx context.Context, arguments *value.Object) (any, error) {
		arguments = withoutNulls(arguments)
		if faults := check.Faults(arguments); faults != nil {
			return nil, service.Refuse(service.Invalid, "INVALID_ARGUMENTS", "The arguments are not valid: %s.", strings.Join(faults, "; "))
		}
		var in In
		if err := value.Decode(arguments, &in); err != nil {
			return nil, service.Refuse(service.Invalid, "INVALID_ARGUMENTS", "The arguments are not valid: %v.", err)
		}
		return run(ctx, in)
	}
	return &tool
}

// withoutNulls reads null as absent, since models write it for what they leave out.
func withoutNulls(arguments *value.Object) *value.Object {
	given := value.NewObject(arguments.Len())
	for name, v := range arguments.All() {
		if v != nil {
			given.Set(name, v)
		}
	}
	return given
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func described(name, title, description string, routes ...string) Tool {
	return Tool{Tool: node.Tool{Name: name, Description: description}, Title: title, Routes: routes}
}

func reading(name, title, description, route string) Tool {
	tool := described(name, title, description, route)
	tool.ReadOnly = true
	return tool
}
