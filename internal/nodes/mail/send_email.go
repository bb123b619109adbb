package mail

import (
	"context"
	"errors"
	"net/mail"
	"slices"
	"strings"

	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

type emailIn struct {
	To      any    `json:"to" doc:"Addresses with commas between them, or a list of which each is an address or {name, address}."`
	Subject string `json:"subject" doc:"The subject. A line break becomes a space."`
	Text    string `json:"text" format:"multiline" doc:"The body, as plain text."`
	HTML    string `json:"html" node:"hidden" title:"HTML" tags:"html" format:"multiline" doc:"The body as HTML, for readers that show it. What a tag puts inside it is escaped."`
	CC      any    `json:"cc" node:"hidden" title:"Cc" group:"advanced" doc:"Who gets a copy, written as in to."`
	BCC     any    `json:"bcc" node:"hidden" title:"Bcc" group:"advanced" doc:"Who gets a copy that the others do not see, written as in to."`
	ReplyTo any    `json:"reply_to" node:"hidden" group:"advanced" doc:"Where replies go, written as in to."`
	From    string `json:"from" node:"setting" group:"advanced" doc:"Another sender than the one that is set up, if the SMTP server allows it."`
	Resend  bool   `json:"resend" node:"setting" default:"false" group:"advanced" doc:"Send it again, with the same Message-ID, when a crash or a lost connection leaves it unknown whether it went."`
}

type emailOut struct {
	MessageID  string   `json:"message_id" title:"Message ID" doc:"The Message-ID, which is the same for each try of a job."`
	Recipients []string `json:"recipients" node:"hidden" doc:"The addresses that it is for."`
	Sent       bool     `json:"sent" node:"hidden" doc:"Whether the SMTP server took it. Only a stand-in gives false."`
}

func sendEmail() *node.Processor {
	return node.New("weir:send_email", send, node.Waits, node.HasSideEffects, node.ResolvesFlowTags, node.StandIn(pretend),
		node.IdempotentWhen(func(params *value.Object) bool { return params.Get("resend") == true }),
		node.ValidatesSettings(checkAddresses),
		node.Description{
			Label:        "Send Email",
			Summary:      "Sends an email.",
			Category:     "outputs",
			Icon:         "mdi:email-outline",
			Confirmation: "ask",
			Tool:         true,
		})
}

func checkAddresses(settings *value.Object, _ node.Expressions) (findings []node.Finding) {
	for _, name := range []string{"to", "cc", "bcc", "reply_to", "from"} {
		given := settings.Get(name)
		if name == "from" {
			given = []any{given}
		}
		if _, err := addresses(name, given); err != nil {
			findings = append(findings, node.Finding{Setting: name, Message: err.Error(), Hint: `Write ada@example.com, or "Ada <ada@example.com>".`})
		}
	}
	return findings
}

func (in emailIn) email(job *node.Job) (email node.Email, err error) {
	read := func(parameter string, given any) (list []*mail.Address) {
		if err == nil {
			list, err = addresses(parameter, given)
		}
		return list
	}
	email = node.Email{
		Key: job.ID, Subject: in.Subject, Text: in.Text, HTML: in.HTML,
		To: read("to", in.To), CC: read("cc", in.CC), BCC: read("bcc", in.BCC), ReplyTo: read("reply_to", in.ReplyTo),
	}
	if from := read("from", []any{in.From}); from != nil {
		email.From = from[0]
	}
	return email, err
}

func (in emailIn) handTo(ctx context.Context, take func(context.Context, node.Email) (string, error)) (out emailOut, err error) {
	email, err := in.email(node.JobFrom(ctx))
	if err != nil {
		return out, err
	}
	for _, recipient := range slices.Concat(email.To, email.CC, email.BCC) {
		out.Recipients = append(out.Recipients, recipient.Address)
	}
	out.MessageID, err = take(ctx, email)
	return out, err
}

func send(ctx context.Context, in emailIn) (emailOut, error) {
	out, err := in.handTo(ctx, node.JobFrom(ctx).Mail.Send)
	if failure, ok := errors.AsType[*node.Error](err); ok && failure.Code == "outcome_unknown" {
		failure.Retryable = in.Resend
	}
	out.Sent = true
	return out, err
}

func pretend(ctx context.Context, in emailIn) (emailOut, error) {
	out, err := in.handTo(ctx, node.JobFrom(ctx).Mail.Check)
	node.TestNote(ctx, `No mail was sent. It would have gone to %s, with the subject "%s".`, strings.Join(out.Recipients, ", "), in.Subject)
	return out, err
}
