package service

import (
	"context"
	"slices"

	"github.com/weirflow/weir/internal/graph/plan"
)

// offeredKey marks the stored interface of a workflow that is a tool for MCP clients.
const offeredKey = "mcp_tool"

// Offered lists the published workflows that have opted in to being tools, by id.
func (s *Service) Offered(ctx context.Context) ([]*plan.Plan, error) {
	if _, err := Allow(ctx, ExecuteWorkflows); err != nil {
		return nil, err
	}
	current, err := s.site(ctx)
	if err != nil {
		return nil, err
	}
	var plans []*plan.Plan
	for _, id := range current.offered {
		switch d, err := s.published(ctx, id); {
		case err == nil:
			plans = append(plans, d.Plan)
		case RefusalOf(err).Reason <= Unavailable:
			return nil, err
		default: // One that has lost a node type must not hide the others.
			s.log.Warn("a workflow cannot be offered as a tool", "workflow_id", id, "error", err)
		}
	}
	return plans, nil
}

// OfferedAs returns one of them, or nil if there is none of this id.
func (s *Service) OfferedAs(ctx context.Context, id string) (*plan.Plan, error) {
	if _, err := Allow(ctx, ExecuteWorkflows); err != nil {
		return nil, err
	}
	current, err := s.site(ctx)
	if err != nil || !slices.Contains(current.offered, id) {
		return nil, err
	}
	d, err := s.published(ctx, id)
	if err != nil {
		return nil, err
	}
	return d.Plan, nil
}
