package files

import (
	"context"
	"strings"

	"github.com/weirflow/weir/internal/nodes/formats"
	"github.com/weirflow/weir/internal/nodes/size"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

type xmlReadIn struct {
	Source
	Element string `json:"element" doc:"The name of the elements that are the rows, at any depth. Without one, they are the root's children."`
}

type xmlReadOut struct {
	Rows []any `json:"rows" doc:"Those elements. It is a list even if there is only one."`
	Data any   `json:"data" doc:"What is inside the root, with @attributes and #text, and a list where a name repeats."`
}

func xmlRead() *node.Processor {
	return node.New("weir:xml_read", readXML, node.ResolvesFlowTags, describe("Read XML", "mdi:xml", "Reads an XML file or text as data."))
}

func readXML(ctx context.Context, in xmlReadIn) (out xmlReadOut, err error) {
	text, err := in.read(ctx, xmlCharset)
	if err != nil {
		return out, err
	} else if err := checkTags(text); err != nil {
		return out, err
	} else if out.Data, err = formats.ReadXML(text); err != nil {
		return out, unreadable("It cannot be read as XML: %v.", err)
	}
	_, name, prefixed := strings.Cut(in.Element, ":") // The data has no prefixes.
	if !prefixed {
		name = in.Element
	}
	if out.Rows = elements(nil, out.Data, name); out.Rows == nil && name != "" {
		warn(ctx, "There is no element <%.80s> inside the root.", name)
	}
	return out, size.Check(out.Data)
}

// elements adds the outermost ones of a name, or of any name if it is empty.
func elements(found []any, parent any, name string) []any {
	object, _ := parent.(*value.Object)
	for key, member := range object.All() {
		children, repeats := member.([]any)
		if !repeats {
			children = []any{member}
		}
		switch {
		case key == "@attributes" || key == "#text":
		case name == "" || key == name:
			found = append(found, children...)
		default:
			for _, child := range children {
				found = elements(found, child, name)
			}
		}
	}
	return found
}
