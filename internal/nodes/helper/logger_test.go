package helper

import (
	"log/slog"
	"strings"
	"testing"

	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

func TestLoggerWritesTheLevelsThatTheLogTakes(t *testing.T) {
	for level, want := range map[string]string{
		"debug":     "",
		"warning":   `level=WARN msg="two\nlines" channel=orders`,
		"emergency": `level=ERROR+3 msg="two\nlines" channel=orders`,
	} {
		var log strings.Builder
		ctx := node.WithJob(t.Context(), &node.Job{Log: slog.New(slog.NewTextHandler(&log, nil))})
		out, err := logger().Run(ctx, value.ObjectOf("message", "two\nlines", "level", level, "channel", "orders"))
		_, line, _ := strings.Cut(strings.TrimSpace(log.String()), " ")
		if err != nil || line != want || out.Get("logged") != (want != "") {
			t.Errorf("%s wrote %q and gave %v, %v", level, line, out, err)
		}
	}
}
