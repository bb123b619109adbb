package v1

import (
	"context"
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"github.com/weirflow/weir/internal/api"
	"github.com/weirflow/weir/internal/service"
	"github.com/weirflow/weir/internal/store"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

// FormEntry is a stored record of a form.
type FormEntry struct {
	ID        string        `json:"id"`
	FormID    string        `json:"form_id"`
	Values    *value.Object `json:"values"`
	Revision  int64         `json:"revision"`
	CreatedAt time.Time     `json:"created_at"`
	ChangedAt time.Time     `json:"changed_at"`
}

// FormEntryPage is a part of a list, the newest first.
type FormEntryPage struct {
	Items []FormEntry `json:"items"`
	Total int64       `json:"total"`
	Next  int64       `json:"next,omitzero" doc:"Send it as before, for the next page."`
}

// NewFormEntry is an entry to add.
type NewFormEntry struct {
	Values *value.Object `json:"values"`
	Submit bool          `json:"submit,omitzero" doc:"Do all that the form's page does: refuse internal fields, fire the submit triggers, and send the feed and the notification."`
}

// FormEntryChange sets some of an entry's values.
type FormEntryChange struct {
	Values   *value.Object `json:"values" doc:"Null empties a field. One that is left out stays as it is."`
	Revision int64         `json:"revision,omitzero" doc:"The revision that the entry must still have."`
}

// EntrySearch picks a form's entries.
type EntrySearch struct {
	ByID
	Search string `query:"search" doc:"A part of any value, in any case."`
}

func (s EntrySearch) filter() store.EntryFilter {
	return store.EntryFilter{FormID: s.ID, Search: s.Search}
}

// ByEntry names one entry of a form.
type ByEntry struct {
	ByID
	Entry string `path:"entry"`
}

func oneEntry(e *node.Entry, err error) (*FormEntry, error) { return (*FormEntry)(e), err }

func (d *doors) entries() {
	view, edit := service.ViewEntriesNeed, service.Need{service.EditEntries}
	add(d, door{route: "GET /forms/{id}/entries", id: "listEntries", summary: "List a form's entries", need: view}, d.listEntries)
	addWhole(d, door{route: "GET /forms/{id}/entries.csv", id: "exportEntries", summary: "Export a form's entries", need: view,
		responses: respondsWith(http.StatusOK, "A column for each field, and a row for each entry", "text/csv", "")}, d.exportEntries)
	add(d, door{route: "POST /forms/{id}/entries", id: "createEntry", summary: "Add an entry", need: edit, status: http.StatusCreated},
		func(ctx context.Context, in *struct {
			ByID
			Key  string `header:"Idempotency-Key" doc:"Requests with the same key and the same values make one entry."`
			Body NewFormEntry
		},
		) (*FormEntry, error) {
			return oneEntry(d.CreateEntry(ctx, in.ID, service.NewEntry{Values: in.Body.Values, Submit: in.Body.Submit, Key: in.Key}))
		})
	add(d, door{route: "GET /forms/{id}/entries/{entry}", id: "getEntry", summary: "Get an entry", need: view},
		func(ctx context.Context, in *ByEntry) (*FormEntry, error) {
			return oneEntry(d.FormEntry(ctx, in.ID, in.Entry))
		})
	add(d, door{route: "PATCH /forms/{id}/entries/{entry}", id: "updateEntry", summary: "Change an entry", need: edit},
		func(ctx context.Context, in *struct {
			ByEntry
			Body FormEntryChange
		},
		) (*FormEntry, error) {
			return oneEntry(d.UpdateEntry(ctx, in.ID, in.Entry, in.Body.Revision, in.Body.Values))
		})
	addWhole(d, door{route: "DELETE /forms/{id}/entries/{entry}", id: "deleteEntry", summary: "Delete an entry", need: edit},
		func(ctx context.Context, in *struct {
			ByEntry
			Revision int64 `query:"revision" doc:"The revision that it must still have."`
		},
		) (*nothing, error) {
			return nil, d.DeleteEntry(ctx, in.ID, in.Entry, in.Revision)
		})
}

func (d *doors) listEntries(ctx context.Context, in *struct {
	EntrySearch
	Paged
	Before int64 `query:"before" minimum:"0"`
},
) (*FormEntryPage, error) {
	found, total, err := d.FormEntries(ctx, in.filter(), in.Before, in.Limit+1)
	page, next := cutPage(found, in.Limit, func(e *store.Entry) int64 { return e.Number })
	return &FormEntryPage{api.Project(page, func(e *store.Entry) FormEntry { return FormEntry(e.Entry) }), total, next}, err
}

func (d *doors) exportEntries(ctx context.Context, in *EntrySearch) (*huma.StreamResponse, error) {
	write, err := d.EntriesAsCSV(ctx, in.filter())
	return &huma.StreamResponse{Body: func(c huma.Context) {
		c.SetHeader("Content-Type", "text/csv; charset=utf-8")
		c.SetHeader("Content-Disposition", `attachment; filename="`+in.ID+`.csv"`) // A form's id needs no escaping.
		if err := write(c.BodyWriter()); err != nil {
			_ = d.router.Failure(ctx, c.Operation().Path, err) // It is logged.
			panic(http.ErrAbortHandler)                        // So that half a file does not pass for a whole one.
		}
	}}, err
}
