package validate

import (
	"iter"
	"regexp"
	"slices"
	"strings"

	"github.com/weirflow/weir/internal/graph"
	"github.com/weirflow/weir/internal/graph/catalog"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
	"github.com/weirflow/weir/workflow"
)

// codeWrittenSecret is the warning for a setting that should have named a secret.
const codeWrittenSecret = "SECRET_IN_WORKFLOW"

// WrittenSecret is the part of a text, from Start to End, that should have named a secret.
type WrittenSecret struct {
	// Key is that of the setting or member that holds the text, by itself or in a list.
	Key, Text  string
	Start, End int
}

var (
	holdsPairs = regexp.MustCompile(`(^|_)(headers|env)$`)
	secretName = regexp.MustCompile(`(?i)^cookie$|(authorization|token|secret|password|(api|access|auth|functions|private|secret|subscription)[-_]?key)$|(^|[-_])auth$`)
	// A header's scheme is no part of its secret.
	secretValue = regexp.MustCompile(`(?is)^\s*(?:(?:bearer|basic|token)(?:\s+|$))?(.*?)\s*$`)
	// Over HTTP, a user's name alone is often a token.
	userinfo = regexp.MustCompile(`(?i)^\s*(?:[a-z][a-z0-9+]*://[^\s/?#{}:]*:|https?://)[^\s/?#{}]+@`)
	// This is for a user's name that a tag gives.
	password = regexp.MustCompile(`(?i)^\s*[a-z][a-z0-9+]*://[^/?#:]*\}\}:([^\s/?#{}]+)@`)
)

// SecretsByPlace finds those that show by their place, in a setting of any node:
// in a header or a variable that is named like one, and before the host of an address.
func SecretsByPlace(setting string, v any) []WrittenSecret {
	return secretsByPlace(setting, v, false)
}

func secretsByPlace(key string, v any, namedSecret bool) (found []WrittenSecret) {
	switch v := v.(type) {
	case *value.Object:
		for name, member := range v.All() {
			found = append(found, secretsByPlace(name, member, holdsPairs.MatchString(key) && secretName.MatchString(name))...)
		}
	case []any:
		for _, item := range v {
			found = append(found, secretsByPlace(key, item, namedSecret)...)
		}
	case string, int64:
		const shortest = 4 // As for any secret.
		text := value.Text(v)
		if start, end := secretIn(text, namedSecret); end-start >= shortest {
			found = append(found, WrittenSecret{key, text, start, end})
		}
	}
	return found
}

func secretIn(text string, namedSecret bool) (start, end int) {
	if namedSecret && !strings.Contains(text, "{{") && text != "true" && text != "false" {
		at := secretValue.FindStringSubmatchIndex(text)
		return at[2], at[3]
	} else if head := userinfo.FindString(text); head != "" {
		return strings.Index(head, "://") + len("://"), len(head) - len("@")
	} else if at := password.FindStringSubmatchIndex(text); at != nil {
		return at[2], at[3]
	}
	return 0, 0
}

// secretsOf leaves those of an inline workflow to its own nodes.
func secretsOf(n *graph.Node, setting string, v any) []WrittenSecret {
	if n.Kind != nil {
		if p := n.Kind.Parameter(setting); p != nil && catalog.TakesInlineWorkflow(p.Schema) {
			return nil
		}
	}
	return SecretsByPlace(setting, v)
}

// SecretsIn yields, by setting, all that is warned of in a node's settings or in its type's defaults.
// A setting that its processor warns of is a secret as a whole.
func SecretsIn(n *graph.Node, settings *value.Object, expressions node.Expressions) iter.Seq2[string, WrittenSecret] {
	return func(yield func(string, WrittenSecret) bool) {
		own := &checker{expressions: expressions}
		own.ownChecks(n)
		for setting, v := range settings.All() {
			found := secretsOf(n, setting, v)
			if v != nil && own.warnsOfSecret(n, setting) {
				found = []WrittenSecret{{setting, value.Text(v), 0, len(value.Text(v))}}
			}
			for _, secret := range found {
				if !yield(setting, secret) {
					return
				}
			}
		}
	}
}

// secrets comes after the processor's own checks, which know better.
func (c *checker) secrets(n *graph.Node) {
	for setting, v := range n.Settings().All() {
		found := secretsOf(n, setting, v)
		if found != nil && !c.warnsOfSecret(n, setting) {
			c.Warn(codeWrittenSecret, n.SettingLocator(setting), "Node %q: whoever may view the workflow can read the secret in %q.", n.ID, found[0].Key).
				Hint = "Store it as a secret, and write ${{ secrets.NAME }}."
		}
	}
}

func (r *Report) warnsOfSecret(n *graph.Node, setting string) bool {
	return slices.ContainsFunc(r.Problems, func(p workflow.Problem) bool {
		return p.Code == codeWrittenSecret && p.Locator == n.SettingLocator(setting)
	})
}
