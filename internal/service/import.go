package service

import (
	"context"
	"slices"

	"github.com/weirflow/weir/workflow"
)

// File is a workflow in any format.
type File struct {
	Name string
	Data []byte
}

// Imported says what became of a file.
type Imported struct {
	File string
	// Kind is "workflow".
	Kind, ID string
	Version  int64
	// Changed is false if the same was there already.
	Changed  bool
	Warnings workflow.Problems
	// Refusal is nil if the file was taken.
	Refusal *Refusal
}

// Import publishes each file that is valid, over the workflow with its id if
// there is one. The files may use each other, in any order.
func (s *Service) Import(ctx context.Context, files ...File) ([]Imported, error) {
	if _, err := Allow(ctx, PublishWorkflows); err != nil {
		return nil, err
	}
	results, claimed := make([]Imported, len(files)), map[[2]string]int{}
	pending := make([]int, len(files))
	for i := range files {
		pending[i] = i
	}
	// One that is refused may only lack a file that comes later.
	for before := len(pending) + 1; 0 < len(pending) && len(pending) < before; {
		before = len(pending)
		for _, i := range pending {
			result := &results[i]
			*result = Imported{File: files[i].Name}
			err := s.importFile(ctx, files[i], result, func() error {
				key := [2]string{result.Kind, result.ID}
				if other, twice := claimed[key]; twice && other != i {
					return Refuse(Conflict, "DUPLICATE_ID", "%s has the same id, %q.", files[other].Name, result.ID)
				}
				claimed[key] = i
				return nil
			})
			if err != nil {
				if result.Refusal = RefusalOf(err); result.Refusal.Reason <= Unavailable {
					return nil, err
				}
			}
		}
		pending = slices.DeleteFunc(pending, func(i int) bool { return results[i].Refusal == nil })
	}
	return results, nil
}

// importFile calls claim once the result has its kind and its id.
func (s *Service) importFile(ctx context.Context, file File, result *Imported, claim func() error) error {
	current, err := s.site(ctx)
	if err != nil {
		return err
	}
	result.Kind = "workflow"
	read, err := s.read(current.catalog, file.Name, file.Data)
	if err != nil {
		return err
	}
	if result.ID = read.Document.ID; read.Plan == nil {
		return invalidWorkflow(read.Problems)
	} else if result.ID == "" {
		return Refuse(Invalid, "INVALID_ID", "The workflow has no id, so importing it again would make a copy. Give it one.")
	} else if err := claim(); err != nil {
		return err
	}
	saved, err := s.save(ctx, change{
		id: result.ID, create: true, update: true, edit: replaceWith(read.Document),
		publish: true, direct: true, imported: true, note: "Imported",
	})
	if err == nil {
		result.Version, result.Changed, result.Warnings = saved.Published, saved.NewVersion, read.Problems
	}
	return err
}
