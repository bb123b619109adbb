package service

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/weirflow/weir/internal/document"
	"github.com/weirflow/weir/internal/graph/catalog"
	"github.com/weirflow/weir/internal/nodes/openapi"
	"github.com/weirflow/weir/internal/store"
	"github.com/weirflow/weir/value"
	"github.com/weirflow/weir/workflow"
)

// ownKindKey is the member by which a file that Drupal has no form for names its kind.
const ownKindKey = "weir"

const workflowFilePrefix = "flowdrop_workflow.flowdrop_workflow."

func baseName(name string) string { return path.Base(strings.ReplaceAll(name, `\`, "/")) }

func isNamedAsItem(name string) bool {
	return slices.ContainsFunc([]string{NodeTypes.filePrefix, Categories.filePrefix, Shapes.filePrefix, triggerFilePrefix, ownKindKey + "."},
		func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}

func topKey(keys string) *regexp.Regexp {
	return regexp.MustCompile(`(?m)^\x{FEFF}?['"]?(` + keys + `)['"]?:`)
}

var (
	drupalName = regexp.MustCompile(`^[a-z][a-z0-9_]*\..+\.yml$`)
	inBraces   = regexp.MustCompile(`(?m)^\x{FEFF}?\{`)
	weirsKey   = topKey(`nodes|edges|executor_plugin|openapi|swagger|event_type|dataTypes|compatibilityRules|defaultDataType|widens_to|` + ownKindKey)
	drupalsKey = topKey(`uuid|langcode|dependencies|_core`)
	labelKey   = topKey(`label`)
)

// Unrelated says why a file of a Drupal site is none of Weir's, or else gives "".
// It parses nothing, since other modules' YAML may be of a kind that Weir refuses.
func Unrelated(file File) string {
	name := baseName(file.Name)
	if !drupalName.MatchString(name) || isNamedAsItem(name) || strings.HasPrefix(name, workflowFilePrefix) {
		return ""
	}
	text, err := document.Text(file.Data)
	if err != nil {
		text = file.Data
	}
	switch {
	case weirsKey.Match(text), inBraces.Match(text), labelKey.Match(text) && !drupalsKey.Match(text):
		return ""
	case strings.HasPrefix(name, "flowdrop") && strings.HasSuffix(name, ".settings.yml"):
		return "It holds FlowDrop's own settings. Weir takes its own from the flags of `weir serve`."
	case strings.HasPrefix(name, "flowdrop"):
		return "It is configuration of FlowDrop's that Weir has no use for."
	}
	return SkippedAsDrupals
}

// SkippedAsDrupals is what is said of most files of a site.
const SkippedAsDrupals = "It is Drupal's configuration, and not FlowDrop's."

// readPart parses a valid workflow once, and so an item that has its usual name.
func readPart(file File, result *Imported) *part {
	*result = Imported{File: file.Name, Skipped: Unrelated(file)}
	p, name := &part{Imported: result, choice: file.API}, baseName(file.Name)
	if p.Skipped != "" {
		return p
	}
	var err error
	if !isNamedAsItem(name) {
		p.workflow, err = workflow.Parse(file.Name, file.Data)
	}
	if err != nil || p.workflow == nil || len(p.workflow.Nodes) == 0 {
		if parsed, err := document.Parse(file.Data); err == nil {
			p.document, _ = parsed.Value.(*value.Object)
			p.kind = itemKind(name, p.document)
		}
	}
	if p.kind == "" && isNamedAsItem(name) {
		p.workflow, err = workflow.Parse(file.Name, file.Data)
	}
	if p.kind == "" && strings.HasPrefix(p.document.Text("format"), bundleFamily) {
		err = Refuse(Invalid, "IS_A_BUNDLE", "The file is a bundle, which has checks of its own. Give it to `weir import`.")
	}
	if p.kind == "" && err != nil {
		p.Refusal = RefusalOf(err)
	}
	p.kind = cmp.Or(p.kind, kindWorkflow)
	p.Kind = string(p.kind)
	return p
}

// itemKind tells by a file's name, or else by its members, what it holds. It gives "" for what may be a workflow.
func itemKind(name string, o *value.Object) store.Kind {
	has := func(keys ...string) bool { return slices.ContainsFunc(keys, o.Has) }
	switch own := store.Kind(o.Text(ownKindKey)); {
	case openapi.IsDocument(o):
		return kindAPI
	case o == nil || has("nodes", "edges", "data"):
		return ""
	case own == kindAPI || own == store.KindForm || own == kindLanes:
		return own
	case isTriggerFile(name, o):
		return kindTrigger
	case strings.HasPrefix(name, NodeTypes.filePrefix) || catalog.IsNodeType(o):
		return kindNodeType
	case strings.HasPrefix(name, Categories.filePrefix):
		return kindCategory
	case strings.HasPrefix(name, Shapes.filePrefix) || has("label") && has("schema", "widens_to"):
		return kindShape
	case has("label") && has("icon", "weight"):
		return kindCategory
	case has("dataTypes", "compatibilityRules", "defaultDataType"):
		return kindLanes
	}
	return ""
}
