package service

import (
	"context"
	"regexp"
	"slices"

	"github.com/weirflow/weir/internal/nodes/openapi"
	"github.com/weirflow/weir/internal/store"
	"github.com/weirflow/weir/value"
	"github.com/weirflow/weir/workflow"
)

// ImportNeed lets a caller try. Each file then needs the permission for its kind.
var ImportNeed = Need{PublishWorkflows, AdministerNodeTypes, AdministerCategories, AdministerTriggers}

// File is a workflow in any format, an OpenAPI document, or Drupal's export of a trigger or an item of the catalogue.
type File struct {
	Name string
	Data []byte
	// API is for an OpenAPI document.
	API openapi.Choice
}

// Imported says what became of a file.
type Imported struct {
	File string
	// Kind is "workflow", "node_type", "category", "shape", "port_config", "api" or "trigger".
	Kind, ID string
	Version  int64
	// Changed is false if the same was there already.
	Changed  bool
	Warnings workflow.Problems
	Hooks    []Hook
	// NodeTypes are an API's.
	NodeTypes []string
	// Refusal is nil if the file was taken.
	Refusal *Refusal
}

// Import takes each file that is valid, over whatever has its id. The files may
// use each other, in any order.
func (s *Service) Import(ctx context.Context, files ...File) ([]Imported, error) {
	if _, err := Allow(ctx, ImportNeed...); err != nil {
		return nil, err
	}
	results, claimed := make([]Imported, len(files)), map[[2]string]int{}
	// attempt returns only what is no fault of the file's.
	attempt := func(i int, load func(result *Imported, claim func() error) error) error {
		result := &results[i]
		*result = Imported{File: files[i].Name}
		err := load(result, func() error {
			key := [2]string{result.Kind, result.ID}
			if other, twice := claimed[key]; twice && other != i {
				return Refuse(Conflict, "DUPLICATE_ID", "%s has the same id, %q.", files[other].Name, result.ID)
			}
			claimed[key] = i
			return nil
		})
		if err != nil {
			if result.Refusal = RefusalOf(err); result.Refusal.Reason <= Unavailable {
				return err
			}
		}
		return nil
	}
	var items, pending, triggers []int
	var kept importSite
	kinds, exports := make([]store.Kind, len(files)), make([]*value.Object, len(files))
	for i, file := range files {
		switch kinds[i], exports[i] = catalogKind(file); kinds[i] {
		case "":
			pending = append(pending, i)
		case kindTrigger:
			triggers = append(triggers, i)
		case kindAPI: // A node type may be over one of its processors.
			items = slices.Insert(items, 0, i)
		default:
			items = append(items, i)
		}
	}
	for _, i := range items { // The catalogue comes first, since workflows are judged by it.
		if err := attempt(i, func(result *Imported, claim func() error) (err error) {
			if kinds[i] != kindAPI {
				return s.importItem(ctx, kinds[i], exports[i], result, claim)
			}
			_, err = s.importAPI(ctx, files[i], result, claim)
			return err
		}); err != nil {
			return nil, err
		}
	}
	// A workflow that is refused may only lack one that comes later.
	for before := len(pending) + 1; 0 < len(pending) && len(pending) < before; {
		before = len(pending)
		for _, i := range pending {
			if err := attempt(i, func(result *Imported, claim func() error) error {
				return s.importWorkflow(ctx, &kept, files[i], result, claim)
			}); err != nil {
				return nil, err
			}
		}
		pending = slices.DeleteFunc(pending, func(i int) bool { return results[i].Refusal == nil })
	}
	for _, i := range triggers { // They come last, so that what they warn of is final.
		if err := attempt(i, func(result *Imported, claim func() error) error {
			return s.importItem(ctx, kindTrigger, exports[i], result, claim)
		}); err != nil {
			return nil, err
		}
	}
	return results, s.warnOfMissingProcessors(ctx, results)
}

func (s *Service) warnOfMissingProcessors(ctx context.Context, results []Imported) error {
	current, err := s.site(ctx)
	if err != nil {
		return err
	}
	for i, r := range results {
		if t := current.catalog.Type(r.ID); r.Kind == string(kindNodeType) && r.Refusal == nil && t != nil && t.Processor == nil {
			results[i].warn("There is no processor %q, so the node type cannot be used yet.", t.Stored.Text("executor_plugin"))
		}
	}
	return nil
}

var semver = regexp.MustCompile(`^\d+\.\d+\.\d+$`)

// importWorkflow calls claim once the result has its kind and its id.
func (s *Service) importWorkflow(ctx context.Context, kept *importSite, file File, result *Imported, claim func() error) error {
	result.Kind = "workflow"
	if _, err := Allow(ctx, PublishWorkflows); err != nil {
		return err
	}
	ctx, read, err := kept.read(ctx, s, file)
	if err != nil {
		return err
	}
	if result.ID = read.Document.ID; read.Plan == nil {
		return invalidWorkflow(read.Problems)
	} else if result.ID == "" {
		return Refuse(Invalid, "INVALID_ID", "The workflow has no id, so importing it again would make a copy. Give it one.")
	} else if version := value.Text(read.Document.Extra.Get("schema_version")); version != "" && !semver.MatchString(version) {
		return Refuse(Invalid, "INVALID_SCHEMA_VERSION", "The workflow's schema_version, %.80q, is not of the form 1.2.3.", version) // STORE-8
	} else if err := claim(); err != nil {
		return err
	}
	saved, err := s.save(ctx, change{
		id: result.ID, create: true, update: true, edit: replaceWith(read.Document),
		publish: true, direct: true, imported: true, note: "Imported",
	})
	if err == nil {
		result.Version, result.Changed, result.Warnings = saved.Published, saved.NewVersion, read.Problems
		err = s.importedHooks(ctx, kept.catalog, read.Document, result)
	}
	return err
}
