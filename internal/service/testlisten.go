package service

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/weirflow/weir/internal/engine"
	"github.com/weirflow/weir/internal/graph"
	"github.com/weirflow/weir/internal/store"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

// ListenFor is how long a test listener waits for its event.
const ListenFor = 5 * time.Minute

// Where a test listener stands.
const (
	Listening = "listening"
	Captured  = "captured"
	Expired   = "expired"
	// Closed has been stopped, or replaced by a newer generation.
	Closed = "closed"
)

// TestListener waits for one event of a draft's trigger. It starts no run.
type TestListener struct {
	Generation, Status string
	ExpiresAt          store.Time
	// Refusal says why the last request was not taken.
	Refusal string
	Event   *value.Object
}

// mayListen needs both permissions of a test, since what is captured may be meant for the published version.
func mayListen(ctx context.Context) error {
	if _, err := Allow(ctx, EditWorkflows); err != nil {
		return err
	}
	_, err := Allow(ctx, ExecuteWorkflows)
	return err
}

// listeningNode returns a node of the saved draft, which need not be valid. It is nil unless that can listen.
func (s *Service) listeningNode(ctx context.Context, workflowID, nodeID string) (*graph.Node, error) {
	current, err := s.site(ctx)
	if err != nil {
		return nil, err
	}
	w, err := s.workflow(ctx, workflowID, Draft)
	if err != nil {
		return nil, err
	} else if n := graph.Bind(w.Document, current.catalog).Node(nodeID); n != nil && n.Has(node.SupportsTestListen) {
		return n, nil
	}
	return nil, nil
}

// Listen opens a new generation of a node's listener, which closes any other.
func (s *Service) Listen(ctx context.Context, workflowID, nodeID string) (*TestListener, error) {
	if err := mayListen(ctx); err != nil {
		return nil, err
	} else if n, err := s.listeningNode(ctx, workflowID, nodeID); err != nil {
		return nil, err
	} else if n == nil {
		return nil, Refuse(Invalid, "CANNOT_LISTEN", "The saved draft has no node %q that can listen for a test event.", nodeID)
	}
	now := time.Now()
	l := store.TestListener{WorkflowID: workflowID, NodeID: nodeID, Generation: engine.NewID(), ExpiresAt: engine.InstantOf(now.Add(ListenFor))}
	return &TestListener{Generation: l.Generation, Status: Listening, ExpiresAt: l.ExpiresAt},
		s.audited(ctx, "workflow.listen", workflowID, value.ObjectOf("node_id", nodeID), func(tx *store.Tx) error {
			return tx.OpenTestListener(l, engine.InstantOf(now.Add(-ListenFor)))
		})
}

// Listener returns where one generation stands.
func (s *Service) Listener(ctx context.Context, workflowID, nodeID, generation string) (*TestListener, error) {
	if err := mayListen(ctx); err != nil {
		return nil, err
	}
	row, err := s.store.TestListener(ctx, workflowID, nodeID)
	if errors.Is(err, store.ErrNotFound) || err == nil && row.Generation != generation {
		return &TestListener{Generation: generation, Status: Closed}, nil
	} else if err != nil {
		return nil, err
	}
	l := &TestListener{Generation: generation, Status: Listening, ExpiresAt: row.ExpiresAt, Refusal: row.Refusal}
	if row.Event != nil {
		l.Status, err = Captured, value.Unmarshal(row.Event, &l.Event)
	} else if row.ExpiresAt <= store.Now() {
		l.Status = Expired
	}
	return l, err
}

// StopListening closes one generation, and forgets what it captured.
func (s *Service) StopListening(ctx context.Context, workflowID, nodeID, generation string) error {
	if err := mayListen(ctx); err != nil {
		return err
	}
	return s.store.Write(ctx, func(tx *store.Tx) error { return tx.CloseTestListener(workflowID, nodeID, generation) })
}

// offerRequest has the draft's node judge a request. The refusal is nil if its listener has taken that.
func (s *Service) offerRequest(ctx context.Context, hook store.Hook, req *node.Request) (*Refusal, error) {
	n, err := s.listeningNode(ctx, hook.WorkflowID, hook.NodeID)
	if n == nil {
		return errRefused, err
	}
	keepFiles := s.holdFiles(ctx, req)
	verdict, secrets, err := s.judge(ctx, hook, n, req)
	if err == nil && verdict.Accept {
		err = keepFiles(verdict.Event)
	}
	if err != nil {
		return nil, err
	}
	var refusal *Refusal
	l := store.TestListener{WorkflowID: hook.WorkflowID, NodeID: hook.NodeID, Generation: hook.Generation}
	if verdict.Accept {
		l.Event = value.AppendJSON(nil, engine.NewMask(secrets).Object(verdict.Event))
	} else {
		l.Refusal, refusal = strings.ReplaceAll(verdict.Reason, "\x00", "\uFFFD"), refusalOf(verdict)
	}
	if err = s.store.Write(ctx, func(tx *store.Tx) error { return tx.TellTestListener(l) }); errors.Is(err, store.ErrNotFound) {
		return errRefused, nil // Another request came first.
	}
	return refusal, err
}

// offerEvent gives a copy of an event to each draft that is listening for one of its topic.
func (s *Service) offerEvent(ctx context.Context, event Event) error {
	open, err := s.store.OpenTestListeners(ctx)
	for _, l := range open {
		n, failure := s.listeningNode(ctx, l.WorkflowID, l.NodeID)
		if n != nil && slices.Contains(n.Kind.Processor.Topics(n.Effective), event.Topic) {
			l.Event = value.AppendJSON(nil, orEmpty(event.Data))
			failure = s.store.Write(ctx, func(tx *store.Tx) error { return tx.TellTestListener(l) })
		}
		if !errors.Is(failure, store.ErrNotFound) {
			err = errors.Join(err, failure)
		}
	}
	return err
}
