package v1

import (
	"context"

	"github.com/weirflow/weir/internal/service"
)

// MailSetup is the SMTP server in effect. No route gives its password.
type MailSetup struct {
	Host        string `json:"host" doc:"Empty if none is set up."`
	Port        int    `json:"port"`
	Security    string `json:"security" doc:"starttls, tls or none."`
	Username    string `json:"username"`
	From        string `json:"from"`
	HasPassword bool   `json:"has_password"`
	Stored      bool   `json:"stored" doc:"False for one that the server was started with."`
	Problem     string `json:"problem,omitzero" doc:"Why it cannot be used."`
}

// MailChange sets up an SMTP server.
type MailChange struct {
	Host     string  `json:"host" maxLength:"253" doc:"It may be a private address."`
	Port     int     `json:"port,omitzero" doc:"The default follows the security: 587, 465 or 25."`
	Security string  `json:"security,omitzero" enum:"starttls,tls,none" doc:"The default is tls on port 465, none for localhost, and otherwise starttls."`
	Username string  `json:"username,omitzero" maxLength:"500"`
	From     string  `json:"from" maxLength:"400" doc:"The sender, such as Weir <weir@example.com>."`
	Password *string `json:"password,omitzero" nullable:"false" maxLength:"8000" doc:"If it is absent the stored one stays, and so must the host and the port."`
}

// MailTest asks for a test message.
type MailTest struct {
	To string `json:"to" maxLength:"400"`
}

// SentMail is a message that the SMTP server has taken.
type SentMail struct {
	MessageID string `json:"message_id"`
}

func (d *doors) mail() {
	need := service.Need{service.AdministerMail}
	get := func(ctx context.Context, _ *nothing) (MailSetup, error) {
		setup, err := d.MailSetup(ctx)
		return MailSetup(setup), err
	}
	add(d, door{route: "GET /mail", id: "getMail", summary: "Get the SMTP server, without its password", need: need}, get)
	add(d, door{route: "PUT /mail", id: "setMail", summary: "Store an SMTP server", need: need},
		func(ctx context.Context, in *struct{ Body MailChange }) (MailSetup, error) {
			if err := d.SetMail(ctx, service.MailChange(in.Body)); err != nil {
				return MailSetup{}, err
			}
			return get(ctx, nil)
		})
	addWhole(d, door{route: "DELETE /mail", id: "deleteMail", summary: "Delete the stored SMTP server", need: need},
		func(ctx context.Context, _ *nothing) (*nothing, error) { return nil, d.DeleteMail(ctx) })
	add(d, door{route: "POST /mail/test", id: "testMail", summary: "Send a test message", need: need},
		func(ctx context.Context, in *struct{ Body MailTest }) (SentMail, error) {
			id, err := d.TestMail(ctx, in.Body.To)
			return SentMail{id}, err
		})
}
