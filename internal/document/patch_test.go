package document_test

import (
	"strings"
	"testing"

	"github.com/weirflow/weir/internal/document"
)

func TestPatchChangesOnlyWhatDiffers(t *testing.T) {
	for name, typed := range map[string]string{
		"folded text":     "# Top\n\ntext: >\n  one\n  two\n\nn: 1\nask: {q: Why?}   # aligned\n",
		"Drupal's dashes": "list:\n  -\n    id: a\n    n: 1\n  -\n    id: b\nempty: {  }\n",
		"Windows":         "---\r\nlist:\r\n- a\r\n\r\nn: 1\r\n",
		"an alias":        "a: &x {k: v}\nb:\n  <<: *x\n  n: 1\n",
		"JSON":            "{\n    \"url\": \"a\\/b\",\n    \"at\": {\"x\": 1.50},\n    \"z\": true,\n    \"n\": 1\n}\n",
	} {
		want := strings.NewReplacer("n: 1", "n: 2", `"n": 1`, `"n": 2`).Replace(typed)
		got, lost, err := document.Patch([]byte(typed), parse(t, typed).Value, parse(t, want).Value)
		if err != nil || string(got) != want || len(lost) > 0 {
			t.Errorf("%s: %v, lost %q, got\n%s", name, err, lost, got)
		}
	}
}
