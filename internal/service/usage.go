package service

import (
	"context"
	"time"

	"github.com/weirflow/weir/internal/engine"
	"github.com/weirflow/weir/internal/store"
)

// Usage lists what was used in the last days, of which today, in UTC, is one.
func (s *Service) Usage(ctx context.Context, days int) (since time.Time, used []store.Usage, err error) {
	if _, err := Allow(ctx, ViewAnyRun); err != nil {
		return since, nil, err
	}
	since = time.Now().UTC().Truncate(24*time.Hour).AddDate(0, 0, 1-days)
	used, err = s.store.UsageSince(ctx, engine.InstantOf(since))
	return since, used, err
}
