package service

import (
	"cmp"
	"context"
	"errors"
	"io"
	"time"

	"github.com/weirflow/weir/internal/cases"
	"github.com/weirflow/weir/internal/engine"
	"github.com/weirflow/weir/node"
)

// casePatience bounds the trying of a saved case.
const casePatience = 20 * time.Second

// CaseOf writes a run as a test case, with no secret in it. The name may be empty.
func (s *Service) CaseOf(ctx context.Context, runID, name string) (_ *Run, saved cases.Saved, err error) {
	if _, err := Allow(ctx, ViewWorkflows); err != nil {
		return nil, saved, err
	}
	run, err := s.RunWithData(ctx, runID)
	if err != nil {
		return nil, saved, err
	} else if run.WorkflowID == AssistantID {
		return nil, saved, Refuse(Conflict, "CANNOT_SAVE_CASE", "A turn of the assistant is no workflow's run.")
	}
	d, err := s.definition(ctx, run.Definition)
	if err != nil {
		return nil, saved, err
	}
	records, _, err := s.store.Unmasked(ctx, runID, 0)
	if err != nil {
		return nil, saved, err
	}
	restored, err := s.engine.Restore(d.Plan, nil, records, engine.Hooks{}) // So that the summary is that of these very records.
	if err != nil {
		return nil, saved, err
	}
	mask, summary := engine.NewMask(restored.Secrets), restored.Report()
	for i := range records {
		records[i] = *mask.Record(&records[i])
	}
	patience, cancel := context.WithTimeoutCause(ctx, casePatience, errors.New("trying it took too long"))
	defer cancel()
	saved, err = cases.Save(patience, cases.Stored{
		Name: cmp.Or(name, "run "+runID), Plan: d.Plan, Records: records, Summary: summary, Files: downloads{s.engine.Files, s}, Mask: mask,
	})
	if err != nil {
		err = Refuse(Unprocessable, "CANNOT_SAVE_CASE", "The run cannot be saved as a case: %v.", err)
	}
	return run, saved, err
}

// downloads opens only the files that the caller may download, since any value can look like one.
type downloads struct {
	engine.Files
	service *Service
}

func (d downloads) Open(ctx context.Context, file node.File) (io.ReadCloser, error) {
	_, content, err := d.service.Download(ctx, file.ID)
	return io.NopCloser(content), err
}
