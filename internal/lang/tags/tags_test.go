package tags_test

import (
	"strings"
	"testing"

	"github.com/weirflow/weir/internal/lang/tags"
	"github.com/weirflow/weir/internal/testkit"
	"github.com/weirflow/weir/value"
)

var known = value.ObjectOf(
	"n", 7, "list", []any{"a", 2}, "odd key", "found", "base", "https://example.com/v1",
	"nasty", "a\"b\\\n&c=/d", "dots", "..", "tag", `{{ inputs.n }}`,
)

func lookUp(ref *tags.Ref) (any, bool, error) {
	v, found := tags.Walk(known, ref.Path)
	return v, found, nil
}

func TestAValueIsEncodedForItsPlace(t *testing.T) {
	testkit.Covers(t, "DUR-14")
	for _, c := range []struct {
		place   tags.Place
		setting any
		want    string
	}{
		{tags.Text, `{{ inputs.n }}`, `7`},
		{tags.Text, ` {{inputs.list}} `, `["a",2]`},
		{tags.Text, `{{ "A \"B\"".list[1] }}/{{ inputs.list.0 }}/{{ inputs["odd key"] }}/{{ inputs.none }}.`, `"2/a/found/."`},
		{tags.Text, `{{ inputs.tag }} {{ other }}`, `"{{ inputs.n }} {{ other }}"`},
		{tags.Text, []any{"{{ inputs.none }}", value.ObjectOf("k", "{{ inputs.n }}")}, `[null,{"k":7}]`},
		{tags.URL, `{{ inputs.base }}/{{ inputs.nasty }}?q={{ inputs.nasty }}`, `"https://example.com/v1/a%22b%5C%0A&c=%2Fd?q=a%22b%5C%0A%26c%3D%2Fd"`},
		{tags.URL, `https://example.com/{{ inputs.dots }}/x`, `{{ inputs.dots }} is only dots, which would change the address's path`},
		{tags.Header, `{{ inputs.nasty }}`, `"a\"b\\%0A&c=/d"`},
		{tags.JSON, `{"a": "<{{ inputs.nasty }}>", "b": {{ inputs.list }}}`, value.JSON(`{"a": "<a\"b\\\n&c=/d>", "b": ["a",2]}`)},
		{tags.JSON, `a=1&b={{ inputs.nasty }}`, `"a=1&b=a%22b%5C%0A%26c%3D%2Fd"`},
	} {
		v, _, err := tags.Parse(c.setting, tags.Options{FlowTags: true, Place: c.place}).Resolve(lookUp)
		got := value.JSON(v)
		if err != nil {
			got = err.Error()
		}
		if got != c.want {
			t.Errorf("%v:\n got %s\nwant %s", c.setting, got, c.want)
		}
	}
}

func TestAFieldTakesOnlyTheReferencesItOptsInto(t *testing.T) {
	const setting = `${{ secrets.KEY }} ${{vars.v}} {{ "Fetch".body }} {{ run.id }} {{ item.n }} {{ n + 1 }}`
	for want, options := range map[string]tags.Options{
		"secrets vars":               {},
		"secrets vars node run":      {FlowTags: true},
		"secrets vars node run item": {FlowTags: true, Items: true},
	} {
		var roots []string
		for _, ref := range tags.Parse(setting, options).Refs() {
			roots = append(roots, string(ref.Root))
		}
		if got := strings.Join(roots, " "); got != want {
			t.Errorf("%+v takes %q", options, got)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(`{"a": "{{ "N".x["y"][0] }}", "b": ${{ vars.n }}}`)
	f.Add(`{{ inputs."\\" }}?{{ item`)
	f.Fuzz(func(t *testing.T, setting string) {
		for _, place := range []tags.Place{tags.Text, tags.URL, tags.Header, tags.JSON} {
			template := tags.Parse(setting, tags.Options{FlowTags: true, Items: true, Place: place})
			for _, ref := range template.Refs() {
				if !strings.Contains(setting, ref.Text) {
					t.Errorf("%q is not in the setting", ref.Text)
				}
				_, _, _ = template.Resolve(lookUp)
			}
		}
	})
}
