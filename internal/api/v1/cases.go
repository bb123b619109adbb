package v1

import "context"

// RunCase is a run as a file of test cases.
type RunCase struct {
	Name  string   `json:"name" doc:"The file's name, if that of the workflow's file is its id."`
	Text  string   `json:"text"`
	Notes []string `json:"notes" doc:"Where the case is not the run, or does not pass."`
}

func (d *doors) cases() {
	add(d, door{route: "GET /runs/{id}/case", id: "getRunCase", summary: "Get a run as a case for weir test", need: viewRuns},
		func(ctx context.Context, in *struct {
			ByID
			Name string `query:"name" maxLength:"200" doc:"The case's name."`
		}) (*RunCase, error) {
			run, saved, err := d.CaseOf(ctx, in.ID, in.Name)
			if err != nil {
				return nil, err
			}
			return &RunCase{run.WorkflowID + ".test.yaml", saved.Text, saved.Notes}, nil
		})
}
