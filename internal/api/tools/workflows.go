package tools

import (
	"context"
	"net/url"

	v1 "github.com/weirflow/weir/internal/api/v1"
	"github.com/weirflow/weir/internal/service"
	"github.com/weirflow/weir/internal/store"
	"github.com/weirflow/weir/workflow"
)

const pageSize = 50

func (s *Set) workflowTools() []*Tool {
	return []*Tool{
		Declare(reading("list_workflows", "List workflows", "Lists the workflows, the last changed first.", "GET /workflows"), s.listWorkflows),
		Declare(reading("get_workflow", "Read a workflow", "Gives a workflow's draft as YAML, with the revision that saving it takes.", "GET /workflows/{id}"),
			s.getWorkflow),
		Declare(reading("validate_workflow", "Validate a workflow",
			"Finds all that is wrong with a workflow, each problem with its line and a hint, and names the nodes that would wait for approval. It stores nothing.",
			"POST /validate"), s.validate),
		Declare(described("save_draft", "Save a draft",
			"Creates a workflow, or replaces the whole draft of one, and reports its problems. What is published does not change: a person publishes.",
			"POST /workflows", "PUT /workflows/{id}/draft"), s.saveDraft),
	}
}

func (s *Set) listWorkflows(ctx context.Context, in struct {
	Search string `json:"search,omitempty" doc:"A part of the name."`
	Offset int    `json:"offset,omitempty" minimum:"0" doc:"How many to skip. A page has 50."`
},
) (*v1.WorkflowPage, error) {
	rows, total, err := s.Workflows(ctx, store.WorkflowFilter{Search: in.Search, Limit: pageSize, Offset: in.Offset})
	page := &v1.WorkflowPage{Total: total}
	for _, row := range rows {
		page.Items = append(page.Items, s.views.Workflow(row))
	}
	return page, err
}

type outlined struct {
	v1.WorkflowSummary
	YAML string `json:"yaml"`
}

func (s *Set) getWorkflow(ctx context.Context, in struct {
	ID        string `json:"id"`
	Published bool   `json:"published,omitempty" doc:"Give the version that runs, and not the draft."`
},
) (*outlined, error) {
	w, err := s.Workflow(ctx, in.ID, service.Side(in.Published))
	if err != nil {
		return nil, err
	}
	text, err := s.Outline(ctx, w.Document)
	return &outlined{s.views.Workflow(w.Workflow), text}, err
}

func (s *Set) validate(ctx context.Context, in struct {
	YAML string `json:"yaml" doc:"The whole workflow."`
},
) (*v1.Verdict, error) {
	checked, err := s.Read(ctx, "workflow.yaml", []byte(in.YAML))
	if err == nil {
		return s.views.Verdict(ctx, checked)
	} else if problems := service.RefusalOf(err).Problems; problems != nil {
		return &v1.Verdict{Problems: problems}, nil
	}
	return nil, err
}

type saved struct {
	v1.WorkflowSummary
	Valid    bool              `json:"valid"`
	Problems workflow.Problems `json:"problems"`
	// URL is where a person looks at it, and publishes it.
	URL string `json:"editor_url"`
}

func (s *Set) saveDraft(ctx context.Context, in struct {
	ID       string `json:"id" minLength:"1" doc:"The workflow's id, such as order_check. An id in the YAML is ignored."`
	YAML     string `json:"yaml" doc:"The whole workflow."`
	Revision int64  `json:"revision,omitempty" minimum:"1" doc:"The revision that you last read or saved. Leave it out to create the workflow."`
},
) (*saved, error) {
	current := &workflow.Workflow{ID: in.ID, Name: in.ID}
	if in.Revision > 0 {
		w, err := s.Workflow(ctx, in.ID, service.Draft)
		if err != nil {
			return nil, err
		}
		current = w.Document
	}
	checked, err := s.Revise(ctx, current, in.YAML)
	if err != nil {
		return nil, err
	}
	var w *service.Workflow
	if in.Revision > 0 {
		w, err = s.SaveDraft(ctx, in.ID, in.Revision, checked.Document)
	} else {
		w, err = s.CreateDraft(ctx, checked.Document)
	}
	if err != nil {
		return nil, err
	}
	return &saved{s.views.Workflow(w.Workflow), checked.Plan != nil, checked.Problems, s.PublicURL() + "/workflows/" + url.PathEscape(w.ID)}, nil
}
