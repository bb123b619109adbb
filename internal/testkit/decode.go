package testkit

import (
	"github.com/go-json-experiment/json"

	"github.com/weirflow/weir/value"
)

// DecodeStrictly is [value.Decode] for a file of test cases, where a misspelt
// key would otherwise be a check that never runs.
func DecodeStrictly[T any](v any, target *T) error {
	if err := json.Unmarshal(value.AppendJSON(nil, v), new(T), json.RejectUnknownMembers(true)); err != nil {
		return err
	}
	return value.Decode(v, target)
}
