package flowdrop

import (
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/weirflow/weir/internal/api"
	"github.com/weirflow/weir/internal/service"
	"github.com/weirflow/weir/value"
)

const (
	deepestBody = 63
	largestPage = 100
)

type request struct {
	*http.Request
	w http.ResponseWriter
}

func (r request) id() string { return r.PathValue("id") }

func invalid(format string, args ...any) error {
	return service.Refuse(service.Invalid, "INVALID_REQUEST", format, args...)
}

// body is the one gate for JSON (API-1). It never returns nil without an error.
func (r request) body() (*value.Object, error) {
	body, err := r.optionalBody()
	if body == nil && err == nil {
		return nil, service.Refuse(service.Invalid, "BODY_EMPTY", "The request needs a JSON body.")
	}
	return body, err
}

// optionalBody gives nil where there is none.
func (r request) optionalBody() (*value.Object, error) {
	data, err := api.ReadBody(r.w, r.Request)
	if err != nil || len(data) == 0 {
		return nil, err
	}
	parsed, err := value.ParseJSON(data)
	if err != nil {
		return nil, service.Refuse(service.Invalid, "INVALID_JSON", "The request's body is not JSON: %s.", strings.ToValidUTF8(err.Error(), "\uFFFD"))
	} else if deeperThan(parsed, deepestBody) {
		return nil, service.Refuse(service.Invalid, "BODY_TOO_DEEP", "The request's body nests more than %d levels deep.", deepestBody)
	}
	body, isObject := asObject(parsed)
	if !isObject || parsed == nil {
		return nil, service.Refuse(service.Invalid, "BODY_NOT_AN_OBJECT", "The request's body must be a JSON object.")
	}
	return body, nil
}

func deeperThan(v any, levels int) bool {
	switch v := v.(type) {
	case []any:
		return levels == 0 || slices.ContainsFunc(v, func(item any) bool { return deeperThan(item, levels-1) })
	case *value.Object:
		for i := range v.Len() {
			if _, member := v.At(i); levels > 0 && deeperThan(member, levels-1) {
				return true
			}
		}
		return levels == 0
	}
	return false
}

// asObject reads null, and the [] that PHP writes for an empty object, as {}.
func asObject(v any) (o *value.Object, ok bool) {
	if list, isList := v.([]any); v == nil || isList && len(list) == 0 {
		return &value.Object{}, true
	}
	o, ok = v.(*value.Object)
	return o, ok
}

// query refuses PHP's spelling of a list, rather than ignore the filter (STORE-15).
func (r request) query(name string) (string, error) {
	values := r.URL.Query()
	for key := range values {
		if strings.HasPrefix(key, name+"[") {
			return "", invalid("The parameter %q takes one value.", name)
		}
	}
	return values.Get(name), nil
}

func (r request) flag(name string) bool {
	return r.URL.RawQuery != "" && !slices.Contains([]string{"", "0", "false"}, r.URL.Query().Get(name))
}

// number corrects what is out of range, and never refuses (API-6).
func (r request) number(name string, usual, least, most int) int {
	text := r.URL.Query().Get(name)
	if text == "" {
		return usual
	}
	n, _ := strconv.Atoi(text) // Too large a number gives the largest, and a word 0.
	return min(max(n, least), most)
}

func (r request) offset() int { return r.number("offset", 0, 0, 1<<31-1) }

type pagination struct {
	Total   int64 `json:"total"`
	Limit   int   `json:"limit"`
	Offset  int   `json:"offset"`
	HasMore bool  `json:"has_more"`
}

// page is the third envelope (API-5).
func page[T any](rows []T, total int64, limit, offset int) reply {
	return reply{http.StatusOK, envelope{true, rows, &pagination{total, limit, offset, int64(offset+limit) < total}}}
}
