package v1

import (
	"context"

	"github.com/weirflow/weir/internal/api"
	"github.com/weirflow/weir/internal/forms"
	"github.com/weirflow/weir/internal/service"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

// FormSettings is what a form's author decides.
type FormSettings struct {
	Name        string        `json:"name,omitzero"`
	Description string        `json:"description,omitzero"`
	Schema      *value.Object `json:"schema" doc:"The JSON Schema of an entry's values. A property that is readOnly is internal: no submission may set it."`
	Public      bool          `json:"public,omitzero" doc:"Gives the form a page that anybody can submit."`
	Button      string        `json:"button,omitzero" doc:"The text of that page's button."`
	Thanks      string        `json:"thanks,omitzero" doc:"What the page says after a submission."`
	PerDay      int           `json:"submissions_per_day,omitzero" minimum:"0" doc:"How many the page takes in 24 hours. The default is 1000."`
	Feed        string        `json:"feed,omitzero" doc:"A URL to which each submission is posted. Like notify, it is shown only to those who may change it."`
	Notify      []string      `json:"notify,omitzero" doc:"The email addresses that are told of each submission."`
}

// Form is a named JSON Schema, whose records are entries.
type Form struct {
	ID string `json:"id"`
	FormSettings
	Version              string   `json:"version"`
	Entries              int64    `json:"entries"`
	URL                  string   `json:"url,omitzero" doc:"The public page."`
	FeedManagers         []string `json:"feed_managers" doc:"The published workflows that post to the feed in the form's place."`
	NotificationManagers []string `json:"notification_managers" doc:"Those that send its notification."`
}

// FormChange is a form to store.
type FormChange struct {
	FormSettings
	Replaces *string `json:"replaces,omitzero" nullable:"false" doc:"The version that the form must still have, or an empty text if it must be new."`
}

// FormList has every form, by id.
type FormList struct {
	Items []Form `json:"items"`
}

func formOf(f *service.Form) Form {
	settings := FormSettings{f.Name, f.Description, f.Schema, f.Public, f.Button, f.Thanks, f.PerDay, f.Feed, f.Notify}
	return Form{f.ID, settings, f.Version, f.Entries, f.URL, f.FeedManagers, f.NotificationManagers}
}

func oneForm(f *service.Form, err error) (*Form, error) {
	if err != nil {
		return nil, err
	}
	return new(formOf(f)), nil
}

func (d *doors) forms() {
	administer := service.Need{service.AdministerForms}
	add(d, door{route: "GET /forms", id: "listForms", summary: "List the forms", need: service.FormsNeed},
		func(ctx context.Context, _ *nothing) (*FormList, error) {
			all, err := d.Forms(ctx)
			if err != nil {
				return nil, err
			}
			return &FormList{api.Project(all, formOf)}, nil
		})
	add(d, door{route: "GET /forms/{id}", id: "getForm", summary: "Get a form", need: service.FormsNeed},
		func(ctx context.Context, in *ByID) (*Form, error) { return oneForm(d.Form(ctx, in.ID)) })
	add(d, door{route: "PUT /forms/{id}", id: "putForm", summary: "Create or replace a form", need: administer},
		func(ctx context.Context, in *struct {
			ByID
			Body FormChange
		},
		) (*Form, error) {
			f := in.Body
			return oneForm(d.SaveForm(ctx, forms.Definition{
				EntryForm: node.EntryForm{ID: in.ID, Name: f.Name, Description: f.Description, Schema: f.Schema, Feed: f.Feed, Notify: f.Notify},
				Public:    f.Public, Button: f.Button, Thanks: f.Thanks, PerDay: f.PerDay,
			}, f.Replaces))
		})
	addWhole(d, door{route: "DELETE /forms/{id}", id: "deleteForm", summary: "Delete a form", need: administer},
		func(ctx context.Context, in *struct {
			ByID
			WithEntries bool `query:"with_entries" doc:"Delete its entries too, which fires no trigger. Without it, a form that has any is refused."`
		},
		) (*nothing, error) {
			return nil, d.DeleteForm(ctx, in.ID, in.WithEntries)
		})
	d.entries()
}
