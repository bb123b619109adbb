package store

import (
	"cmp"
	"errors"
	"slices"

	"github.com/google/uuid"

	"github.com/weirflow/weir/internal/engine"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

const (
	// largestToolData bounds a call's arguments, and its outputs, in a transcript.
	largestToolData = 64 << 10
	// largestTurnArtifacts bounds those that one reply gathers (RT-TOOL-7).
	largestTurnArtifacts = 2 << 20
)

// ErrBusy refuses a turn while the session's last one has not ended.
var ErrBusy = errors.New("the session is in a turn")

// transcript is what one commit adds to a session.
type transcript struct {
	sessionID string
	messages  []*Message
	// settles is set if a question may have stopped waiting.
	settles bool
	// ending is how the turn ends, if it does so in this commit, and failure why.
	ending  TurnStatus
	failure *engine.Failure
}

// transcriptOf is nil outside a stored session. A run under the turn's own adds
// its tool calls and questions, and no replies: those are its result.
func transcriptOf(run *Run, batch *engine.Batch, asked []*Question) *transcript {
	if batch.Session == nil || !batch.Session.Transcribed {
		return nil
	}
	t := &transcript{sessionID: batch.Session.ID, settles: len(batch.Withdrawn) > 0}
	add := func(id, role string, status TurnStatus, job int, nodeID string) *Message {
		m := &Message{ID: id, Role: role, Status: status, MessageBody: MessageBody{RunID: run.ID, ParentID: run.ParentID, Job: job, NodeID: nodeID}}
		if n := batch.Plan.Node(nodeID); n != nil {
			m.NodeTypeID, m.NodeLabel = n.Type, n.Label
		}
		t.messages = append(t.messages, m)
		return m
	}
	addCall := func(call engine.ToolCall, status TurnStatus, outputs *value.Object) *Message {
		m := add(uuid.NewSHA1(uuid.Nil, []byte(engine.JobID(run.ID, call.Job))).String(), node.RoleTool, status, call.Job, call.Node)
		m.Tool = toolUse(call, outputs)
		return m
	}
	for i := range batch.Records {
		record := &batch.Records[i]
		if t.settles = t.settles || record.Kind == engine.Answered || record.Kind == engine.Expired; record.Calls == nil && record.Call == nil && record.Replies == nil {
			continue
		}
		record = batch.Mask.Record(record)
		for _, call := range record.Calls {
			if m := addCall(call, TurnRunning, nil); call.Refusal != "" { // It has no job.
				m.ID, m.Status, m.Error = engine.NewID(), TurnFailed, &engine.Failure{Message: call.Refusal, Code: "tool_call_refused"}
			}
		}
		if record.Call != nil && record.Kind == engine.Finished {
			m := addCall(*record.Call, TurnCompleted, record.Outputs)
			if m.Artifacts, m.Error = record.Artifacts, brief(record.Failure); m.Error != nil {
				m.Status = TurnFailed
			}
		}
		for _, reply := range record.Replies {
			if reply != "" && run.ParentID == "" {
				add(engine.NewID(), node.RoleAssistant, TurnCompleted, record.Job, record.Node).Content = reply
			}
		}
	}
	for _, q := range asked {
		if q.ForPerson() {
			add(q.ID, RoleQuestion, TurnAwaiting, q.Job, q.NodeID).Content = q.Message
		}
	}
	if batch.Status.Final() && run.ParentID == "" {
		t.ending, t.failure = cmp.Or(endings[batch.Status], TurnFailed), brief(batch.Failure)
	}
	return t
}

var endings = map[engine.Status]TurnStatus{engine.StatusCompleted: TurnCompleted, engine.StatusCancelled: TurnCancelled}

func brief(f *engine.Failure) *engine.Failure {
	if f == nil {
		return nil
	}
	return &engine.Failure{Message: f.Message, Code: f.Code, NodeID: f.NodeID, Retryable: f.Retryable}
}

func toolUse(call engine.ToolCall, outputs *value.Object) *ToolUse {
	use := &ToolUse{Name: call.Name, CallID: call.ID, Arguments: call.Arguments, Outputs: outputs}
	for _, data := range []**value.Object{&use.Arguments, &use.Outputs} {
		if *data != nil && len(value.AppendJSON(nil, *data)) > largestToolData {
			*data, use.Truncated = nil, true
		}
	}
	return use
}

// BeginTurn makes a new run the session's turn, and stores the message that began it.
func (tx *Tx) BeginTurn(sessionID, runID string, said Message) error {
	session, err := tx.LockSession(sessionID)
	if err != nil {
		return err
	} else if session.Status.Busy() {
		return ErrBusy
	}
	said.Role, said.Status, said.RunID, session.RunID = node.RoleUser, TurnRunning, runID, runID
	return tx.putMessages(session, TurnRunning, []*Message{&said})
}

// transcribe writes nothing for a session that is gone, or a run that is no part
// of its turn, such as a detached child.
func (tx *Tx) transcribe(c *Commit) error {
	t := c.transcript
	if t == nil || len(t.messages) == 0 && !t.settles && t.ending == "" {
		return nil
	}
	session, err := tx.LockSession(t.sessionID)
	if errors.Is(err, ErrNotFound) || err == nil && (session.RunID != c.run.RootID || !session.Status.Busy()) {
		return nil
	} else if err != nil {
		return err
	}
	var changed []*Message
	if t.ending != "" {
		changed, err = tx.TurnMessages(tx, session.RunID)
		changed = tx.closeTurn(t, changed)
	} else if changed = t.messages; t.settles {
		changed, err = tx.settledQuestions(session.RunID)
		changed = append(changed, t.messages...)
	}
	if err != nil {
		return err
	}
	return tx.putMessages(session, cmp.Or(t.ending, TurnRunning), changed)
}

func (tx *Tx) settledQuestions(turnID string) ([]*Message, error) {
	settled, err := all(tx, tx.Queries, scanMessage, `SELECT `+messageColumns+` FROM messages WHERE turn_id = $1 AND status = 'awaiting_input'
		AND NOT EXISTS (SELECT 1 FROM questions WHERE questions.id = messages.id AND questions.status = 'pending')`, turnID)
	for _, m := range settled {
		m.Status = TurnCompleted
	}
	return settled, err
}

// closeTurn returns the messages that a turn's last commit adds or changes.
func (tx *Tx) closeTurn(t *transcript, stored []*Message) (changed []*Message) {
	turn := slices.Clone(stored)
	for _, added := range t.messages {
		m := *added // The write may be tried again.
		if i := slices.IndexFunc(turn, func(old *Message) bool { return old.ID == m.ID }); i >= 0 {
			turn[i] = &m
		} else {
			turn = append(turn, &m)
		}
	}
	var reply *Message
	var artifacts []node.Artifact
	for _, m := range turn {
		if m.Role == node.RoleAssistant {
			reply = m
		}
		if artifacts = append(artifacts, m.Artifacts...); m.Revision == 0 || m.Status.Busy() {
			changed = append(changed, m)
		}
		switch {
		case m.Role == node.RoleUser:
			m.Status = t.ending
		case m.Role == RoleQuestion:
			m.Status = TurnCompleted
		case m.Status.Busy():
			m.Status = TurnCancelled
		}
	}
	if reply != nil && artifacts != nil {
		if reply.Artifacts = tx.fitting(artifacts, reply.RunID); !slices.Contains(changed, reply) {
			changed = append(changed, reply)
		}
	}
	if reply == nil || t.ending != TurnCompleted {
		changed = append(changed, &Message{ID: engine.NewID(), Role: RoleNotice, Status: t.ending, MessageBody: MessageBody{Content: notices[t.ending], Error: t.failure}})
	}
	return changed
}

var notices = map[TurnStatus]string{
	TurnCompleted: "The workflow ended without a reply.",
	TurnFailed:    "The workflow failed.",
	TurnCancelled: "The workflow was stopped.",
}

// fitting drops the newest, which stay with their calls.
func (tx *Tx) fitting(artifacts []node.Artifact, runID string) []node.Artifact {
	size := 0
	for i, artifact := range artifacts {
		if size += len(value.AppendJSON(nil, artifact.Payload)); size > largestTurnArtifacts {
			tx.store.log.Warn("a reply has no room for the last artifacts of its turn", "run_id", runID, "dropped", len(artifacts)-i)
			return artifacts[:i]
		}
	}
	return artifacts
}

// putMessages adds or replaces those of a locked session. Revisions are given
// under that lock, so a reader that follows them misses none (DUR-18).
func (tx *Tx) putMessages(session *Session, status TurnStatus, messages []*Message) error {
	var s steps
	revision, now := session.Changes, Now()
	for _, m := range messages {
		body, err := value.Marshal(&m.MessageBody)
		if revision++; err != nil {
			return err
		}
		s.exec(tx, `INSERT INTO messages VALUES ($1, $2, $3, $3, $4, $5, $6, $7, $8)
			ON CONFLICT (id) DO UPDATE SET revision = excluded.revision, status = excluded.status, body = excluded.body`,
			m.ID, session.ID, revision, session.RunID, m.Role, string(m.Status), now, body)
	}
	s.exec(tx, `UPDATE sessions SET status = $2, run_id = $3, changes = $4, changed_at = $5 WHERE id = $1`, session.ID, string(status), session.RunID, revision, now)
	tx.announce(News{SessionID: session.ID, Ended: !status.Busy()})
	return s.err
}
