package store

import (
	"context"
	"strings"
)

// QuestionFilter picks questions. Its zero fields pick all.
type QuestionFilter struct {
	Status QuestionStatus
	// RootID picks those of a run and of all the runs under it.
	RootID, RunID, WorkflowID string
	// SessionID picks those that were asked in its turns.
	SessionID string
	// ForPeople leaves out timers and callbacks.
	ForPeople bool
	// Answerer, unless nil, picks only those that it may answer.
	Answerer *Answerer
	// After is the last question of the page before.
	After *Question
	Limit int
}

// Answerer may answer the questions that name it, and some of those that name nobody.
type Answerer struct {
	// Names are in lower case. There is at least one.
	Names []string
	// OwnerID, unless empty, limits the others to those of its own runs.
	OwnerID string
	// Unowned adds those of runs that nobody started.
	Unowned bool
}

// Questions lists them oldest first.
func (q Queries) Questions(ctx context.Context, f QuestionFilter) ([]*Question, error) {
	var c conditions
	c.addText("root_id = ?", f.RootID)
	c.addText("run_id = ?", f.RunID)
	c.addText("workflow_id = ?", f.WorkflowID)
	c.addText("id IN (SELECT id FROM messages WHERE session_id = ? AND role = 'question')", f.SessionID)
	if f.Status == Pending {
		c.add("status = 'pending'")
	} else {
		c.addText("status = ?", string(f.Status))
	}
	if f.ForPeople {
		c.add(forPeople)
	}
	if f.After != nil {
		c.add("(created_at, id) > (?, ?)", f.After.CreatedAt, f.After.ID)
	}
	if a := f.Answerer; a != nil {
		names := make([]string, len(a.Names))
		for i, name := range a.Names {
			names[i] = c.bind(name)
		}
		const named = `EXISTS (SELECT 1 FROM approvers WHERE question_id = questions.id`
		c.add("("+named+" AND name IN ("+strings.Join(names, ", ")+")) OR NOT "+named+") AND (? IN ('', owner_id) OR ? AND owner_id = ''))", a.OwnerID, a.Unowned)
	}
	query := `SELECT ` + questionColumns + ` FROM questions` + c.where() + ` ORDER BY created_at, id LIMIT ` + c.bind(f.Limit)
	return all(ctx, q, scanQuestion, query, c.args...)
}

// forPeople is in the words of the inbox's index.
const forPeople = `kind <> 'timer' AND kind <> 'callback'`
