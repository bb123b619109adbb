// Package lanes holds the data types that the editor shows on ports, and which
// of them it lets an author join. No run and no validation reads them (SCH-38).
package lanes

import (
	"cmp"
	"slices"

	"github.com/weirflow/weir/value"
)

// Config is the whole vocabulary, as the editor is served it (SCH-41). A site's
// overlay has the same form, with every part optional.
type Config struct {
	Version string `json:"version"`
	Default string `json:"defaultDataType"`
	Lanes   []Lane `json:"dataTypes"`
	Rules   []Rule `json:"compatibilityRules"`
}

// Lane is one data type.
type Lane struct {
	ID          string   `json:"id"`
	Name        string   `json:"name"`
	Description string   `json:"description,omitzero"`
	Color       string   `json:"color"`
	Category    string   `json:"category,omitzero"`
	Aliases     []string `json:"aliases,omitempty"`
	// Enabled is whether an author may pick it. The editor reads nil as true.
	Enabled *bool `json:"enabled,omitzero"`
	// Schema is that of the lane's shape, if it has one (SCH-46).
	Schema *value.Object `json:"schema,omitzero"`
}

// Rule lets an output of one lane enter an input of another. A lane needs no
// rule to enter itself.
type Rule struct {
	From        string `json:"from"`
	To          string `json:"to"`
	Description string `json:"description,omitzero"`
}

// Compose builds the vocabulary from Weir's lanes, then the shapes, then the
// overlay. Each replaces the whole of an earlier lane with its id (SCH-44).
func Compose(shapes []Shape, overlay Config) *Config {
	lanes, rules := slices.Clone(shipped), slices.Clone(shippedRules)
	shaped := []string{Messages, Error}
	for _, shape := range shapes {
		if isReserved(shape.ID) {
			continue
		}
		if i := index(lanes, shape.ID); i >= 0 {
			lanes[i] = shape.lane()
		} else {
			lanes = append(lanes, shape.lane())
		}
		shaped = append(shaped, shape.ID)
		for _, widening := range shape.WidensTo {
			rules = append(rules, Rule{From: shape.ID, To: widening.Lane})
		}
	}
	for _, id := range shaped {
		rules = append(rules, Rule{From: id, To: JSON}) // SCH-43
	}
	lanes = append(lanes, retiredLane)
	rules = append(sinkRules(lanes), rules...)

	lanes = slices.DeleteFunc(lanes, func(l Lane) bool { return index(overlay.Lanes, l.ID) >= 0 })
	return &Config{
		Version: cmp.Or(overlay.Version, "1.0.0"),
		Default: cmp.Or(overlay.Default, Sink),
		Lanes:   slices.Concat(overlay.Lanes, lanes),
		Rules:   distinct(slices.Concat(overlay.Rules, rules)),
	}
}

// sinkRules opens the sinks to every lane but that of tools (SCH-38, SCH-39).
func sinkRules(lanes []Lane) []Rule {
	var rules []Rule
	for _, l := range lanes {
		if l.ID != Tool {
			rules = append(rules, Rule{From: l.ID, To: Trigger},
				Rule{From: l.ID, To: Sink}, Rule{From: Sink, To: l.ID}, Rule{From: l.ID, To: retired}, Rule{From: retired, To: l.ID})
		}
	}
	return rules
}

func distinct(rules []Rule) []Rule {
	seen := map[[2]string]bool{}
	return slices.DeleteFunc(rules, func(r Rule) bool {
		pair := [2]string{r.From, r.To}
		needless := seen[pair] || r.From == r.To
		seen[pair] = true
		return needless
	})
}

func index(lanes []Lane, id string) int {
	return slices.IndexFunc(lanes, func(l Lane) bool { return l.ID == id })
}

// Has reports whether a port may declare the lane.
func (c *Config) Has(id string) bool { return index(c.Lanes, id) >= 0 }

// Of returns the lane of a port with this schema (SCH-10).
func (c *Config) Of(schema *value.Object) string {
	if declared := schema.Text("x-data-type"); c.Has(declared) {
		return declared
	}
	return OfType(schema.Get("type"))
}

var byType = map[string]string{
	"string": "string", "number": "number", "integer": "number", "boolean": "boolean", "array": "array", "object": JSON,
}

// OfType returns the lane of a JSON Schema "type". A union goes by its first
// member that is not null (SCH-9).
func OfType(declared any) string {
	members, isUnion := declared.([]any)
	if !isUnion {
		members = []any{declared}
	}
	for _, member := range members {
		if member != "null" {
			return cmp.Or(byType[value.Text(member)], Sink)
		}
	}
	return Sink
}
