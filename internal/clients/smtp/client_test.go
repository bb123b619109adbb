package smtp_test

import (
	"context"
	"errors"
	"net/mail"
	"slices"
	"strings"
	"testing"

	"github.com/weirflow/weir/internal/clients/smtp"
	"github.com/weirflow/weir/internal/testkit"
	"github.com/weirflow/weir/internal/testkit/smtptest"
	"github.com/weirflow/weir/node"
)

var hello = node.Email{To: []*mail.Address{{Address: "ada@example.com"}}, Subject: "Hello", Text: "Hi"}

func clientOf(s *smtptest.Server, change func(*smtp.Settings)) *smtp.Client {
	settings := s.Settings()
	if change != nil {
		change(&settings)
	}
	c := smtp.Fixed(settings)
	c.Roots = s.Roots
	return c
}

func fails(t *testing.T, err error, code, text string, retryable bool) {
	t.Helper()
	if got, _ := errors.AsType[*node.Error](err); got == nil || got.Code != code || got.Retryable != retryable || !strings.Contains(got.Message, text) {
		t.Errorf("got %#v, want %s with %q, retryable %v", got, code, text, retryable)
	}
}

func TestEachSecuritySignsInAndSends(t *testing.T) {
	for _, security := range []string{"", smtp.StartTLS, smtp.TLS} {
		s := smtptest.Start(t, smtptest.Options{Security: security, Username: "weir", Password: "open sesame"})
		id, err := clientOf(s, nil).Send(t.Context(), hello)
		if got := s.Messages(); err != nil || len(got) != 1 || got[0].Header.Get("Message-ID") != id || got[0].Sender != "weir@example.com" {
			t.Errorf("%q: %v, %v", security, err, got)
		}
		_, err = clientOf(s, func(s *smtp.Settings) { s.Password = "wrong" }).Send(t.Context(), hello)
		fails(t, err, "mail_refused", "Authentication failed", false)
	}
}

func TestNothingIsSentWhereTheConnectionCannotBeTrusted(t *testing.T) {
	plain := smtptest.Start(t, smtptest.Options{})
	_, err := clientOf(plain, func(s *smtp.Settings) { s.Security = smtp.StartTLS }).Send(t.Context(), hello)
	fails(t, err, "mail_refused", "does not support STARTTLS", false)
	for _, security := range []string{smtp.StartTLS, smtp.TLS} {
		_, err = smtp.Fixed(smtptest.Start(t, smtptest.Options{Security: security}).Settings()).Send(t.Context(), hello)
		fails(t, err, "mail_refused", "certificate", false)
	}
}

func TestOnlyWhatMayPassIsRetryable(t *testing.T) {
	testkit.Covers(t, "DUR-11")
	for _, c := range []struct {
		at, reply, code, text string
		retryable             bool
	}{
		{"EHLO", smtptest.HangUp, "mail_unavailable", "cannot be reached", true},
		{"MAIL", "451 Busy", "mail_unavailable", "Busy", true},
		{"RCPT", "550 No such user", "mail_refused", "ada@example.com", false},
		{"RCPT", smtptest.HangUp, "mail_unavailable", "cannot be reached", true},
		{".", "452 Full", "mail_unavailable", "Full", true},
		{".", "554 Spam", "mail_refused", "Spam", false},
		{".", smtptest.HangUp, "outcome_unknown", "may or may not", false},
		{"QUIT", smtptest.HangUp, "", "", false},
	} {
		s := smtptest.Start(t, smtptest.Options{Reply: func(command string) string {
			return map[bool]string{true: c.reply}[strings.HasPrefix(command, c.at)]
		}})
		if _, err := clientOf(s, nil).Send(t.Context(), hello); err != nil || c.code != "" {
			fails(t, err, c.code, c.text, c.retryable)
		}
	}
	gone := smtptest.Start(t, smtptest.Options{})
	gone.Close()
	_, err := clientOf(gone, nil).Send(t.Context(), hello)
	fails(t, err, "mail_unavailable", "cannot be reached", true)
}

func TestTheEndOfTheContextHangsUp(t *testing.T) {
	testkit.Covers(t, "DUR-16")
	ctx, cancel := context.WithCancel(t.Context())
	returned := make(chan struct{})
	defer close(returned)
	s := smtptest.Start(t, smtptest.Options{Reply: func(command string) string {
		if command == "DATA" {
			cancel()
			<-returned
		}
		return ""
	}})
	if _, err := clientOf(s, nil).Send(ctx, hello); err == nil {
		t.Error("a cancelled message was sent")
	}
}

