// Package v1 is Weir's own API. Its OpenAPI document is made from its types.
package v1

import (
	"context"
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"reflect"
	"strconv"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"github.com/weirflow/weir/internal/api"
	"github.com/weirflow/weir/internal/engine"
	"github.com/weirflow/weir/internal/service"
	"github.com/weirflow/weir/value"
)

// Prefix starts each route's path.
const Prefix = "/api/v1"

// doors adds operations to the route table and to the OpenAPI document.
type doors struct {
	*service.Service
	router *api.Router
	huma   huma.API
}

// Mount adds the routes, and returns their description.
func Mount(router *api.Router) *huma.OpenAPI {
	d := &doors{Service: router.Service, router: router}
	d.huma = huma.NewAPI(config(), d)
	d.workflows()
	d.files()
	d.bundles()
	d.uploads()
	d.catalog()
	d.editor()
	d.doctor()
	d.hooks()
	d.runs()
	d.bulk()
	d.monitoring()
	d.events()
	d.checkpoints()
	d.questions()
	d.sessions()
	d.messages()
	d.memory()
	d.forms()
	d.schedules()
	d.chats()
	d.session()
	d.users()
	d.roles()
	d.tokens()
	d.audit()
	d.secrets()
	d.credentials()
	d.variables()
	d.providers()
	d.mail()
	d.usage()
	d.mcpServers()
	d.workshop()
	d.apis()
	d.assistant()

	description := d.huma.OpenAPI()
	if d.PathPrefix() != "" {
		description.Servers = []*huma.Server{{URL: d.PublicURL()}}
	}
	for _, schema := range description.Components.Schemas.Map() {
		for _, property := range schema.Properties {
			property.Nullable = property.Nullable && property.Type != huma.TypeArray // A nil list is written as [].
		}
	}
	router.Add(api.Route{Method: http.MethodGet, Path: Prefix + "/openapi.json", Public: true, Handle: func(w http.ResponseWriter, _ *http.Request) error {
		return api.WriteJSON(w, http.StatusOK, description)
	}})
	return description
}

func config() huma.Config {
	c := huma.DefaultConfig("Weir", "1")
	c.OpenAPIPath, c.DocsPath, c.SchemasPath, c.CreateHooks = "", "", "", nil
	c.RejectUnknownQueryParameters = true // DUR-19
	c.Components.Schemas.RegisterTypeAlias(reflect.TypeFor[value.Object](), reflect.TypeFor[map[string]any]())
	c.Components.SecuritySchemes = map[string]*huma.SecurityScheme{
		"token": {Type: "http", Scheme: "bearer"}, "session": {Type: "apiKey", In: "cookie", Name: api.SessionCookie},
	}
	c.Transformers = []huma.Transformer{asFailure}
	format := huma.Format{
		Marshal: func(w io.Writer, v any) error {
			data, err := value.Marshal(v)
			if err == nil {
				_, _ = w.Write(data) // The client has gone, and there is nobody to tell.
			}
			return err
		},
		Unmarshal: func(data []byte, target any) error {
			if _, forValidator := target.(*any); forValidator { // It reads only maps.
				return json.Unmarshal(data, target)
			}
			return value.Unmarshal(data, target)
		},
	}
	c.Formats = map[string]huma.Format{"application/json": format, "json": format}
	return c
}

// asFailure gives huma's own refusals the shape of all the others. They leave
// out the values at fault, which may be secrets.
func asFailure(ctx huma.Context, _ string, body any) (any, error) {
	model, ok := body.(*huma.ErrorModel)
	if !ok {
		return body, nil
	}
	ctx.SetHeader("Content-Type", "application/json")
	failure := &api.Failure{Code: "INVALID_REQUEST", Message: "The request is not valid: " + model.Detail + "."}
	var faults []string
	for _, detail := range model.Errors {
		faults = append(faults, strings.TrimPrefix(detail.Location+": ", ": ")+detail.Message)
	}
	switch {
	case model.Status == http.StatusRequestEntityTooLarge:
		failure.Code, failure.Message = "BODY_TOO_LARGE", "The request's body is larger than 8 MiB."
	case model.Status == http.StatusUnsupportedMediaType:
		failure.Message = "Send the body as JSON, with the header Content-Type: application/json."
	case faults != nil:
		failure.Message = strings.ToValidUTF8("The request is not valid: "+strings.Join(faults, "; ")+".", "\uFFFD")
	}
	return failure, nil
}

