// Package size states how much one node may build.
package size

import (
	"fmt"

	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

const (
	// Items is the length of the longest list that a node builds.
	Items = 1_000_000
	// Bytes is the size of the largest text or value that a node builds.
	Bytes = 64 << 20

	bytesPerValue = 8
)

// TooLarge is the refusal of anything past a limit.
func TooLarge(format string, args ...any) error {
	return &node.Error{Code: "too_large", Message: fmt.Sprintf(format, args...)}
}

// CheckItems refuses a list of n items if that is too many.
func CheckItems(n int) error {
	if n > Items {
		return TooLarge("The list would have more than the limit of %d items.", Items)
	}
	return nil
}

// CheckBytes refuses a result of n bytes if that is too many.
func CheckBytes(n int) error {
	if n > Bytes {
		return TooLarge("The result would be larger than the limit of %d MiB.", Bytes>>20)
	}
	return nil
}

// Check refuses a value that is too large.
func Check(v any) error { return new(Tally).Add(v) }

// Tally sums the parts of a result. Values share their parts, so one that takes
// little memory can still be too large to store or send.
type Tally struct{ bytes int }

// Add counts v, and stops as soon as the sum is too large.
func (t *Tally) Add(v any) error {
	t.bytes += bytesPerValue
	switch v := v.(type) {
	case string:
		t.bytes += len(v)
	case []any:
		for _, item := range v {
			if err := t.Add(item); err != nil {
				return err
			}
		}
	case *value.Object:
		for key, member := range v.All() {
			t.bytes += len(key)
			if err := t.Add(member); err != nil {
				return err
			}
		}
	}
	return CheckBytes(t.bytes)
}
