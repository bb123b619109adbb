package flowdrop

import (
	"cmp"
	"context"
	"net/http"
	"strconv"
	"strings"

	"github.com/weirflow/weir/internal/api"
	"github.com/weirflow/weir/internal/service"
	"github.com/weirflow/weir/internal/store"
	"github.com/weirflow/weir/value"
)

// mostExecutions bounds those in a session's row.
const mostExecutions = 100

func (d *doors) sessions() {
	d.add("GET /workflows/{id}/playground/sessions", service.NeedToViewSessions, d.listSessions)
	d.add("POST /workflows/{id}/playground/sessions", service.NeedToCreateSessions, d.createSession)
	d.add("POST /session/{id}/turn", service.NeedToTakeTurns, d.turn)
	d.add("POST /sessions/{id}/turn", service.NeedToTakeTurns, d.turn)
	for _, session := range []string{" /playground/sessions/{id}", " /sessions/{id}"} {
		d.add("GET"+session, service.NeedToViewSessions, d.readSession)
		d.add("DELETE"+session, service.NeedToDeleteSessions, d.deleteSession)
		d.add("GET"+session+"/runs", service.NeedToViewSessions, func(r request) (any, error) {
			session, err := d.Session(r.Context(), r.id())
			if err != nil {
				return nil, err
			}
			return d.executions(r.Context(), session)
		})
		d.add("GET"+session+"/interrupts", service.NeedToViewSessions, func(r request) (any, error) {
			return listInterrupts(r, "", func(status store.QuestionStatus, limit int) ([]*service.Question, error) {
				return d.SessionQuestions(r.Context(), r.id(), status, limit)
			})
		})
		d.add("GET"+session+"/messages", service.NeedToReadMessages, d.poll)
		d.add("GET"+session+"/messages/{message}", service.NeedToReadMessages, d.oneMessage(messageRow))
		d.add("GET"+session+"/messages/{message}/status", service.NeedToReadMessages, d.oneMessage(messageStatusRow))
		d.add("POST"+session+"/messages", service.NeedToTakeTurns, d.sendMessage)
		d.add("POST"+session+"/stop", service.NeedToTakeTurns, d.stop)
		d.add("POST"+session+"/reset", service.NeedToTakeTurns, d.reset)
	}
}

func (d *doors) readSession(r request) (any, error) {
	session, err := d.Session(r.Context(), r.id())
	return d.sessionRow(r.Context(), session, err)
}

func (d *doors) deleteSession(r request) (any, error) {
	return done("Session deleted successfully", &value.Object{}), d.DeleteSession(r.Context(), r.id())
}

// done has both the message that FlowDrop's OpenAPI file names and the data that its editor reads.
func done(message string, data *value.Object) reply {
	return reply{http.StatusOK, value.ObjectOf("success", true, "data", data, "message", message)}
}

// sessionStatus has no word for a turn that was stopped, and idle would mean that none had run (STORE-12).
func sessionStatus(status store.TurnStatus) string {
	if status == store.TurnCancelled {
		return string(store.TurnCompleted)
	}
	return string(status)
}

// sessionRow writes the nine keys of PLAY-2.
func (d *doors) sessionRow(ctx context.Context, s *service.Session, err error) (*value.Object, error) {
	if err != nil {
		return nil, err
	}
	executions, err := d.executions(ctx, s)
	return value.ObjectOf(
		"id", s.ID, "workflowId", s.WorkflowID, "name", cmp.Or(s.Name, "New session"), "status", sessionStatus(s.Status),
		"createdAt", stamp(s.CreatedAt), "updatedAt", stamp(s.ChangedAt), "metadata", s.Metadata, "executions", executions,
		"owner", value.ObjectOf("id", orNull(s.OwnerID), "name", orNull(s.OwnerName)),
	), err
}

func (d *doors) executions(ctx context.Context, s *service.Session) ([]any, error) {
	turns, err := d.Turns(ctx, s, mostExecutions)
	return api.Project(turns, func(turn *store.Message) any {
		return value.ObjectOf("id", turn.TurnID, "startedAt", stamp(turn.CreatedAt), "status", string(turn.Status))
	}), err
}

func (d *doors) listSessions(r request) (any, error) {
	filter := store.SessionFilter{WorkflowID: r.id(), Limit: r.number("limit", 20, 1, largestPage), Offset: r.offset()}
	ids, err := r.query("ids")
	if err != nil {
		return nil, err
	} else if r.URL.Query().Has("ids") {
		if filter.Serials = serialsOf(ids); len(filter.Serials) > mostInterrupts {
			return nil, invalid(`The parameter "ids" takes at most %d numbers.`, mostInterrupts)
		}
	}
	sessions, total, err := d.Sessions(r.Context(), filter)
	if err == nil && total == 0 {
		err = d.CheckWorkflowExists(r.Context(), r.id())
	}
	rows := make([]*value.Object, len(sessions))
	for i, session := range sessions {
		rows[i], err = d.sessionRow(r.Context(), session, err)
	}
	return page(rows, total, filter.Limit, filter.Offset), err
}

// serialsOf is never nil, so that a filter with nothing left in it picks nothing (PLAY-5).
func serialsOf(ids string) []int64 {
	serials := []int64{}
	for id := range strings.SplitSeq(ids, ",") {
		if serial, err := strconv.ParseInt(strings.TrimSpace(id), 10, 64); err == nil && serial > 0 {
			serials = append(serials, serial)
		}
	}
	return serials
}

func (d *doors) createSession(r request) (any, error) {
	body, err := r.optionalBody()
	if err != nil {
		return nil, err
	}
	name, isText := body.Get("name").(string)
	metadata, isObject := asObject(body.Get("metadata"))
	if !isText && body.Get("name") != nil || !isObject {
		return nil, invalid(`A session's "name" is text, and its "metadata" an object.`)
	}
	session, err := d.CreateSession(r.Context(), service.NewSession{WorkflowID: r.id(), Name: name, Metadata: metadata})
	row, err := d.sessionRow(r.Context(), session, err)
	return success(http.StatusCreated, row), err
}
