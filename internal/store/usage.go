package store

import (
	"context"
	"math/rand/v2"
	"strings"

	"github.com/weirflow/weir/internal/engine"
	"github.com/weirflow/weir/node"
)

const usageShards = 8

// Usage is what one workflow's runs used of one model, on one day in UTC.
type Usage struct {
	Day               Time
	WorkflowID, Model string
	node.Usage
}

// usageOf counts each call in the run that made it, and so not again in its parent.
func usageOf(run *Run, batch *engine.Batch) (used []Usage) {
	for i := range batch.Records {
		if r := &batch.Records[i]; r.Kind == engine.Used {
			used = append(used, Usage{r.At, run.WorkflowID, strings.ReplaceAll(batch.Mask.Text(r.Model), "\x00", ""), r.Usage})
		}
	}
	return used
}

func (tx *Tx) addUsage(used []Usage) error {
	var s steps
	for _, u := range used {
		s.exec(tx, `INSERT INTO model_usage VALUES ($1, $2, $3, $4, $5, $6, $7) ON CONFLICT (day, workflow_id, model, shard) DO UPDATE SET
			input_tokens = model_usage.input_tokens + excluded.input_tokens, output_tokens = model_usage.output_tokens + excluded.output_tokens,
			calls = model_usage.calls + excluded.calls`,
			int64(u.Day/day), u.WorkflowID, u.Model, rand.N(usageShards), u.InputTokens, u.OutputTokens, u.Calls)
	}
	return s.err
}

// UsageSince lists, oldest first, from the start of the day that holds this time.
func (q Queries) UsageSince(ctx context.Context, since Time) ([]Usage, error) {
	return all(ctx, q, func(scan scanner) (u Usage, err error) {
		err = scan(&u.Day, &u.WorkflowID, &u.Model, &u.InputTokens, &u.OutputTokens, &u.Calls)
		u.Day *= day
		return u, err
	}, `SELECT day, workflow_id, model, CAST(sum(input_tokens) AS BIGINT), CAST(sum(output_tokens) AS BIGINT), CAST(sum(calls) AS BIGINT)
		FROM model_usage WHERE day >= $1 GROUP BY day, workflow_id, model ORDER BY day, workflow_id, model`, int64(since/day))
}
