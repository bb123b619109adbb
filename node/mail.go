package node

import (
	"context"
	"net/mail"
)

// CodeNoMail is the failure of a message that there is no SMTP server for.
const CodeNoMail = "mail_not_set_up"

// Mailer sends mail through the operator's SMTP server. Its errors are each an [*Error].
type Mailer interface {
	// Send returns the message's Message-ID, once the server has taken it for all recipients.
	Send(ctx context.Context, email Email) (messageID string, err error)
	// Check refuses what Send would refuse for its own faults. It needs no server.
	Check(ctx context.Context, email Email) (messageID string, err error)
}

// Email is one message. Its names and its subject may be any text.
type Email struct {
	// Key decides the Message-ID, so that a receiver can tell a repeat. Use the job's ID.
	Key string
	// From is nil for the operator's sender. With no address, it only gives that another name.
	From                 *mail.Address
	To, CC, BCC, ReplyTo []*mail.Address
	Subject              string
	// Text and HTML are two forms of the body. Either may be empty.
	Text, HTML string
}
