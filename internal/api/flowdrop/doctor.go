package flowdrop

import (
	"cmp"
	"strings"

	"github.com/weirflow/weir/internal/api"
	"github.com/weirflow/weir/internal/graph/doctor"
	"github.com/weirflow/weir/internal/service"
	"github.com/weirflow/weir/value"
	"github.com/weirflow/weir/workflow"
)

func (d *doors) doctor() {
	d.add("POST /workflow/{id}/diagnose", service.Need{service.ViewWorkflows}, d.diagnose)
	d.add("POST /workflow/{id}/remedy", service.Need{service.EditWorkflows}, d.remedy)
}

// patient returns the draft that was sent, or else the stored one.
func (d *doors) patient(r request, draft *value.Object) (*workflow.Workflow, error) {
	if draft.Len() == 0 {
		stored, err := d.Workflow(r.Context(), r.id(), service.Draft)
		if err != nil {
			return nil, err
		}
		return stored.Document, nil
	}
	w, err := workflow.FromObject(draft)
	if err == nil {
		w.ID = r.id()
	}
	return w, err
}

// diagnose takes the draft as the body, or under "draft" as a remedy does.
func (d *doors) diagnose(r request) (any, error) {
	body, err := r.optionalBody()
	if err != nil {
		return nil, err
	}
	w, err := d.patient(r, cmp.Or(body.Object("draft"), body))
	if err != nil {
		return nil, err
	}
	found, err := d.Diagnose(r.Context(), w)
	return value.ObjectOf("problems", api.Project(found.Findings, func(f doctor.Finding) *value.Object {
		return value.ObjectOf("id", f.ID, "code", f.Code, "severity", f.Severity, "message", f.Message, "node", orNull(f.Node),
			"remedies", f.Remedies, "target", f.Target, "locator", f.Locator, "hint", f.Hint)
	})), err
}

func (d *doors) remedy(r request) (any, error) {
	body, err := r.body()
	if err != nil {
		return nil, err
	}
	code, target, remedy := body.Text("code"), body.Text("target"), body.Text("remedy")
	draft, isDraft := asObject(body.Get("draft"))
	given, areParams := asObject(body.Get("params"))
	if code == "" || target == "" || remedy == "" || !isDraft || !areParams {
		return nil, invalid(`A remedy needs the texts "code", "target" and "remedy". Its "draft" and "params" are objects.`)
	}
	w, err := d.patient(r, draft)
	if err != nil {
		return nil, err
	}
	params := map[string]string{}
	for name, v := range given.All() {
		params[name] = value.Text(v)
	}
	treatment, err := d.Treat(r.Context(), w, code+":"+strings.TrimPrefix(target, code+":"), remedy, params)
	if err != nil {
		return nil, err
	}
	return value.ObjectOf("operations", treatment.Operations, "draft", treatment.Result.Object()), nil
}
