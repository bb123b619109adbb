package engine

import (
	"html"
	"regexp"

	"github.com/weirflow/weir/value"
)

// normalize mends two slips that models make: JSON inside a text, and HTML escapes (RT-TOOL-8).
func normalize(arguments, schema *value.Object) *value.Object {
	mended := value.NewObject(arguments.Len())
	for name, v := range arguments.All() {
		wanted := schema.Object("properties").Object(name).Text("type")
		if text, isText := v.(string); isText && (wanted == "array" || wanted == "object") {
			if parsed, err := value.ParseJSON([]byte(text)); err == nil && value.TypeOf(parsed) == wanted {
				v = parsed
			}
		}
		mended.Set(name, unescaped(v))
	}
	return mended
}

// An entity needs its semicolon, or "?a=1&copy=2" would lose its second name.
var entity = regexp.MustCompile(`&#?[0-9A-Za-z]+;`)

const mostUnescapes = 5

func unescaped(v any) any {
	switch v := v.(type) {
	case string:
		for range mostUnescapes {
			v = entity.ReplaceAllStringFunc(v, wholeEntity)
		}
		return v
	case []any:
		return each(v, unescaped)
	case *value.Object:
		leaves := value.NewObject(v.Len())
		for key, item := range v.All() {
			leaves.Set(key, unescaped(item))
		}
		return leaves
	}
	return v
}

// wholeEntity leaves "&copyright;" alone, of which a browser would read "&copy".
func wholeEntity(text string) string {
	if decoded := html.UnescapeString(text); decoded == ";" || decoded[len(decoded)-1] != ';' {
		return decoded
	}
	return text
}
