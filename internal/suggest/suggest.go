// Package suggest finds the name that someone probably meant.
package suggest

import (
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"
)

const (
	longestName = 100 // Longer text is no misspelt name, and is slow to compare.
	mostListed  = 12
)

// Nearest returns the known name that is closest to name, if one is close.
func Nearest(name string, known []string) (nearest string, ok bool) {
	if len(name) > longestName {
		return "", false
	}
	name = strings.ToLower(name)
	best := max(2, len(name)/3) + 1
	for _, candidate := range known {
		lower := strings.ToLower(candidate)
		distance := levenshtein.ComputeDistance(name, lower)
		if len(name) > 2 && strings.Contains(lower, name) {
			distance = min(distance, 2)
		}
		if distance < best && distance < len(lower) {
			nearest, best, ok = candidate, distance, true
		}
	}
	return nearest, ok
}

// Hint suggests the nearest known name, or else lists them if they are few.
func Hint(name string, known []string) string {
	if nearest, ok := Nearest(name, known); ok {
		return fmt.Sprintf("Did you mean %q?", nearest)
	}
	if len(known) == 0 || len(known) > mostListed {
		return ""
	}
	return "Known names: " + strings.Join(known, ", ") + "."
}
