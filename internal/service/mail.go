package service

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"net/mail"
	"strings"

	"github.com/weirflow/weir/internal/clients/smtp"
	"github.com/weirflow/weir/internal/store"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

const (
	kindMail store.Kind = "mail"
	// smtpID names the one document of that kind, and seals its password.
	smtpID = "smtp"
)

// MailSetup is the SMTP server in effect, without its password. Its host is empty if there is none.
type MailSetup struct {
	Host                     string
	Port                     int
	Security, Username, From string
	HasPassword              bool
	// Stored is false for one that the process was started with.
	Stored bool
	// Problem, unless empty, is why it cannot be used.
	Problem string
}

// MailChange keeps the stored password if Password is nil.
type MailChange struct {
	Host                     string
	Port                     int
	Security, Username, From string
	Password                 *string
}

func (s *Service) storedMail(ctx context.Context, q store.Queries) (settings smtp.Settings, err error) {
	documents, err := q.Documents(ctx, kindMail)
	if err != nil || len(documents) == 0 {
		return settings, err
	}
	body := documents[0].Body
	port, _ := value.Number(body.Get("port"))
	sealed, _ := base64.StdEncoding.DecodeString(body.Text("sealed_password")) // Unseal refuses what is damaged.
	password, err := s.store.Unseal(smtpID, sealed)
	return smtp.Settings{
		Host: body.Text("host"), Port: int(port), Security: body.Text("security"),
		Username: body.Text("username"), Password: string(password), From: body.Text("from"),
	}, err
}

// mailSettings are those stored, or else those that the process was started with.
func (s *Service) mailSettings(ctx context.Context) (smtp.Settings, error) {
	stored, err := s.mailKept.get(ctx, s.store, func(ctx context.Context) (*smtp.Settings, error) {
		stored, err := s.storedMail(ctx, s.store.Queries)
		return &stored, err
	})
	if err != nil {
		return smtp.Settings{}, err
	}
	return cmp.Or(*stored, s.config.SMTP), nil
}

func (s *Service) mailer() node.Mailer {
	return &smtp.Client{Settings: func(ctx context.Context) (smtp.Settings, error) {
		settings, err := s.mailSettings(ctx)
		if err != nil {
			return settings, s.unreachable("the mail settings", err)
		}
		return settings, nil
	}}
}

// MailSetup returns what mail is sent with.
func (s *Service) MailSetup(ctx context.Context) (MailSetup, error) {
	if _, err := Allow(ctx, AdministerMail); err != nil {
		return MailSetup{}, err
	}
	stored, err := s.storedMail(ctx, s.store.Queries)
	settings := cmp.Or(stored, s.config.SMTP)
	if err != nil || settings == (smtp.Settings{}) {
		return MailSetup{}, err
	}
	settings = settings.Effective()
	setup := MailSetup{
		Host: settings.Host, Port: settings.Port, Security: settings.Security, Username: settings.Username, From: settings.From,
		HasPassword: settings.Password != "", Stored: stored.Host != "",
	}
	if err := settings.Check(); err != nil {
		setup.Problem = "Mail is not set up: " + err.Error() + "."
	}
	return setup, nil
}

// SetMail stores an SMTP server. Nothing gives its password back, so that never follows it to a new address.
func (s *Service) SetMail(ctx context.Context, change MailChange) error {
	if _, err := Allow(ctx, AdministerMail); err != nil {
		return err
	}
	settings := smtp.Settings{
		Host: strings.TrimSpace(change.Host), Port: change.Port, Security: change.Security,
		Username: strings.TrimSpace(change.Username), Password: *cmp.Or(change.Password, new("")), From: strings.TrimSpace(change.From),
	}.Effective()
	body := value.ObjectOf("host", settings.Host, "port", settings.Port, "security", settings.Security, "username", settings.Username, "from", settings.From)
	detail := body.Clone()
	detail.Set("new_password", change.Password != nil)
	return s.audited(ctx, "mail.set", "", detail, func(tx *store.Tx) error {
		if err := tx.Lock(smtpID); err != nil {
			return err
		}
		if change.Password == nil && settings.Username != "" {
			before, err := s.storedMail(tx, tx.Queries)
			if err != nil {
				return err
			} else if before.Password != "" && before.Address() != settings.Address() {
				return Refuse(Invalid, "PASSWORD_REQUIRED", "The stored password is not sent to a new address. Give it again.")
			}
			settings.Password = before.Password
		}
		if err := settings.Check(); err != nil {
			return Refuse(Invalid, "INVALID_MAIL_SETTINGS", "The settings cannot work: %v.", err)
		}
		body.Set("sealed_password", base64.StdEncoding.EncodeToString(s.store.Seal(smtpID, []byte(settings.Password))))
		return tx.PutDocument(kindMail, smtpID, body)
	})
}

// DeleteMail removes the stored server. One that the process was started with applies again.
func (s *Service) DeleteMail(ctx context.Context) error {
	if _, err := Allow(ctx, AdministerMail); err != nil {
		return err
	}
	return s.audited(ctx, "mail.delete", "", nil, func(tx *store.Tx) error {
		return instead(tx.DeleteDocument(kindMail, smtpID), store.ErrNotFound, Refuse(NotFound, "MAIL_NOT_STORED", "No SMTP server is stored."))
	})
}

// TestMail sends a message while the caller waits, so that they see what the server says to it.
func (s *Service) TestMail(ctx context.Context, to string) (messageID string, err error) {
	if _, err := Allow(ctx, AdministerMail); err != nil {
		return "", err
	}
	address, err := mail.ParseAddress(strings.TrimSpace(to))
	if err != nil {
		return "", Refuse(Invalid, "INVALID_ADDRESS", "%q is not one email address.", to)
	}
	messageID, err = s.engine.Mail.Send(ctx, node.Email{
		To: []*mail.Address{address}, Subject: "A test from Weir", Text: "Weir at " + s.config.PublicURL + " can send mail.\n",
	})
	if _, failed := errors.AsType[*node.Error](err); failed {
		return "", Refuse(Conflict, "MAIL_FAILED", "%v", err)
	}
	return messageID, err
}
