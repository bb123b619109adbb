package formats

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/weirflow/weir/internal/document"
	"github.com/weirflow/weir/value"
)

// ReadXML expands no entity that the document declares, so it reads no file or URL.
func ReadXML(text string) (root any, err error) {
	decoder := xml.NewDecoder(strings.NewReader(text))
	decoder.Entity = xml.HTMLEntity
	// The text is already UTF-8, whatever its first line says that it once was.
	decoder.CharsetReader = func(_ string, input io.Reader) (io.Reader, error) { return input, nil }
	for {
		token, err := decoder.Token()
		start, isElement := token.(xml.StartElement)
		switch {
		case errors.Is(err, io.EOF) && root == nil:
			return nil, errors.New("it has no element")
		case errors.Is(err, io.EOF):
			return root, nil
		case isElement && root != nil:
			return nil, fmt.Errorf("<%.80s> is a second root element", start.Name.Local)
		case isElement:
			root, err = readElement(decoder, start, 1)
		}
		if err != nil {
			return nil, err
		}
	}
}

func readElement(decoder *xml.Decoder, start xml.StartElement, depth int) (any, error) {
	if depth > document.MaxDepth {
		return nil, fmt.Errorf("elements nest deeper than the limit of %d levels", document.MaxDepth)
	}
	element, attributes := &value.Object{}, &value.Object{}
	for _, attribute := range start.Attr {
		if attribute.Name.Space != "xmlns" && attribute.Name.Local != "xmlns" {
			add(attributes, attribute.Name.Local, attribute.Value)
			element.Set("@attributes", attributes)
		}
	}
	var text strings.Builder
	for {
		token, err := decoder.Token()
		if err != nil {
			return nil, err
		}
		switch token := token.(type) {
		case xml.CharData:
			text.Write(token)
		case xml.StartElement:
			child, err := readElement(decoder, token, depth+1)
			if err != nil {
				return nil, err
			}
			add(element, token.Name.Local, child)
		case xml.EndElement:
			content := strings.TrimSpace(text.String())
			if element.Len() == 0 {
				return content, nil
			}
			if content != "" {
				element.Set("#text", content)
			}
			return element, nil
		}
	}
}

// add makes a list of the values under a name that repeats.
func add(object *value.Object, name string, v any) {
	switch earlier := object.Get(name).(type) {
	case nil:
		object.Set(name, v)
	case []any:
		object.Set(name, append(earlier, v))
	default:
		object.Set(name, []any{earlier, v})
	}
}
