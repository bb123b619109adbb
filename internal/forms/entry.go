package forms

import (
	"context"
	"fmt"

	"github.com/weirflow/weir/node"
)

// NoEntry is the error for an entry that is not there.
func NoEntry(format string, args ...any) error {
	return &node.Error{Code: "no_entry", Message: fmt.Sprintf(format, args...)}
}

// Selected loads a job's entry, with its own form.
func Selected(ctx context.Context) (entry node.Entry, form node.EntryForm, err error) {
	if entry, err = node.EntriesFrom(ctx).Selected(); err == nil {
		form, err = node.EntriesFrom(ctx).Form(entry.FormID)
	}
	return entry, form, err
}
