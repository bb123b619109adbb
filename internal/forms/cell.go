package forms

import "strings"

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
