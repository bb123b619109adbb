package flowdrop

import (
	"errors"
	"net/http"

	"github.com/weirflow/weir/internal/service"
	"github.com/weirflow/weir/value"
)

func (d *doors) bundles() {
	d.add("GET /workflows/{id}/export", service.Need{service.ViewWorkflows}, d.exportBundle)
	d.add("POST /workflows/import", service.Need{service.CreateWorkflows}, d.importBundle)
}

// exportBundle answers with no envelope, so that what is saved can be imported as it is.
func (d *doors) exportBundle(r request) (any, error) {
	data, _, err := d.ExportBundle(r.Context(), r.id())
	if err != nil {
		return nil, err
	}
	bundle, err := value.ParseJSON(data)
	return reply{http.StatusOK, bundle}, err
}

// importBundle takes the confirmation from the query, where a bundle cannot bring its own.
func (d *doors) importBundle(r request) (any, error) {
	confirm, err := r.query("confirm_untrusted")
	if err != nil {
		return nil, err
	}
	bundle, err := r.body()
	if err != nil {
		return nil, err
	}
	report, err := d.ImportBundle(r.Context(), bundle, service.BundleOptions{ConfirmUntrusted: confirm == "1" || confirm == "true"})
	if refused, hasMore := errors.AsType[*service.BundleRefusal](err); hasMore {
		failure := d.router.Failure(r.Context(), r.Pattern, err)
		return reply{failure.Status, bundleRefusal{enveloped(failure).(refusal), refused.Signature, refused.Hint, refused.Manifest}}, nil
	} else if err != nil {
		return nil, err
	}
	object, err := d.workflowObject(r, report.Main)
	return success(http.StatusCreated, object), err
}

type bundleRefusal struct {
	refusal
	Signature *service.Signature    `json:"signature,omitzero"`
	Hint      string                `json:"hint,omitzero"`
	Manifest  *service.Capabilities `json:"manifest,omitzero"`
}
