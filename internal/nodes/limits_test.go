package nodes_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/weirflow/weir/internal/nodes"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/node/nodetest"
	"github.com/weirflow/weir/value"
)

func TestWhatIsPastALimitIsRefused(t *testing.T) {
	type object = map[string]any
	mebibyte := strings.Repeat("a", 1<<20)
	sameKey := slices.Repeat([]any{value.ObjectOf("k", 1)}, 1001)
	for _, c := range []struct {
		id               string
		settings, inputs object
		message          string
	}{
		{"text_replace", nil, object{"text": mebibyte, "search": "a", "replace": strings.Repeat("b", 65)}, "64 MiB"},
		{"split_text", object{"separator": "a", "chunkSize": 1}, object{"text": mebibyte}, "1000000 items"},
		{"regex_extractor", object{"pattern": "(?=(.*))", "matchAll": true}, object{"text": mebibyte[:12000]}, "64 MiB"},
		{"data_shaper", object{"mapping": object{"_source": "", "_each": "_LITERAL:" + mebibyte}}, object{"data": sameKey}, "64 MiB"},
		{"join_lists", object{"left_key": "{{ item.k }}", "right_key": "{{ item.k }}"}, object{"left": sameKey, "right": sameKey}, "1000000 items"},
		{"message_to_data", nil, object{"message": strings.Repeat(mebibyte, 9)}, "8 MiB"},
		{"message_to_data", object{"format": "xml"}, object{"message": strings.Repeat("<a>", 65)}, "64 levels"},
		{"markdown_extractor", nil, object{"text": mebibyte + "a"}, "1 MiB"},
		{"markdown_to_html", nil, object{"text": strings.Repeat("|a", 2000) + "\n" + strings.Repeat("|-", 2000) + strings.Repeat("\nb", 2000)}, "1000000 cells"},
		{"markdown_to_html", nil, object{"text": strings.Repeat("[a](", 1<<15)}, "too many marks"},
		{"markdown_to_html", nil, object{"text": "[a]: " + mebibyte[:1<<17] + strings.Repeat("\n\n[a]", 600)}, "64 MiB"},
	} {
		t.Run(c.id+"/"+c.message, func(t *testing.T) {
			all := nodes.All()
			p := all[slices.IndexFunc(all, func(p *node.Processor) bool { return typeID(p) == c.id })]
			if got := nodetest.Run(t, p, nodetest.Call{Settings: c.settings, Inputs: c.inputs}); got.Err == nil || !strings.Contains(got.Err.Message, c.message) {
				t.Errorf("got the error %v", got.Err)
			}
		})
	}
}
