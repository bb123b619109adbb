package entries

import (
	"context"
	"fmt"

	"github.com/weirflow/weir/internal/forms"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

type triggerIn struct {
	Event  *value.Object `json:"__event__" node:"closed"`
	Form   string        `json:"form_source"`
	On     string        `json:"on" node:"setting" default:"create" enum:"submit,create,update,delete" doc:"What must happen to an entry. One that is submitted is also created."`
	Fields []string      `json:"fields" node:"setting" default:"[]" doc:"For an update, the fields of which one must change. With none, any will do."`
}

type triggerOut struct {
	entryOut
	FormID   string        `json:"form_id" node:"hidden" title:"Form ID" doc:"The form's id."`
	Previous *value.Object `json:"previous" node:"hidden" doc:"The values before an update."`
	Changed  []any         `json:"changed" node:"hidden" doc:"The names of the fields that an update changed."`
}

func entryTrigger() *node.Processor {
	d := describe("Entry Trigger", "mdi:table-arrow-right", "Starts a run when an entry is created, updated or deleted.")
	d.Category = "inputs"
	return node.New("weir:entry_trigger", takeEntry, node.ListensTo(entryTopics), node.ProvidesForm, node.ProvidesEntry, node.ValidatesSettings(checkTrigger), d,
		node.Variant{ID: "form_trigger", Changes: value.ObjectOf(
			"label", "Form Trigger", "description", "Starts a run when somebody submits a form.", "icon", "mdi:form-select",
			"parameters", value.ObjectOf("on", value.ObjectOf("default", forms.Submitted, "configurable", false), "fields", value.ObjectOf("configurable", false)),
		)})
}

func entryTopics(settings *value.Object) (topics []string) {
	form, on := settings.Text(node.SettingFormSource), settings.Text("on")
	for _, field := range settings.List("fields") {
		topics = append(topics, forms.Topic(form, on, value.Text(field)))
	}
	if topics == nil {
		return []string{forms.Topic(form, on)}
	}
	return topics
}

func checkTrigger(settings *value.Object, _ node.Expressions) []node.Finding {
	if len(settings.List("fields")) > 0 && settings.Text("on") != forms.Updated {
		return []node.Finding{{Setting: "fields", Message: "only an update changes fields.", Hint: `Set "on" to update, or remove the fields.`}}
	}
	return nil
}

func takeEntry(ctx context.Context, in triggerIn) (out triggerOut, err error) {
	out.entryOut, err = outOf(in.entry(ctx))
	out.FormID, out.Previous, out.Changed = out.Entry.FormID, in.Event.Object("previous").Clone(), in.Event.List("changed")
	return out, err
}

// entry also takes a sample: an entry's id, or values, of which it makes an entry that only this run sees.
func (in triggerIn) entry(ctx context.Context) (entry node.Entry, err error) {
	entries := node.EntriesFrom(ctx)
	switch event := in.Event; {
	case event.Object("entry").Has("form_id"):
		err = value.Decode(event.Get("entry"), &entry)
		return entry, err
	case event.Has("entry_id"):
		return entries.Load(value.Text(event.Get("entry_id")))
	case event.Object("values") != nil:
		return entries.Rehearsal().Create("sample", in.Form, event.Object("values"))
	case event.Len() > 0:
		return entries.Rehearsal().Create("sample", in.Form, event)
	case node.JobFrom(ctx).Test:
		err = entries.Scan(in.Form, func(_ int64, each node.Entry) { entry = each })
	}
	if err == nil && entry.ID == "" {
		return entry, forms.NoEntry(`No entry of the form %q has started this run. To try it, give it an event such as {"values": {…}}.`, in.Form)
	}
	node.Warn(ctx, fmt.Sprintf("The test has no event, so it uses the newest entry of the form %q.", in.Form))
	return entry, err
}
