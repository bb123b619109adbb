package flowdrop

import (
	"net/http"

	"github.com/weirflow/weir/internal/engine"
	"github.com/weirflow/weir/internal/service"
	"github.com/weirflow/weir/internal/store"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

type turnResult struct {
	SessionID     string          `json:"sessionId"`
	UserMessageID string          `json:"userMessageId"`
	PipelineID    string          `json:"pipelineId"`
	Status        string          `json:"status"`
	Replies       []*value.Object `json:"assistantMessages"`
	Artifacts     []node.Artifact `json:"artifacts"`
	Outputs       *value.Object   `json:"outputs,omitzero"`
	Error         *engine.Failure `json:"error,omitzero"`
}

func (d *doors) takeTurn(r request, body *value.Object) (*service.TurnOutcome, error) {
	turn := service.Turn{Wait: r.flag("wait"), IdempotencyKey: r.Header.Get("Idempotency-Key"), Label: true}
	for key, v := range body.All() {
		fits := true
		switch {
		case v == nil:
		case key == "content":
			turn.Content, fits = v.(string)
		case key == "inputs":
			turn.Inputs, fits = asObject(v)
		case key == "wait":
			turn.Wait, fits = v.(bool)
		default:
			return nil, invalid(`A turn takes no %.80q. A workflow's inputs go under "inputs".`, key)
		}
		if !fits {
			return nil, invalid("The turn's %q cannot be of the type %s.", key, value.TypeOf(v))
		}
	}
	return d.TakeTurn(r.Context(), r.id(), turn)
}

func (d *doors) turn(r request) (any, error) {
	body, err := r.optionalBody()
	if err != nil {
		return nil, err
	}
	turn, err := d.takeTurn(r, body)
	if err != nil {
		return nil, err
	}
	said := turn.Messages[0]
	result := &turnResult{SessionID: said.SessionID, UserMessageID: said.ID, PipelineID: turn.RunID, Status: string(store.TurnRunning), Artifacts: turn.Artifacts()}
	for _, m := range turn.Messages {
		if m.Role == node.RoleAssistant {
			result.Replies = append(result.Replies, messageRow(m))
		} else if m.Status == store.TurnAwaiting {
			result.Status = string(m.Status)
		}
	}
	if !turn.Status.Final() {
		return success(http.StatusAccepted, result), nil
	}
	result.Status, result.Outputs, result.Error = string(said.Status), turn.Outputs, turn.Failure
	return success(http.StatusOK, result), nil
}

func (d *doors) sendMessage(r request) (any, error) {
	body, err := r.body()
	if err != nil {
		return nil, err
	}
	turn, err := d.takeTurn(r, body)
	if err != nil {
		return nil, err
	}
	return messageRow(turn.Messages[0]), nil
}

func (d *doors) stopTurn(r request) (session *service.Session, stopped bool, err error) {
	if _, err := r.optionalBody(); err != nil {
		return nil, false, err
	}
	return d.StopTurn(r.Context(), r.id())
}

func (d *doors) stop(r request) (any, error) {
	session, stopped, err := d.stopTurn(r)
	if err != nil {
		return nil, err
	} else if !stopped {
		return nil, service.Refuse(service.Conflict, "SESSION_NOT_RUNNING", "No execution is running")
	}
	return done("Execution stopped", value.ObjectOf("sessionId", session.ID, "sessionStatus", sessionStatus(session.Status))), nil
}

// reset frees a session whatever its state, and keeps its messages.
func (d *doors) reset(r request) (any, error) {
	session, stopped, err := d.stopTurn(r)
	if err != nil {
		return nil, err
	}
	count := 0
	if stopped {
		count++
	}
	return done("Session reset", value.ObjectOf("sessionId", session.ID, "sessionStatus", sessionStatus(session.Status), "resetCount", count)), nil
}
