package engine

import (
	"cmp"
	"fmt"

	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

// use counts a [Used] record, or what a child run has used. j is nil for a
// detached child, whose job has ended. The call that passes the budget fails the run.
func (r *Run) use(j *job, usage node.Usage) {
	r.Usage = r.Usage.Plus(usage)
	nodeID := ""
	if j != nil {
		j.Usage, nodeID = j.Usage.Plus(usage), j.Node.ID
	}
	if failure := r.overspent(nodeID); failure != nil {
		r.halt(StatusFailed, failure)
	}
}

// tokenBudget is 0 for none. A parent can only lower it.
func (r *Run) tokenBudget() int64 {
	given, own := r.Launch.TokenBudget, r.plan.Settings.TokenBudget
	return min(cmp.Or(given, own), cmp.Or(own, given))
}

// tokensLeft is a new child's budget.
func (r *Run) tokensLeft() int64 {
	if r.tokenBudget() == 0 {
		return 0
	}
	return max(r.tokenBudget()-r.Usage.Tokens(), 1)
}

func (r *Run) overspent(nodeID string) *Failure {
	budget, used := r.tokenBudget(), r.Usage.Tokens()
	if budget == 0 || used <= budget {
		return nil
	}
	return &Failure{
		Code: "token_budget_exceeded", NodeID: nodeID,
		Message: fmt.Sprintf("The run has used %d tokens, and its budget is %d.", used, budget),
		Details: value.ObjectOf("token_budget", budget, "tokens_used", used),
	}
}
