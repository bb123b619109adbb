package service

import (
	"cmp"
	"context"
	"encoding/csv"
	"io"
	"slices"
	"time"

	"github.com/weirflow/weir/internal/forms"
	"github.com/weirflow/weir/internal/store"
)

// EntriesAsCSV checks a request, and returns what writes its file, oldest entry first.
func (s *Service) EntriesAsCSV(ctx context.Context, filter store.EntryFilter) (write func(io.Writer) error, err error) {
	f, err := s.formFor(ctx, filter.FormID, ViewEntriesNeed...)
	if err != nil {
		return nil, err
	}
	fields := slices.Clone(f.Fields())
	err = s.store.WalkEntries(ctx, filter, func(e *store.Entry) error {
		for _, name := range e.Values.Keys() {
			if !slices.Contains(fields, name) { // The form has lost the field, and the entry has not.
				fields = append(fields, name)
			}
		}
		return nil
	})
	return func(w io.Writer) error {
		if _, err := io.WriteString(w, "\uFEFF"); err != nil { // Without it Excel does not read UTF-8.
			return err
		}
		file, row := csv.NewWriter(w), []string{"id", "created_at", "changed_at"}
		for _, name := range fields {
			row = append(row, forms.Cell(name))
		}
		_ = file.Write(row) // The writer keeps its error.
		err := s.store.WalkEntries(ctx, filter, func(e *store.Entry) error {
			row = append(row[:0], e.ID, e.CreatedAt.Format(time.RFC3339), e.ChangedAt.Format(time.RFC3339))
			for _, name := range fields {
				row = append(row, forms.Cell(e.Values.Get(name)))
			}
			return file.Write(row)
		})
		file.Flush()
		return cmp.Or(err, file.Error())
	}, err
}
