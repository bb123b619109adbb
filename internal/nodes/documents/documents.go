// Package documents holds the nodes that store and search texts.
package documents

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

// longestID is in bytes, and fits in an index of Postgres.
const longestID = 1024

// Nodes returns the family's processors.
func Nodes() []*node.Processor { return []*node.Processor{upsert(), search(), remove()} }

type inCollection struct {
	Collection string `json:"collection" node:"hidden" default:"default" min:"1" max:"200" doc:"The name of the set of documents. All workflows share it."`
}

func (in inCollection) name() (string, error) { return nameOf("collection", in.Collection) }

// nameOf reads an id or a collection. The number 7 and the text "7" are the same.
func nameOf(what string, given any) (string, error) {
	name := strings.TrimSpace(value.Text(given))
	switch kind := value.TypeOf(given); {
	case name == "":
		return "", node.Invalid("The %s is missing.", what)
	case kind == "array" || kind == "object" || kind == "boolean":
		return "", node.Invalid("The %s must be a text or a number, and is %.60s.", what, name)
	case len(name) > longestID || !utf8.ValidString(name) || strings.ContainsFunc(name, unicode.IsControl):
		return "", node.Invalid("The %s %.60q is longer than %d bytes, or holds a line break or another control character.", what, name, longestID)
	}
	return name, nil
}

func describe(label, icon, summary string) node.Description {
	return node.Description{Label: label, Summary: summary, Category: "ai", Icon: icon, Tool: true}
}
