// Package constraint checks one value against the top level of a port's schema.
// It never converts the value, and never looks inside a list or an object.
package constraint

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/weirflow/weir/value"
)

// Violation is the first constraint that a value breaks.
type Violation struct {
	// Keyword is the JSON Schema keyword, such as "maxLength".
	Keyword string
	// Message completes a sentence that starts with the value's name.
	Message string
}

type rule struct {
	keyword string
	// check returns "" if v satisfies the keyword's argument.
	check func(argument, v any) string
}

// rules are in the order in which they are tried (R6.d, CFG-10).
var rules = []rule{
	{"type", checkType},
	{"enum", checkEnum},
	{"minimum", bound(numeric, "must be at least %s", func(n, limit float64) bool { return n >= limit })},
	{"maximum", bound(numeric, "must be at most %s", func(n, limit float64) bool { return n <= limit })},
	{"minLength", bound(length, "must have at least %s characters", func(n, limit float64) bool { return n >= limit })},
	{"maxLength", bound(length, "must have at most %s characters", func(n, limit float64) bool { return n <= limit })},
	{"pattern", checkPattern},
	{"exclusiveMinimum", bound(numeric, "must be more than %s", func(n, limit float64) bool { return n > limit })},
	{"exclusiveMaximum", bound(numeric, "must be less than %s", func(n, limit float64) bool { return n < limit })},
	{"multipleOf", bound(numeric, "must be a multiple of %s", isMultiple)},
	{"format", checkFormat},
	{"minItems", bound(count, "must have at least %s items", func(n, limit float64) bool { return n >= limit })},
	{"maxItems", bound(count, "must have at most %s items", func(n, limit float64) bool { return n <= limit })},
	{"uniqueItems", checkUnique},
}

// The first rules are those that a launch (MAN-16) and a save (R6) apply.
const (
	launchRules  = 2
	settingRules = 7
)

// Parameter checks a value that a node is about to receive. Null always passes.
func Parameter(schema *value.Object, v any) *Violation {
	if v == nil {
		return nil
	}
	return firstViolation(rules, schema, v)
}

// Setting checks a saved setting. Null means unset, and passes.
func Setting(schema *value.Object, v any) *Violation {
	if v == nil {
		return nil
	}
	if _, isText := v.(string); isText { // At save, bounds leave numeric text alone (R6.f).
		schema = schema.Clone()
		schema.Delete("minimum")
		schema.Delete("maximum")
	}
	return firstViolation(rules[:settingRules], schema, v)
}

// Input checks a value that a caller gives to a workflow.
func Input(schema *value.Object, v any) *Violation {
	return firstViolation(rules[:launchRules], schema, v)
}

func firstViolation(rules []rule, schema *value.Object, v any) *Violation {
	for _, r := range rules {
		if argument := schema.Get(r.keyword); argument != nil {
			if message := r.check(argument, v); message != "" {
				return &Violation{r.keyword, message}
			}
		}
	}
	return nil
}

var typeNames = map[string]string{
	"string": "text", "integer": "a whole number", "number": "a number", "boolean": "true or false",
	"array": "a list", "object": "an object", "null": "null",
}

func checkType(declared, v any) string {
	if name, ok := declared.(string); ok && hasType(name, v) {
		return ""
	}
	alternatives, isUnion := declared.([]any)
	if !isUnion {
		alternatives = []any{declared}
	}
	if len(alternatives) == 0 {
		return ""
	}
	var wanted []string
	for _, name := range alternatives {
		if hasType(value.Text(name), v) {
			return ""
		}
		wanted = append(wanted, typeNames[value.Text(name)])
	}
	found := typeNames[value.TypeOf(v)]
	if value.TypeOf(v) == "number" {
		found = "a number with a decimal point"
	}
	return fmt.Sprintf("must be %s, not %s", strings.Join(wanted, " or "), found)
}

func hasType(name string, v any) bool {
	actual := value.TypeOf(v)
	if actual == name || name == "number" && actual == "integer" {
		return true
	}
	if list, ok := v.([]any); ok && name == "object" {
		return len(list) == 0 // PHP writes an empty object as [].
	}
	return typeNames[name] == "" // An unknown type passes (CFG-11).
}

func checkEnum(argument, v any) string {
	allowed, _ := argument.([]any)
	if len(allowed) == 0 || slices.ContainsFunc(allowed, func(option any) bool { return value.Equal(option, v) }) {
		return ""
	}
	names := make([]string, len(allowed))
	for i, option := range allowed {
		names[i] = value.JSON(option)
	}
	return "must be one of " + strings.Join(names, ", ")
}

func bound(measure func(any) (float64, bool), message string, holds func(n, limit float64) bool) func(argument, v any) string {
	return func(argument, v any) string {
		limit, hasLimit := value.Number(argument)
		if n, applies := measure(v); hasLimit && applies && !holds(n, limit) {
			return fmt.Sprintf(message, value.JSON(argument))
		}
		return ""
	}
}

func numeric(v any) (float64, bool) {
	if text, ok := v.(string); ok {
		n, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
		return n, err == nil && !math.IsNaN(n) && !math.IsInf(n, 0)
	}
	return value.Number(v)
}

func length(v any) (float64, bool) {
	text, ok := v.(string)
	return float64(utf8.RuneCountInString(text)), ok
}

func count(v any) (float64, bool) {
	list, ok := v.([]any)
	return float64(len(list)), ok
}

// isMultiple allows for binary rounding, so that 0.3 is a multiple of 0.1.
func isMultiple(n, step float64) bool {
	return step == 0 || math.Abs(math.Remainder(n, step)) <= math.Abs(step)*1e-9
}

// patterns holds the compiled patterns of node types, which are few.
var patterns sync.Map

func checkPattern(argument, v any) string {
	text, isText := v.(string)
	source := value.Text(argument)
	compiled, known := patterns.Load(source)
	if !known {
		compiled, _ = regexp.Compile(source) // A broken pattern is not the author's fault (R6.h).
		patterns.Store(source, compiled)
	}
	if pattern := compiled.(*regexp.Regexp); isText && pattern != nil && !pattern.MatchString(text) {
		return "must match the pattern " + source
	}
	return ""
}

func checkUnique(argument, v any) string {
	list, _ := v.([]any)
	if argument != true {
		return ""
	}
	seen := make(map[string]bool, len(list))
	for _, item := range list {
		key := value.JSON(item)
		if seen[key] {
			return "must not hold the same item twice"
		}
		seen[key] = true
	}
	return ""
}
