package entries

import (
	"cmp"
	"context"
	"fmt"
	"net/mail"
	"strings"

	"github.com/weirflow/weir/internal/forms"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

type notifyIn struct {
	Subject string `json:"subject" node:"hidden" default:"" doc:"The subject. By default it names the form."`
	Message string `json:"message" node:"hidden" default:"" format:"multiline" doc:"Text above the entry's values."`
}

type notifyOut struct {
	MessageID  string   `json:"message_id" title:"Message ID" doc:"The mail's Message-ID."`
	Recipients []string `json:"recipients" node:"hidden" doc:"Who was told."`
}

// formNotification may be repeated after a crash, since its Message-ID stays the same.
func formNotification() *node.Processor {
	return node.New("weir:form_notification", func(ctx context.Context, in notifyIn) (notifyOut, error) {
		return in.notify(ctx, node.JobFrom(ctx).Mail.Send)
	}, node.StandIn(func(ctx context.Context, in notifyIn) (notifyOut, error) {
		out, err := in.notify(ctx, node.JobFrom(ctx).Mail.Check)
		node.TestNote(ctx, "No mail was sent. It would have gone to %s.", strings.Join(out.Recipients, ", "))
		return out, err
	}), node.ManagesNotification, node.RequiresEntry, node.Waits, node.HasSideEffects, node.Idempotent, node.ResolvesFlowTags,
		describe("Form Notification", "mdi:email-newsletter", "Sends a form's notification about an entry now. The form then no longer sends it by itself."))
}

func (in notifyIn) notify(ctx context.Context, send func(context.Context, node.Email) (string, error)) (out notifyOut, err error) {
	entry, form, err := forms.Selected(ctx)
	if err != nil {
		return out, err
	} else if len(form.Notify) == 0 {
		return out, node.Invalid("The form %q notifies nobody. Give it an address.", form.ID)
	}
	email := node.Email{Key: node.JobFrom(ctx).ID, Subject: cmp.Or(in.Subject, "New entry: "+form.Name), Text: letter(in.Message, form, entry.Values)}
	for _, written := range form.Notify {
		address, err := mail.ParseAddress(written)
		if err != nil {
			return out, err
		}
		email.To, out.Recipients = append(email.To, address), append(out.Recipients, address.Address)
	}
	out.MessageID, err = send(ctx, email)
	return out, err
}

// letter indents a value's later lines, so that none can pose as another field.
func letter(message string, form node.EntryForm, values *value.Object) string {
	var text strings.Builder
	if message != "" {
		text.WriteString(message + "\n\n")
	}
	for name, v := range values.All() {
		label := cmp.Or(form.Schema.Object("properties").Object(name).Text("title"), name)
		fmt.Fprintf(&text, "%s: %s\n", label, strings.NewReplacer("\r\n", "\n    ", "\n", "\n    ", "\r", "\n    ").Replace(forms.Text(v)))
	}
	return text.String()
}