// Handle is how huma adds an operation to the table.
func (d *doors) Handle(op *huma.Operation, handler func(huma.Context)) {
	route := op.Metadata["route"].(api.Route)
	route.Handle = func(w http.ResponseWriter, req *http.Request) error {
		if op.MaxBodyBytes > mostInflated {
			if err := inflate(w, req); err != nil {
				return err
			}
		}
		handler(humago.NewContext(op, req, w))
		return nil
	}
	d.router.Add(route)
}

func (d *doors) ServeHTTP(w http.ResponseWriter, req *http.Request) { d.router.ServeHTTP(w, req) }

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
	responses map[string]*huma.Response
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
	method, path, _ := strings.Cut(o.route, " ")
	group, _, _ := strings.Cut(path[1:], "/")
	failure := d.huma.OpenAPI().Components.Schemas.Schema(reflect.TypeFor[api.Failure](), true, "")
	op := huma.Operation{
		Method: method, Path: Prefix + path, OperationID: o.id, Summary: o.summary, Tags: []string{group}, DefaultStatus: o.status,
		MaxBodyBytes: api.MaxBody + 1, BodyReadTimeout: api.Patience,
		Metadata: map[string]any{"route": api.Route{Method: method, Path: Prefix + path, Need: o.need, Public: o.public, Session: o.session}},
		Responses: map[string]*huma.Response{
			"default": {Description: "A refusal", Content: map[string]*huma.MediaType{"application/json": {Schema: failure}}},
		},
	}
	maps.Copy(op.Responses, o.responses)
	if o.inflates {
		op.MaxBodyBytes = mostInflated + 1
	}
	if !o.public {
		op.Security = []map[string][]string{{"token": {}}, {"session": {}}}
	}
	if len(o.need) > 0 {
		op.Description = "Needs " + strings.Join(api.Project(o.need, func(p service.Permission) string { return "`" + string(p) + "`" }), " or ") + "."
	}
	if body, _ := reflect.TypeFor[In]().FieldByName("Body"); body.Tag.Get("required") == "false" { // huma heeds that only on a pointer.
		op.RequestBody = &huma.RequestBody{}
		defer func() { op.RequestBody.Required = false }()
	}
	huma.Register(d.huma, op, func(ctx context.Context, in *In) (*Out, error) {
		out, err := handle(ctx, in)
		if err != nil {
			failure, header := d.router.Failure(ctx, o.route, err), http.Header{}
			failure.SetHeaders(header)
			return nil, huma.ErrorWithHeaders(failure, header)
		}
		return out, nil
	})
}

// nothing is the input of an operation that takes none, or the output of one that answers 204.
type nothing = struct{}

// ByID is the input of an operation on one thing.
type ByID struct {
	ID string `path:"id"`
}

// Paged is the part of an input that limits a list.
type Paged struct {
	Limit int `query:"limit" default:"50" minimum:"1" maximum:"500"`
}

// cutPage takes items that were read with a limit of one more. If that one is
// there, next is the cursor of the last that is kept.
func cutPage[Item, Cursor any](items []Item, limit int, cursor func(Item) Cursor) (page []Item, next Cursor) {
	if len(items) <= limit {
		return items, next
	}
	return items[:limit], cursor(items[limit-1])
}

// timeOf gives the zero time for no time.
func timeOf(i engine.Instant) time.Time {
	if i == 0 {
		return time.Time{}
	}
	return i.Time()
}

// respondsWith describes a response that huma cannot infer.
func (d *doors) respondsWith(status int, description, mediaType string, body any) map[string]*huma.Response {
	schema := d.huma.OpenAPI().Components.Schemas.Schema(reflect.TypeOf(body), true, "")
	return map[string]*huma.Response{strconv.Itoa(status): {Description: description, Content: map[string]*huma.MediaType{mediaType: {Schema: schema}}}}
}