func TestTextStaysTextInHeadersAndBody(t *testing.T) {
	testkit.Covers(t, "DUR-14")
	s := smtptest.Start(t, smtptest.Options{})
	for i, c := range [][2]string{
		{"Hi\r\nBcc: eve@example.com", "Hi Bcc: eve@example.com"},
		{`Bob" <eve@example.com>, "Bob`},
		{"Grüße, 世界 <🙂> \\ (a)"},
		{strings.Repeat("é", 200)},
		{strings.Repeat("x", 200)},
	} {
		text, want := c[0], c[1]
		if want == "" {
			want = text
		}
		body := "One\n.\n.two\n" + strings.Repeat("long ", 500) + "é=3D"
		_, err := clientOf(s, nil).Send(t.Context(), node.Email{To: []*mail.Address{{Name: text, Address: "ada@example.com"}}, Subject: text, Text: body, HTML: body})
		if err != nil {
			t.Fatal(err)
		}
		m := s.Messages()[i]
		to, err := m.Header.AddressList("To")
		if err != nil || len(to) != 1 || to[0].Name != want || m.Subject != want || len(m.Recipients) != 1 || m.Header.Get("Bcc") != "" || m.Text != body || m.HTML != body {
			t.Errorf("%q arrived as %+v, to %v (%v)", text, m, to, err)
		}
	}
}

func TestASubjectThatLooksEncodedIsNotDecoded(t *testing.T) {
	s, email := smtptest.Start(t, smtptest.Options{}), hello
	email.Subject = "Re: =?utf-8?q?paid?= and 🙂 more"
	if _, err := clientOf(s, nil).Send(t.Context(), email); err != nil || s.Messages()[0].Subject != email.Subject {
		t.Error(err, s.Messages())
	}
}

func TestAKeyDecidesTheMessageID(t *testing.T) {
	var ids []string
	for _, key := range []string{"a", "a", "b", "", ""} {
		email := hello
		email.Key = key
		id, err := smtp.Fixed(smtp.Settings{From: "weir@example.com"}).Check(t.Context(), email)
		if err != nil || !strings.HasSuffix(id, "@example.com>") {
			t.Fatal(id, err)
		}
		ids = append(ids, id)
	}
	if ids[0] != ids[1] || len(slices.Compact(ids)) != 4 {
		t.Error(ids)
	}
}

func TestAFaultyMessageIsRefusedWithoutAServer(t *testing.T) {
	to := func(address string) []*mail.Address { return []*mail.Address{{Address: address}} }
	for _, c := range []struct {
		email node.Email
		want  string
	}{
		{node.Email{}, "no recipient"},
		{node.Email{To: to("ada")}, "not an email address"},
		{node.Email{To: []*mail.Address{nil}}, "not an email address"},
		{node.Email{To: to("a@example.com>\r\nRCPT TO:<b@example.com")}, "not an email address"},
		{node.Email{BCC: slices.Repeat(hello.To, 101)}, "at most 100 recipients"},
		{node.Email{To: hello.To, Subject: strings.Repeat("x", 901)}, "900 characters"},
		{node.Email{To: hello.To, Text: strings.Repeat("x", 10<<20+1)}, "10 MiB"},
	} {
		_, err := smtp.Fixed(smtp.Settings{}).Check(t.Context(), c.email)
		fails(t, err, "invalid_parameter", c.want, false)
	}
}

func TestSettings(t *testing.T) {
	const from = "weir@example.com"
	for given, want := range map[smtp.Settings]string{
		{Host: "smtp.example.com", From: from}:                                     "starttls smtp.example.com:587",
		{Host: "smtp.example.com", From: from, Port: 465}:                          "tls smtp.example.com:465",
		{Host: "::1", From: from}:                                                  "none [::1]:25",
		{From: from}:                                                               "host is missing",
		{Host: "smtp.example.com:587", From: from}:                                 "no scheme or port",
		{Host: "unix:///run/mail", From: from}:                                     "no scheme or port",
		{Host: "a", From: from, Security: "ssl"}:                                   "must be starttls, tls or none",
		{Host: "a", From: from, Port: -1}:                                          "from 1 to 65535",
		{Host: "a", From: "Weir"}:                                                  "sender",
		{Host: "a", From: from, Username: "u"}:                                     "needed together",
		{Host: "a", From: from, Username: "u", Password: "p", Security: smtp.None}: "not sent unencrypted",
	} {
		got := given.Effective().Security + " " + given.Address()
		if err := given.Check(); err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, want) {
			t.Errorf("%+v: %s, want %s", given, got, want)
		}
	}
}
