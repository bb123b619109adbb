package engine

import (
	"slices"

	"github.com/weirflow/weir/value"
)

// sharedState is what a run's nodes share. Nodes may keep what they were given,
// so an update never changes it in place.
type sharedState struct {
	Messages []any
	Data     *value.Object
	Metadata *value.Object
	// Rest holds the fields that an update simply replaces.
	Rest *value.Object
}

// update applies the reducers of SG-1.
func (s *sharedState) update(change *value.Object) {
	for field, v := range change.All() {
		switch field {
		case "messages":
			s.Messages = append(s.Messages, change.List(field)...)
		case "data":
			s.Data = merged(s.Data, change.Object(field))
		case "metadata":
			s.Metadata = merged(s.Metadata, change.Object(field))
		default:
			s.Rest = s.Rest.Clone()
			s.Rest.Set(field, v)
		}
	}
}

func merged(under, over *value.Object) *value.Object {
	result := under.Clone()
	for key, v := range over.All() {
		result.Set(key, v)
	}
	return result
}

func (s *sharedState) iterations() int {
	count, _ := s.Rest.Get("iterationCount").(int64)
	return int(count)
}

func (s *sharedState) messages() []any {
	if s.Messages == nil {
		return []any{}
	}
	return slices.Clip(s.Messages)
}

func (s *sharedState) whole() *value.Object {
	state := value.NewObject(3 + s.Rest.Len())
	state.Set("messages", s.messages())
	state.Set("data", orEmpty(s.Data))
	state.Set("metadata", orEmpty(s.Metadata))
	return merged(state, s.Rest)
}

func orEmpty(o *value.Object) *value.Object {
	if o == nil {
		return &value.Object{}
	}
	return o
}
