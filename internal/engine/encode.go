package engine

import (
	"reflect"
	"strconv"

	"github.com/weirflow/weir/value"
)

// AppendJSON gives the bytes of [value.Marshal]. Most records have few of their many
// fields, and reflection over those would cost as much as running their jobs.
func (record *Record) AppendJSON(to []byte) ([]byte, error) {
	rest := *record
	rest.Kind, rest.At, rest.Job, rest.Node, rest.Started, rest.Round, rest.Sources, rest.Outputs = "", 0, 0, "", 0, 0, nil, nil
	if rest.Repeatable, rest.Status = false, ""; !reflect.ValueOf(&rest).Elem().IsZero() {
		encoded, err := value.Marshal(record)
		return append(to, encoded...), err
	}
	to = appendNumber(appendText(to, `{"kind":`, string(record.Kind)), `,"at":`, int64(record.At))
	if record.Job != 0 {
		to = appendNumber(to, `,"job":`, int64(record.Job))
	}
	if record.Node != "" {
		to = appendText(to, `,"node":`, record.Node)
	}
	if record.Started != 0 {
		to = appendNumber(to, `,"started":`, int64(record.Started))
	}
	if record.Round != 0 {
		to = appendNumber(to, `,"round":`, int64(record.Round))
	}
	if record.Sources != nil {
		to = append(to, `,"sources":[`...)
		for i, s := range record.Sources {
			if i > 0 {
				to = append(to, ',')
			}
			to = append(appendText(appendNumber(appendText(to, `{"input":`, s.Input), `,"job":`, int64(s.Job)), `,"output":`, s.Output), '}')
		}
		to = append(to, ']')
	}
	if record.Outputs != nil {
		to = value.AppendJSON(append(to, `,"outputs":`...), record.Outputs)
	}
	if record.Repeatable {
		to = append(to, `,"repeatable":true`...)
	}
	if record.Status != "" {
		to = appendText(to, `,"status":`, string(record.Status))
	}
	return append(to, '}'), nil
}

func appendText(to []byte, key, text string) []byte {
	return value.AppendJSON(append(to, key...), text)
}

func appendNumber(to []byte, key string, n int64) []byte {
	return strconv.AppendInt(append(to, key...), n, 10)
}
