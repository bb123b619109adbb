package flowdrop

import (
	"context"
	"net/http"

	"github.com/weirflow/weir/internal/service"
	"github.com/weirflow/weir/value"
)

var (
	viewRuns = service.Need{service.ViewAnyRun, service.ViewOwnRun}
	viewJobs = service.Need{service.ViewAnyJob, service.ViewOwnJob}
)

func (d *doors) signals() {
	pause := service.Need{service.PauseAnyRun, service.PauseOwnRun}
	d.signal("cancel", service.Need{service.CancelAnyRun, service.CancelOwnRun}, http.StatusAccepted, d.Cancel)
	d.signal("pause", pause, http.StatusAccepted, d.Pause)
	d.signal("resume", pause, http.StatusOK, d.Resume)
}

func (d *doors) signal(name string, need service.Need, status int, send func(ctx context.Context, id, reason string) (*service.Run, error)) {
	// The prefix really is reversed.
	d.add("POST ^/flowdrop/api/pipelines/{id}/"+name, need, func(r request) (any, error) {
		body, err := r.optionalBody()
		if err != nil {
			return nil, err
		}
		reason, isText := body.Get("reason").(string)
		if !isText && body.Get("reason") != nil {
			return nil, invalid(`The "reason" must be text.`)
		}
		run, err := send(r.Context(), r.id(), reason)
		if err != nil {
			return nil, err
		}
		return success(status, value.ObjectOf("pipeline_id", run.ID, "signal", name, "reason", orNull(reason))), nil
	})
}
