package smtp

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net"
	"net/mail"
	"net/textproto"
	"strings"
	"time"

	gomail "github.com/wneessen/go-mail"

	"github.com/weirflow/weir/node"
)

// patience bounds the sending of one message (DUR-16).
const patience = time.Minute

// Client is a [node.Mailer].
type Client struct {
	// Settings is asked for each message.
	Settings func(context.Context) (Settings, error)
	// Roots is nil for the system's authorities.
	Roots *x509.CertPool
}

// Fixed returns a client whose settings never change.
func Fixed(s Settings) *Client {
	return &Client{Settings: func(context.Context) (Settings, error) { return s, nil }}
}

// Check composes a message, and drops it.
func (c *Client) Check(ctx context.Context, email node.Email) (string, error) {
	s, err := c.Settings(ctx)
	if err != nil {
		return "", err
	}
	m, err := compose(email, s.sender())
	if err != nil {
		return "", err
	}
	return m.GetMessageID(), nil
}

func (s Settings) sender() *mail.Address {
	if from, err := mail.ParseAddress(s.From); err == nil {
		return from
	}
	return &mail.Address{Address: "weir@localhost"} // Send has refused such settings, so this is for Check.
}

// Send uses a connection of its own.
func (c *Client) Send(ctx context.Context, email node.Email) (string, error) {
	s, err := c.Settings(ctx)
	if err != nil {
		return "", err
	} else if s == (Settings{}) {
		return "", &node.Error{Code: node.CodeNoMail, Message: "No SMTP server is set up. Set WEIR_SMTP_HOST and WEIR_SMTP_FROM, or on a server use the console's Mail screen."}
	} else if err := s.Check(); err != nil {
		return "", &node.Error{Code: node.CodeNoMail, Message: fmt.Sprintf("Mail is not set up: %v.", err)}
	}
	m, err := compose(email, s.sender())
	if err != nil {
		return "", err
	}
	ctx, hangUp := context.WithTimeout(ctx, patience)
	defer hangUp()
	if err := c.deliver(ctx, s.Effective(), m); err != nil {
		return "", failure(s, err)
	}
	return m.GetMessageID(), nil
}

func (c *Client) deliver(ctx context.Context, s Settings, m *gomail.Msg) error {
	secure := &tls.Config{ServerName: s.Host, RootCAs: c.Roots, MinVersion: tls.VersionTLS12}
	dial := (&net.Dialer{}).DialContext
	if s.Security == TLS {
		dial = (&tls.Dialer{Config: secure}).DialContext
	}
	options := []gomail.Option{
		gomail.WithTimeout(patience), gomail.WithTLSConfig(secure), gomail.WithoutNoop(), gomail.WithoutRset(),
		// The library heeds a context only while it dials, and leaves a connection open when a greeting fails.
		gomail.WithDialContextFunc(func(dialling context.Context, network, _ string) (net.Conn, error) {
			conn, err := dial(dialling, network, s.Address())
			if err == nil {
				context.AfterFunc(ctx, func() { _ = conn.Close() })
			}
			return conn, err
		}),
	}
	if s.Security != StartTLS {
		options = append(options, gomail.WithTLSPolicy(gomail.NoTLS))
	}
	if s.Username != "" {
		options = append(options, gomail.WithUsername(s.Username), gomail.WithPassword(s.Password),
			gomail.WithOpportunisticSMTPAuth(gomail.SMTPAuthPlain, gomail.SMTPAuthLogin, gomail.SMTPAuthSCRAMSHA256, gomail.SMTPAuthCramMD5))
	}
	client, err := gomail.NewClient(s.Host, options...)
	if err != nil {
		return err
	} else if err := client.DialWithContext(ctx); err != nil {
		return err
	}
	defer client.Close() // The message has gone or not, whatever becomes of the farewell.
	return client.Send(m)
}

// failure lets only that be retried which may pass, and has certainly not been delivered (DUR-11).
func failure(s Settings, err error) error {
	fail := func(code, what string, retryable bool) error {
		cause, _, _ := strings.Cut(err.Error(), ", affected message ID")
		if s.Password != "" {
			cause = strings.ReplaceAll(cause, s.Password, "***")
		}
		return &node.Error{Code: code, Message: fmt.Sprintf("The mail server at %s %s: %s", s.Address(), what, cause), Retryable: retryable}
	}
	reply := 0
	sending, sent := errors.AsType[*gomail.SendError](err)
	if greeting, ok := errors.AsType[*textproto.Error](err); ok {
		reply = greeting.Code
	} else if sent {
		reply = sending.ErrorCode()
	}
	_, unreachable := errors.AsType[net.Error](err)
	switch {
	case reply/100 == 4:
		return fail("mail_unavailable", "cannot take the message now", true)
	case reply != 0:
		return fail("mail_refused", "refused", false)
	case sent && sending.Reason == gomail.ErrSMTPDataClose:
		return fail("outcome_unknown", "was sent the message and did not answer, so it may or may not be delivered", false)
	case sent || unreachable || errors.Is(err, io.EOF):
		return fail("mail_unavailable", "cannot be reached", true)
	}
	return fail("mail_refused", "does not fit the settings", false)
}
