package store

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/weirflow/weir/internal/engine"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

// QuestionStatus is where a question stands.
type QuestionStatus string

// The statuses.
const (
	Pending   QuestionStatus = "pending"
	Resolved  QuestionStatus = "resolved"
	Expired   QuestionStatus = "expired"
	Cancelled QuestionStatus = "cancelled"
)

// Question is a question's row. It is masked.
type Question struct {
	*engine.Question
	RunID, RootID, WorkflowID, OwnerID string
	Status                             QuestionStatus
	CreatedAt, SettledAt               Time
	SettledBy                          string
	Answer                             any
	// SessionID is empty unless it was asked in a turn.
	SessionID string
}

func newQuestion(run *Run, q *engine.Question) *Question {
	return &Question{Question: q, RunID: run.ID, RootID: run.RootID, WorkflowID: run.WorkflowID, OwnerID: run.OwnerID}
}

func (tx *Tx) addQuestion(q *Question) error {
	var dueAt Time
	if !q.ExpiresAt.IsZero() {
		dueAt = max(1, engine.InstantOf(q.ExpiresAt))
	}
	body, err := value.Marshal(q.Question)
	s := steps{err}
	s.exec(tx, `INSERT INTO questions VALUES ($1, $2, $3, $4, $5, $6, 'pending', {now}, $7, 0, '', $8, NULL)`,
		q.ID, q.RunID, q.RootID, q.WorkflowID, q.OwnerID, string(q.Kind), dueAt, body)
	for _, name := range q.Approvers {
		s.exec(tx, `INSERT INTO approvers VALUES ($1, $2) ON CONFLICT DO NOTHING`, q.ID, approverName(name))
	}
	return s.err
}

// approverName is safe in a column and an index, whatever a run has computed.
// One that this changes matches nobody.
func approverName(name string) string {
	const longest = 320
	if len(name) > longest || strings.ContainsRune(name, 0) {
		return ""
	}
	return strings.ToLower(name)
}

const questionColumns = `run_id, root_id, workflow_id, owner_id, status, created_at, settled_at, settled_by, body, answer,
	COALESCE((SELECT session_id FROM messages WHERE messages.id = questions.id), '')`

func scanQuestion(scan scanner) (*Question, error) {
	q := &Question{}
	var body, answer []byte
	err := scan(&q.RunID, &q.RootID, &q.WorkflowID, &q.OwnerID, &q.Status, &q.CreatedAt, &q.SettledAt, &q.SettledBy, &body, &answer, &q.SessionID)
	if err == nil && answer != nil {
		q.Answer, err = value.ParseJSON(answer)
	}
	if err == nil {
		err = value.Unmarshal(body, &q.Question)
	}
	return q, err
}

// Question returns one.
func (q Queries) Question(ctx context.Context, id string) (*Question, error) {
	return one(ctx, q, scanQuestion, `SELECT `+questionColumns+` FROM questions WHERE id = $1`, id)
}

// DueQuestions lists, oldest first, the open questions whose time has come.
func (q Queries) DueQuestions(ctx context.Context, limit int) ([]string, error) {
	return all(ctx, q, scanText, `SELECT id FROM questions WHERE status = 'pending' AND due_at > 0 AND due_at <= {now} ORDER BY due_at LIMIT $1`, limit)
}

// Answer settles an open question and tells its run. One that is settled already
// gives [ErrConflict], so of several answers, a cancellation and an expiry, one wins (DUR-1).
// The run gets the answer, and the question's row keeps what may be shown of it.
func (tx *Tx) Answer(q *Question, answer, shown any, userID string) error {
	if !q.ExpiresAt.IsZero() && q.Status == Pending && Now() >= engine.InstantOf(q.ExpiresAt) {
		return engine.ErrExpired
	}
	return tx.settle(q, Resolved, value.AppendJSON(nil, shown), engine.Mail{Kind: engine.Answered, Value: answer, User: userID})
}

// Expire settles a question that is due, unless it is settled already.
func (tx *Tx) Expire(id string) error {
	q, err := tx.Question(tx, id)
	if err != nil {
		return err
	}
	status := Expired
	if q.Kind == node.Timer {
		status = Resolved
	}
	if err := tx.settle(q, status, nil, engine.Mail{Kind: engine.Expired}); !errors.Is(err, ErrConflict) {
		return err
	}
	// Whatever happened, the sweep must not find it again (DUR-10).
	_, err = tx.exec(`UPDATE questions SET status = 'cancelled', settled_at = {now} WHERE id = $1 AND status = 'pending'`, id)
	return err
}

// PostponeQuestion has the sweeper leave a question that it cannot read for a while.
func (tx *Tx) PostponeQuestion(id string, wait time.Duration) error {
	_, err := tx.exec(`UPDATE questions SET due_at = {now} + $2 WHERE id = $1`, id, wait.Microseconds())
	return err
}

func (tx *Tx) settle(q *Question, status QuestionStatus, answer []byte, mail engine.Mail) error {
	run, err := tx.LockRun(q.RunID) // First, as in a commit, so that the two cannot deadlock.
	if err != nil {
		return err
	} else if run.Status.Final() || run.Signal == Cancel {
		return ErrConflict
	}
	if err := tx.change(ErrConflict, `UPDATE questions SET status = $2, answer = $3, settled_by = $4, settled_at = {now} WHERE id = $1 AND status = 'pending'`,
		q.ID, string(status), orNull(answer), mail.User); err != nil {
		return err
	}
	mail.Question = q.ID
	return tx.Send(run, mail)
}
