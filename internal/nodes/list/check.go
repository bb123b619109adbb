package list

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/weirflow/weir/internal/lang/tags"
	"github.com/weirflow/weir/internal/suggest"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

// checker collects what is wrong with a list node's settings, as they were written.
type checker struct {
	settings *value.Object
	setting  string
	findings []node.Finding
}

func (c *checker) refuse(hint, format string, args ...any) {
	c.findings = append(c.findings, node.Finding{Setting: c.setting, Message: fmt.Sprintf(format, args...), Hint: hint})
}

// entries yields the objects of a setting that lists them, and refuses any other key in them.
func (c *checker) entries(setting string, keys ...string) func(func(string, *value.Object) bool) {
	return func(yield func(place string, entry *value.Object) bool) {
		c.setting = setting
		if written, isText := c.settings.Get(setting).(string); isText {
			c.refuse("Write the list out, with tags inside it.", "%q must be a list, and is %.80q.", setting, written)
		}
		for i, item := range c.settings.List(setting) {
			place := fmt.Sprintf("entry %d of %q", i+1, setting)
			entry, ok := item.(*value.Object)
			if !ok {
				c.refuse("Its keys are "+strings.Join(keys, ", ")+".", "%s must be an object.", place)
				continue
			}
			for _, key := range entry.Keys() {
				if !slices.Contains(keys, key) {
					c.refuse(suggest.Hint(key, keys), "%s has the unknown key %.80q.", place, key)
				}
			}
			if !yield(place, entry) {
				return
			}
		}
	}
}

// readsItem refuses a value that would be the same for every item.
func (c *checker) readsItem(place string, written any) {
	if slices.ContainsFunc(refs(written), func(ref *tags.Ref) bool { return ref.Root == tags.Item }) {
		return
	}
	field, _ := written.(string)
	if field = strings.TrimPrefix(field, "item."); field == "" || strings.ContainsAny(field, " {}") || len(field) > 80 {
		field = "name"
	}
	c.refuse(fmt.Sprintf(`Write a tag, in quotes: "{{ item.%s }}".`, field), "%s does not read the item.", place)
}

// oneOf leaves a name that a tag supplies to the run.
func (c *checker) oneOf(place, key string, entry *value.Object, known []string) {
	if name := value.Text(entry.Get(key)); name != "" && refs(name) == nil && !slices.Contains(known, name) {
		c.refuse(hint(name, known), "%s has the unknown %s %.80q.", place, key, name)
	}
}

func refs(written any) []*tags.Ref {
	return tags.Parse(written, tags.Options{FlowTags: true, Items: true}).Refs()
}

func names[T any](options map[string]T) []string { return slices.Sorted(maps.Keys(options)) }

// choose is the run's side of oneOf.
func choose[T any](what, name string, options map[string]T) (T, error) {
	option, ok := options[name]
	if !ok {
		return option, node.Invalid("There is no %s %.80q. %s", what, name, hint(name, names(options)))
	}
	return option, nil
}

func hint(name string, known []string) string {
	if _, near := suggest.Nearest(name, known); near {
		return suggest.Hint(name, known)
	}
	return "Use one of " + strings.Join(known, ", ") + "."
}
