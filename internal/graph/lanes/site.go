package lanes

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/go-json-experiment/json"

	"github.com/weirflow/weir/value"
)

// Shape is a lane with a JSON Schema. It names a value, and nothing checks a
// value against it (SCH-42).
type Shape struct {
	ID          string        `json:"id"`
	Label       string        `json:"label"`
	Description string        `json:"description,omitzero"`
	Color       string        `json:"color,omitzero"`
	Category    string        `json:"category,omitzero"`
	Schema      *value.Object `json:"schema,omitzero"`
	// WidensTo lists the lanes that it may enter, besides json and the sinks.
	WidensTo []Widening `json:"widens_to,omitempty"`
}

// Widening is a lane that a shape may enter, and why that is safe.
type Widening struct {
	Lane   string `json:"lane"`
	Reason string `json:"reason"`
}

// isReserved reports whether the generated rules are built from the lane (SCH-44).
func isReserved(id string) bool { return id == Trigger || id == Tool || id == Sink || id == retired }

// Check says why the shape may not be saved. [Compose] takes one that was
// stored all the same, or else ignores it.
func (s Shape) Check() error {
	switch {
	case s.ID == "":
		return errors.New("a shape needs an id")
	case isReserved(s.ID):
		return fmt.Errorf("the id %q is reserved, and cannot be a shape's", s.ID)
	}
	for _, widening := range s.WidensTo {
		if widening.Lane == "" || widening.Reason == "" {
			return fmt.Errorf("each widening of the shape %q needs a lane and a reason", s.ID)
		}
	}
	return nil
}

func (s Shape) lane() Lane {
	l := Lane{
		ID: s.ID, Name: cmp.Or(s.Label, s.ID), Description: s.Description,
		Color: cmp.Or(s.Color, colour("orange")), Category: cmp.Or(s.Category, "complex"), Enabled: new(true),
	}
	if s.Schema.Len() > 0 {
		l.Schema = s.Schema
	}
	return l
}

// ReadOverlay reads a site's changes to the vocabulary, and refuses any that
// are malformed (SCH-45).
func ReadOverlay(document *value.Object) (Config, error) {
	var overlay Config
	if err := json.Unmarshal(value.AppendJSON(nil, document.Clone()), &overlay, json.RejectUnknownMembers(true)); err != nil {
		return Config{}, fmt.Errorf("reading the port configuration: %w", err)
	}
	for i, l := range overlay.Lanes {
		if l.ID == "" || l.Name == "" || l.Color == "" {
			return Config{}, fmt.Errorf(`item %d of "dataTypes" needs an "id", a "name" and a "color"`, i+1)
		}
		if index(overlay.Lanes, l.ID) < i {
			return Config{}, fmt.Errorf(`"dataTypes" has the id %q twice`, l.ID)
		}
	}
	for i, r := range overlay.Rules {
		if r.From == "" || r.To == "" {
			return Config{}, fmt.Errorf(`item %d of "compatibilityRules" needs a "from" and a "to"`, i+1)
		}
	}
	return overlay, nil
}
