package suggest_test

import (
	"testing"

	"github.com/weirflow/weir/internal/suggest"
)

func TestHint(t *testing.T) {
	known := []string{"status_code", "body", "url", "x"}
	for name, want := range map[string]string{
		"bdoy":   `Did you mean "body"?`,
		"URL":    `Did you mean "url"?`,
		"status": `Did you mean "status_code"?`,
		"q":      "Known names: status_code, body, url, x.",
	} {
		if got := suggest.Hint(name, known); got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}
