package service

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/google/uuid"

	"github.com/weirflow/weir/internal/graph"
	"github.com/weirflow/weir/internal/store"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
	"github.com/weirflow/weir/workflow"
)

// AssistantID is that of the editor's assistant. No stored workflow can have it,
// so only [Service.AskAssistant] starts one of its runs.
const AssistantID = ".assistant"

// assistant is a workflow, and the nodes that only it may use.
type assistant struct {
	document   *value.Object
	processors []*node.Processor
}

// SetAssistant installs it, before any run moves. Its inputs are
// "document", which is the draft, and "permissions", which [Service.Assisted] reads.
func (s *Service) SetAssistant(text []byte, processors ...*node.Processor) error {
	c, err := s.config.Catalog.WithProcessors(processors...)
	if err != nil {
		return err
	}
	w, err := workflow.Parse(AssistantID, text)
	if err != nil {
		return err
	}
	w, _ = graph.Load(w, c)
	w.ID = AssistantID
	s.assistant = assistant{w.Object(), processors}
	return nil
}

// Assisted returns a context in which one of the assistant's jobs acts for its
// user, with what they held when they asked and hold still (DUR-20).
func (s *Service) Assisted(ctx context.Context) (context.Context, error) {
	job := node.JobFrom(ctx)
	userID := job.Memory.Session().UserID
	if userID == System.ID {
		return As(ctx, System), nil
	}
	var scopes []Permission
	a, err := s.access(ctx)
	if err = errors.Join(err, value.Decode(job.Inputs.Get("permissions"), &scopes)); err != nil {
		return nil, err
	} else if user := a.user(userID); user != nil && !user.Disabled && len(scopes) > 0 {
		return As(ctx, a.actor(user, scopes)), nil
	}
	return nil, Refuse(Forbidden, "FORBIDDEN", "The user who asked can no longer sign in.")
}

// assistantChat returns a workflow's draft, and the id of the caller's one session about it.
func (s *Service) assistantChat(ctx context.Context, workflowID string) (w *Workflow, sessionID string, err error) {
	actor, err := Allow(ctx, EditWorkflows)
	if err != nil {
		return nil, "", err
	} else if w, err = s.Workflow(ctx, workflowID, Draft); err != nil {
		return nil, "", err
	}
	// With its time, a new workflow does not inherit the talk about a deleted one of its id.
	return w, uuid.NewSHA1(uuid.Nil, value.AppendJSON(nil, []any{AssistantID, actor.ID, w.ID, int64(w.CreatedAt)})).String(), nil
}

// AssistantTranscript opens the caller's conversation about a workflow. It is nil before the first message.
func (s *Service) AssistantTranscript(ctx context.Context, workflowID string) (*Transcript, error) {
	_, id, err := s.assistantChat(ctx, workflowID)
	if err != nil {
		return nil, err
	}
	session, err := s.store.Session(ctx, id)
	if errors.Is(err, store.ErrNotFound) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return s.assistantTranscript(ctx, session), nil
}

func (s *Service) assistantTranscript(ctx context.Context, session *store.Session) *Transcript {
	t := s.transcript(ctx, session)
	t.seesJobs = true // They hold only what was read with this reader's own permissions.
	return t
}

