package cli

import (
	"cmp"
	"strings"
	"text/tabwriter"
	"time"
)

// printList writes items as JSON, or as a table of one line each.
func printList[T any](r *remote, items []T, none, heading string, row func(T) []string) error {
	if r.asJSON {
		return printJSON(r.stdout, items)
	} else if len(items) == 0 {
		say(r.stderr, "%s", none)
		return nil
	}
	table := tabwriter.NewWriter(r.stdout, 0, 0, 2, ' ', 0)
	say(table, "%s", heading)
	for _, item := range items {
		cells := row(item)
		for i, cell := range cells {
			cells[i] = cmp.Or(strings.Join(strings.Fields(cell), " "), "-")
		}
		say(table, "%s", strings.Join(cells, "\t"))
	}
	if err := table.Flush(); err != nil {
		return failed(err)
	}
	return nil
}

func localTime(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.Local().Format(time.DateTime)
}
