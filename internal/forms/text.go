package forms

import (
	"strings"

	"github.com/weirflow/weir/value"
)

// Text writes a value for people: a list of plain values with commas, and anything deeper as JSON.
func Text(v any) string {
	list, isList := v.([]any)
	texts := make([]string, len(list))
	for i, item := range list {
		kind := value.TypeOf(item)
		if texts[i] = value.Text(item); kind == "object" || kind == "array" || strings.Contains(texts[i], ",") {
			isList = false
		}
	}
	if !isList {
		return value.Text(v)
	}
	return strings.Join(texts, ", ")
}

// Cell is [Text] for a CSV file. It puts an apostrophe before text that a spreadsheet would run as a formula.
func Cell(v any) string {
	text := Text(v)
	switch v.(type) {
	case int64, float64:
	default:
		if strings.IndexAny(strings.TrimLeft(text, " \t\r\n"), "=+-@＝＋－＠") == 0 || strings.IndexAny(text, "\t\r\n") == 0 {
			return "'" + text
		}
	}
	return text
}
