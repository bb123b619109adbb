package engine

import (
	"context"
	"errors"
	"fmt"

	"github.com/weirflow/weir/internal/graph/plan"
	"github.com/weirflow/weir/node"
)

// Models are the host's providers. A call that fails still says what it used.
type Models interface {
	node.Models
	// Check says why a model cannot be used, as a [*node.Error], without calling it.
	Check(ctx context.Context, use node.ModelUse) error
}

// Lineage is a [Workflows] that can tell, before a run, which plans its descendants will have.
type Lineage interface {
	Descendants(ctx context.Context, definition string, p *plan.Plan) []*plan.Plan
}

// ModelError refuses a launch that needs a model which cannot be used.
type ModelError struct{ Message string }

func (e *ModelError) Error() string { return e.Message }

// checkModels names a missing key or model before anything has run.
func (e *Engine) checkModels(ctx context.Context, p *plan.Plan, launch *Launch) error {
	hasChildren := false
	for n := range p.All {
		if launch.Pinned[n.ID] != nil {
			continue
		}
		if err := e.checkModelsOf(ctx, n, ""); err != nil {
			return err
		}
		hasChildren = hasChildren || n.Has(node.RunsWorkflows)
	}
	lineage, known := e.Workflows.(Lineage)
	if !known || !hasChildren {
		return nil
	}
	for _, child := range lineage.Descendants(ctx, launch.Definition, p) {
		for n := range child.All {
			if err := e.checkModelsOf(ctx, n, fmt.Sprintf(" of the sub-workflow %q", child.Graph.Workflow.ID)); err != nil {
				return err
			}
		}
	}
	return nil
}

func (e *Engine) checkModelsOf(ctx context.Context, n *plan.Node, where string) error {
	for _, use := range n.Models {
		// Any other failure, as of the database, may have passed by the time that the node runs.
		if refusal, ok := errors.AsType[*node.Error](e.Models.Check(ctx, use)); ok && refusal.Code == node.CodeNoModel {
			return &ModelError{fmt.Sprintf("Node %q%s cannot run. %s", n.ID, where, refusal.Message)}
		}
	}
	return nil
}

// models is a call as its node's way to the providers.
type models call

func (m *models) Chat(ctx context.Context, request node.ChatRequest) (reply node.ChatReply, err error) {
	finish := (*call)(m).stream(&request)
	err = m.metered(&reply.Receipt, func(host Models) error {
		reply, err = host.Chat(ctx, request)
		return err
	})
	if err == nil {
		finish()
	}
	return reply, err
}

func (m *models) Embed(ctx context.Context, model string, texts []string) (result node.Embeddings, err error) {
	err = m.metered(&result.Receipt, func(host Models) error {
		result, err = host.Embed(ctx, model, texts)
		return err
	})
	return result, err
}

func (m *models) Moderate(ctx context.Context, model, text string) (result node.Moderation, err error) {
	err = m.metered(&result.Receipt, func(host Models) error {
		result, err = host.Moderate(ctx, model, text)
		return err
	})
	return result, err
}

func (m *models) Rerank(ctx context.Context, model, query string, texts []string) (result node.Ranking, err error) {
	err = m.metered(&result.Receipt, func(host Models) error {
		result, err = host.Rerank(ctx, model, query, texts)
		return err
	})
	return result, err
}

// metered makes a call unless the budget is spent, and records the receipt that the call fills in.
func (m *models) metered(receipt *node.Receipt, ask func(Models) error) error {
	c, unlock := (*recorder)(m).locked()
	d := c.driver
	spent := d.overspent(c.NodeID)
	unlock()
	if spent != nil {
		return &node.Error{Code: spent.Code, Message: spent.Message, Details: spent.Details}
	}
	err := ask(d.engine.Models)
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.noticeContext(); d.broken == nil && receipt.Usage.Calls > 0 {
		d.emit(c.record(Used, func(r *Record) { r.Model, r.Usage = receipt.FullName(), receipt.Usage }))
		d.nudge()
	}
	return err
}
