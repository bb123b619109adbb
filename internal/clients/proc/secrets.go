package proc

import (
	"context"

	"github.com/weirflow/weir/node"
)

// secrets are a run's, as its jobs' supervisor knows them. In outputs the engine masks only
// those that stand whole, so whatever cuts a program's text must not leave half of one.
type secrets interface {
	Hide(text string) string
	BeforeCut(text string) string
	AfterCut(text string) string
}

func secretsOf(ctx context.Context) (secrets, bool) {
	s, known := node.JobFrom(ctx).Supervisor.(secrets)
	return s, known
}

// Hide masks the run's secrets in a text that is about to be shortened for show.
func Hide(ctx context.Context, text string) string {
	if s, known := secretsOf(ctx); known {
		return s.Hide(text)
	}
	return text
}
