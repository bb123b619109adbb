package v1

import (
	"context"
	"maps"
	"net/http"
	"reflect"
	"strconv"
	"strings"
	"sync"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"github.com/weirflow/weir/internal/api"
	"github.com/weirflow/weir/internal/service"
)

// door describes an operation.
type door struct {
	// route is a method and a path, such as "GET /runs/{id}".
	route, id, summary string
	need               service.Need
	public, session    bool
	// status is that of success, if not 200.
	status int
	// inflates lets the body come compressed.
	inflates bool
	// responses describes what is not JSON.
	responses responses
	// takesBytes describes a body that the handler reads by itself.
	takesBytes string
}

// add adds an operation whose handler returns the response's body.
func add[In, Out any](d *doors, o door, handle func(context.Context, *In) (Out, error)) {
	addWhole(d, o, func(ctx context.Context, in *In) (*struct{ Body Out }, error) {
		body, err := handle(ctx, in)
		return &struct{ Body Out }{body}, err
	})
}

// addWhole adds an operation whose handler also sets the status or headers.
func addWhole[In, Out any](d *doors, o door, handle func(context.Context, *In) (*Out, error)) {
	d.add(o, func(h huma.API) {
		op := o.operation(h.OpenAPI().Components.Schemas)
		if body, _ := reflect.TypeFor[In]().FieldByName("Body"); body.Tag.Get("required") == "false" { // huma heeds that only on a pointer.
			op.RequestBody = &huma.RequestBody{}
			defer func() { op.RequestBody.Required = false }()
		}
		huma.Register(h, op, func(ctx context.Context, in *In) (*Out, error) {
			out, err := handle(ctx, in)
			if err != nil {
				failure, header := d.router.Failure(ctx, o.route, err), http.Header{}
				failure.SetHeaders(header)
				return nil, huma.ErrorWithHeaders(failure, header)
			}
			return out, nil
		})
	})
}

// add puts off an operation's schemas until its first request, since all of them would take a third of a server's start.
func (d *doors) add(o door, register func(huma.API)) {
	d.operations = append(d.operations, register)
	registered := sync.OnceValue(func() *adapter {
		a := &adapter{}
		describe(a, register)
		return a
	})
	method, path, _ := strings.Cut(o.route, " ")
	d.router.Add(api.Route{
		Method: method, Path: Prefix + path, Need: o.need, Public: o.public, Session: o.session,
		Handle: func(w http.ResponseWriter, req *http.Request) error {
			if o.inflates {
				if err := inflate(w, req); err != nil {
					return err
				}
			}
			a := registered()
			a.handler(humago.NewContext(a.op, req, w))
			return nil
		},
	})
}

func (o door) operation(schemas huma.Registry) huma.Operation {
	method, path, _ := strings.Cut(o.route, " ")
	group, _, _ := strings.Cut(path[1:], "/")
	failure := schemas.Schema(reflect.TypeFor[api.Failure](), true, "")
	op := huma.Operation{
		Method: method, Path: Prefix + path, OperationID: o.id, Summary: o.summary, Tags: []string{group}, DefaultStatus: o.status,
		MaxBodyBytes: api.MaxBody + 1, BodyReadTimeout: api.Patience,
		Responses: map[string]*huma.Response{
			"default": {Description: "A refusal", Content: map[string]*huma.MediaType{"application/json": {Schema: failure}}},
		},
	}
	if o.responses != nil {
		maps.Copy(op.Responses, o.responses(schemas))
	}
	if o.takesBytes != "" {
		op.RequestBody = &huma.RequestBody{Description: o.takesBytes, Required: true, Content: bytesContent()}
	}
	if o.inflates {
		op.MaxBodyBytes = mostInflated + 1
	}
	if !o.public {
		op.Security = []map[string][]string{{"token": {}}, {"session": {}}}
	}
	if len(o.need) > 0 {
		op.Description = "Needs " + strings.Join(api.Project(o.need, func(p service.Permission) string { return "`" + string(p) + "`" }), " or ") + "."
	}
	return op
}

// responses are those that huma cannot infer, by status.
type responses func(huma.Registry) map[string]*huma.Response

func respondsWith(status int, description, mediaType string, body any) responses {
	return func(schemas huma.Registry) map[string]*huma.Response {
		schema := schemas.Schema(reflect.TypeOf(body), true, "")
		return map[string]*huma.Response{strconv.Itoa(status): {Description: description, Content: map[string]*huma.MediaType{mediaType: {Schema: schema}}}}
	}
}
