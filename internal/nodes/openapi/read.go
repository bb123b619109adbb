package openapi

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
	"golang.org/x/text/unicode/norm"

	"github.com/weirflow/weir/value"
)

// Document is what an OpenAPI document offers.
type Document struct {
	// ID is made of its title, or else of its file's name.
	ID, Title, Version string
	// Servers may be relative.
	Servers    []string
	Operations []Operation
	Skipped    []Skipped
}

// Skipped is an operation that cannot be imported. It has no method if its whole path cannot be read.
type Skipped struct {
	ID     string `json:"id"`
	Method string `json:"method"`
	Path   string `json:"path"`
	Reason string `json:"reason"`
}

func (s Skipped) String() string {
	return strings.TrimSpace(fmt.Sprintf("%s %s cannot be imported: %s.", s.Method, s.Path, s.Reason))
}

// IsDocument reports whether a file says that it is OpenAPI, of any version.
func IsDocument(root *value.Object) bool { return root.Has("openapi") || root.Has("swagger") }

var (
	methods       = []string{"get", "post", "put", "patch", "delete", "head", "options", "trace"}
	knownVersions = regexp.MustCompile(`^3\.[01](\.|$)`)
)

// Read reads a document that has been parsed as JSON or YAML. Its error is a [Fault].
func Read(file string, root *value.Object) (*Document, error) {
	switch version := strings.TrimSpace(value.Text(root.Get("openapi"))); {
	case version == "" && root.Has("swagger"):
		return nil, Fault("This is a Swagger 2 document, and Weir reads OpenAPI 3.0 and 3.1. Convert it first, for example with swagger2openapi.")
	case version == "":
		return nil, Fault(`This is no OpenAPI document: it has no member "openapi".`)
	case !knownVersions.MatchString(version):
		return nil, Fault(fmt.Sprintf("The document is OpenAPI %.20s, and Weir reads 3.0 and 3.1.", version))
	}
	parsed, err := load(root)
	if err != nil {
		return nil, Fault(fmt.Sprintf("The document is not valid OpenAPI: %s.", causeOf(err)))
	}
	info := root.Object("info")
	d := &Document{Title: brief(value.Text(info.Get("title")), 100), Version: brief(value.Text(info.Get("version")), 100), Servers: addresses(parsed.Servers)}
	d.ID = cmp.Or(idOf(d.Title), idOf(strings.TrimSuffix(filepath.Base(file), filepath.Ext(file))))
	var all []Operation
	var faults []error
	for _, path := range root.Object("paths").Keys() {
		item := parsed.Paths.Value(path)
		if item == nil {
			continue // It is an extension.
		} else if err := faultIn(item.Extensions); err != nil {
			d.Skipped = append(d.Skipped, Skipped{Path: path, Reason: err.Error()})
		}
		for _, method := range methods {
			if given := item.GetOperation(strings.ToUpper(method)); given != nil {
				r := reader{Operation: Operation{Method: strings.ToUpper(method), Path: path}}
				faults = append(faults, r.read(parsed, item, given))
				all = append(all, r.Operation)
			}
		}
	}
	name(all)
	for i, o := range all {
		if faults[i] != nil {
			d.Skipped = append(d.Skipped, Skipped{o.ID, o.Method, o.Path, faults[i].Error()})
		} else {
			d.Operations = append(d.Operations, o)
		}
	}
	return d, nil
}

// name gives all that would share an id a suffix, so that none takes another's place when the document is reordered.
func name(operations []Operation) {
	users := map[string]int{}
	for i := range operations {
		o := &operations[i]
		o.ID = strings.TrimRight(fmt.Sprintf("%.80s", cmp.Or(snake(o.Name), snake(o.Method+" "+o.Path))), "_")
		users[o.ID]++
	}
	for i := range operations {
		if o := &operations[i]; users[o.ID] > 1 {
			o.ID += fmt.Sprintf("_%08x", crc32.ChecksumIEEE([]byte(o.Method+" "+o.Path)))
		}
	}
}

var (
	acronymEnd = regexp.MustCompile(`([A-Z]+)([A-Z][a-z]{2})`)
	wordStart  = regexp.MustCompile(`([a-z0-9])([A-Z])`)
	accents    = regexp.MustCompile(`\p{Mn}`)
	notInID    = regexp.MustCompile(`[^a-z0-9]+`)
)

// snake turns listMCPServers into list_mcp_servers.
func snake(name string) string {
	return lower(wordStart.ReplaceAllString(acronymEnd.ReplaceAllString(unaccented(name), "${1}_$2"), "${1}_$2"))
}

func lower(name string) string {
	return strings.Trim(notInID.ReplaceAllString(strings.ToLower(unaccented(name)), "_"), "_")
}

func unaccented(name string) string { return accents.ReplaceAllString(norm.NFD.String(name), "") }

// idOf is empty for a title with no Latin letters but those of "API".
func idOf(title string) string {
	id := strings.TrimLeft(strings.TrimSuffix("_"+lower(title), "_api"), "_0123456789")
	return strings.TrimRight(id[:min(len(id), longestID)], "_")
}

// addresses fills in each variable's default.
func addresses(servers openapi3.Servers) (all []string) {
	for _, server := range servers {
		address := strings.TrimSpace(server.URL)
		for _, name := range slices.Sorted(maps.Keys(server.Variables)) {
			address = strings.ReplaceAll(address, "{"+name+"}", server.Variables[name].Default)
		}
		all = append(all, address)
	}
	return all
}

// brief puts text on one line, and marks where it cuts it.
func brief(text string, longest int) string {
	runes := []rune(strings.Join(strings.Fields(text), " "))
	if len(runes) > longest {
		return string(runes[:longest-1]) + "…"
	}
	return string(runes)
}