// AskAssistant takes a turn about the draft, or about turn.Document in its place.
func (s *Service) AskAssistant(ctx context.Context, workflowID string, turn Turn) (*TurnOutcome, error) {
	w, id, err := s.assistantChat(ctx, workflowID)
	if err != nil {
		return nil, err
	} else if strings.TrimSpace(turn.Content) == "" {
		return nil, Refuse(Invalid, codeEmpty, "Write what the assistant should do.")
	}
	draft, err := s.draftOr(ctx, w, turn.Document)
	if err == nil {
		_, err = s.Outline(ctx, draft)
	}
	if err == nil {
		turn.builtIn, err = s.define(ctx, &site{catalog: s.config.Catalog}, pins{Main: pinned{Document: s.assistant.document}}) // A site's own types cannot change it.
	}
	if err != nil {
		return nil, err
	}
	actor := ActorOf(ctx)
	turn.Document, turn.Inputs = nil, value.ObjectOf("document", draft.Object(), "permissions", actor.Permissions)
	session := &store.Session{
		ID: id, WorkflowID: AssistantID, OwnerID: actor.ID, Name: nameFrom("About " + w.Name), Metadata: value.ObjectOf("workflow_id", w.ID),
	}
	outcome, err := s.takeTurn(ctx, session, turn, func(tx *store.Tx) error {
		err := tx.Lock("session " + id)
		if err == nil {
			_, err = tx.Session(tx, id)
		}
		if errors.Is(err, store.ErrNotFound) {
			_, err = tx.AddSession(*session)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	rows, err := s.store.TurnMessages(ctx, outcome.RunID)
	if err != nil {
		return nil, err
	} else if len(rows) == 0 {
		return nil, noSession()
	}
	messages, err := s.assistantTranscript(ctx, session).show(ctx, rows)
	return &TurnOutcome{outcome, messages}, err
}

// draftOr leaves out the tokens, which neither a model nor the history of its run may hold.
func (s *Service) draftOr(ctx context.Context, w *Workflow, given *value.Object) (*workflow.Workflow, error) {
	current, err := s.site(ctx)
	if err != nil {
		return nil, err
	}
	draft, err := Launch{WorkflowID: w.ID, Document: given}.trial(w.Document)
	dropTokens(current.catalog, draft)
	return draft, err
}

// ClearAssistant stops the conversation, and forgets it.
func (s *Service) ClearAssistant(ctx context.Context, workflowID string) error {
	t, err := s.AssistantTranscript(ctx, workflowID)
	if t == nil {
		return err
	} else if _, _, err := s.stopTurn(ctx, t.Session.ID); err != nil { // First, or its last words would open the next conversation.
		return err
	}
	return instead(s.store.Write(ctx, func(tx *store.Tx) error { return tx.DeleteSession(t.Session.ID) }), store.ErrNotFound, noSession())
}

// ProposalType is that of the artifact whose payload is a [Proposal].
const ProposalType = "proposal"

// Proposal is a valid next state of a draft. Its JSON form is a stored format.
type Proposal struct {
	Summary string `json:"summary"`
	YAML    string `json:"yaml"`
	// From and To are digests of the outlines before and after, which moving a node does not change.
	From string `json:"from"`
	To   string `json:"to"`
}

// Propose checks that the caller could save an edited outline, and that it is valid.
func (s *Service) Propose(ctx context.Context, draft *workflow.Workflow, summary, text string) (*Proposal, *Checked, error) {
	checked, err := s.Revise(ctx, draft, text)
	if err != nil {
		return nil, nil, err
	} else if checked.Plan == nil {
		return nil, nil, invalidWorkflow(checked.Problems)
	}
	from, unwritten := s.Outline(ctx, draft)
	to, err := s.Outline(ctx, checked.Document)
	if err = cmp.Or(unwritten, err, checkNames(checked.Document), guard(ActorOf(ctx), checked.Plan.Graph.Catalog, draft, checked.Document)); err != nil {
		return nil, nil, err
	} else if from == to {
		return nil, nil, Refuse(Invalid, "NO_CHANGE", "That is the draft as it is.")
	}
	return &Proposal{summary, text, digest(from), digest(to)}, checked, nil
}

// Proposed returns the draft, or the given document, as a message's proposal
// would leave it. It stores nothing: to accept it, the author saves it.
func (s *Service) Proposed(ctx context.Context, workflowID, messageID string, given *value.Object) (*Checked, error) {
	w, id, err := s.assistantChat(ctx, workflowID)
	if err != nil {
		return nil, err
	}
	none := Refuse(NotFound, "PROPOSAL_NOT_FOUND", "There is no such proposal.")
	message, err := s.store.Message(ctx, id, messageID)
	if err != nil {
		return nil, instead(err, store.ErrNotFound, none)
	}
	var proposal *Proposal
	for _, artifact := range slices.Backward(message.Artifacts) {
		if artifact.Type == ProposalType && value.Decode(artifact.Payload, &proposal) == nil {
			break
		}
	}
	if proposal == nil {
		return nil, none
	}
	draft, err := s.draftOr(ctx, w, given)
	if err != nil {
		return nil, err
	}
	switch outline, err := s.Outline(ctx, draft); {
	case err != nil:
		return nil, err
	case digest(outline) == proposal.To:
		return nil, Refuse(Conflict, "PROPOSAL_APPLIED", "The draft has this change already.")
	case digest(outline) != proposal.From:
		return nil, Refuse(Conflict, "PROPOSAL_STALE", "The draft has changed since this was proposed, and accepting it would undo that. Ask the assistant again.")
	}
	_, checked, err := s.Propose(ctx, draft, proposal.Summary, proposal.YAML)
	return checked, err
}
