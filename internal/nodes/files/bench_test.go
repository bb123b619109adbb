package files_test

import (
	"fmt"
	"testing"

	"github.com/weirflow/weir/value"
)

func BenchmarkSpreadsheet(b *testing.B) {
	rows := make([]any, 100_000)
	for i := range rows {
		rows[i] = value.ObjectOf("id", i, "name", fmt.Sprint("Customer ", i), "price", float64(i)+0.25, "day", "2024-01-02", "city", "Köln")
	}
	for _, format := range []string{"csv", "xlsx"} {
		app := open(b)
		var file any
		write := func() { file, _ = call(b, app, format+"_write", "", "rows", rows, "file") }
		b.Run(format+"_write", func(b *testing.B) {
			for b.Loop() {
				write()
			}
		})
		b.Run(format+"_read", func(b *testing.B) {
			write()
			for b.Loop() {
				if read, said := call(b, app, format+"_read", "", "file", file, "rows"); said != "" || len(read.([]any)) != len(rows) {
					b.Fatal(said)
				}
			}
		})
	}
}
