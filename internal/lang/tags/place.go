package tags

import (
	"errors"
	"html"
	"net/url"
	"regexp"
	"strings"

	"github.com/weirflow/weir/internal/lang/php"
	"github.com/weirflow/weir/value"
)

// Place is the kind of text that a value lands in, which decides its encoding.
type Place string

// The places, named as in a parameter's `tags` struct tag.
const (
	Text   Place = ""
	URL    Place = "url"
	Header Place = "header"
	JSON   Place = "json"
	HTML   Place = "html"
)

type encoder func(any) (string, error)

// encoderAfter picks the encoding from what the author wrote before the tag.
// Values never count, so none can change how a later one is encoded.
func (p Place) encoderAfter(written string) encoder {
	switch start := strings.TrimSpace(written); {
	case p == Header:
		return inHeader
	case p == HTML:
		return inHTML
	case p == URL && start == "": // The tag is the address, or its base.
		return inText
	case p == URL && strings.ContainsAny(start, "?#"):
		return inQuery
	case p == URL:
		return inPath
	case p == JSON && (strings.HasPrefix(start, "{") || strings.HasPrefix(start, "[")):
		if strings.Count(escaped.ReplaceAllString(start, ""), `"`)%2 == 1 {
			return inJSONString
		}
		return inJSON
	case p == JSON && formSoFar.MatchString(start):
		return inQuery
	}
	return inText
}

// formSoFar matches the start of a form body, such as "a=1&b=".
var formSoFar = regexp.MustCompile(`^[\w.\[\]%-]+=(\S*)$`)

func inText(v any) (string, error) { return value.Text(v), nil }

func inHTML(v any) (string, error) { return html.EscapeString(value.Text(v)), nil }

func inJSON(v any) (string, error) { return value.JSON(v), nil }

func inJSONString(v any) (string, error) {
	quoted := value.JSON(value.Text(v))
	return quoted[1 : len(quoted)-1], nil
}

func inQuery(v any) (string, error) {
	return php.EncodeURL(value.Text(v)), nil
}

// inPath keeps colons, so that a tag can give a host with its port.
func inPath(v any) (string, error) {
	text := value.Text(v)
	if text == "." || text == ".." {
		return "", errors.New("is only dots, which would change the address's path")
	}
	return strings.ReplaceAll(url.PathEscape(text), "@", "%40"), nil
}

var controlCharacter = regexp.MustCompile(`[\x00-\x08\x0a-\x1f\x7f]`)

func inHeader(v any) (string, error) {
	return controlCharacter.ReplaceAllStringFunc(value.Text(v), url.PathEscape), nil
}
