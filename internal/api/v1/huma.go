package v1

import (
	"encoding/json"
	"io"
	"net/http"
	"reflect"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"github.com/weirflow/weir/internal/api"
	"github.com/weirflow/weir/value"
)

// adapter keeps the last operation that huma has registered, with its handler. The routing is Weir's own.
type adapter struct {
	http.Handler
	op      *huma.Operation
	handler func(huma.Context)
}

func (a *adapter) Handle(op *huma.Operation, handler func(huma.Context)) {
	a.op, a.handler = op, handler
}

// describe has huma work out the schemas of these operations, by which it also checks their requests.
func describe(a *adapter, operations ...func(huma.API)) *huma.OpenAPI {
	h := huma.NewAPI(config(), a)
	for _, register := range operations {
		register(h)
	}
	for _, schema := range h.OpenAPI().Components.Schemas.Map() {
		for _, property := range schema.Properties {
			property.Nullable = property.Nullable && property.Type != huma.TypeArray // A nil list is written as [].
		}
	}
	return h.OpenAPI()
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
