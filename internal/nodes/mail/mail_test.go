package mail

import (
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/weirflow/weir/internal/clients/smtp"
	"github.com/weirflow/weir/internal/testkit/smtptest"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/node/nodetest"
	"github.com/weirflow/weir/value"
)

type values = map[string]any

func TestEachWayToWriteRecipients(t *testing.T) {
	s := smtptest.Start(t, smtptest.Options{})
	result := nodetest.Run(t, sendEmail(), nodetest.Call{Mail: smtp.Fixed(s.Settings()), Settings: values{"from": "Shop <shop@example.com>"}, Inputs: values{
		"to": " Ada <ada@example.com>, bob@bücher.example,\n", "cc": []any{"cy@example.com", "", nil, values{"name": "Di, <x@y.z>", "address": "di@example.com"}},
		"bcc": "eve@example.com", "reply_to": values{"address": "help@example.com"}, "subject": "Hi", "html": "<p>Hi</p>",
	}})
	if result.Err != nil {
		t.Fatal(result.Err)
	}
	m := s.Messages()[0]
	if want := []string{"ada@example.com", "bob@xn--bcher-kva.example", "cy@example.com", "di@example.com", "eve@example.com"}; !slices.Equal(m.Recipients, want) {
		t.Errorf("it went to %q", m.Recipients)
	}
	for name, want := range map[string]string{
		"Cc": `<cy@example.com>, "Di, <x@y.z>" <di@example.com>`, "Bcc": "", "Reply-To": "<help@example.com>", "From": `"Shop" <shop@example.com>`,
		"Message-ID": result.Outputs.Text("message_id"),
	} {
		if got := m.Header.Get(name); got != want {
			t.Errorf("%s is %q, want %q", name, got, want)
		}
	}
	if m.HTML != "<p>Hi</p>" || result.Outputs.Get("sent") != true {
		t.Error(m, result.Outputs)
	}
}

func TestAFaultyAddressIsNamedByTheCallAndByItsStandIn(t *testing.T) {
	s := smtptest.Start(t, smtptest.Options{})
	for _, to := range []any{"a@example.com; b@example.com", "ada", []any{"a@example.com, b@example.com"}, values{"mail": "a@example.com"}, 7, "a@example.com\r\nBcc: b@example.com"} {
		for _, call := range []nodetest.Call{{Inputs: values{"to": to}}, {Inputs: values{"to": to}, StandIn: true}, {Settings: values{"to": to}}} {
			call.Mail = smtp.Fixed(s.Settings())
			if err := nodetest.Run(t, sendEmail(), call).Err; err == nil || !strings.Contains(err.Message, `"to"`) {
				t.Errorf("%v: %v", to, err)
			}
		}
	}
	if sent := s.Messages(); sent != nil {
		t.Error(sent)
	}
}

func TestAMissingServerIsNamed(t *testing.T) {
	err := nodetest.Run(t, sendEmail(), nodetest.Call{Mail: smtp.Fixed(smtp.Settings{}), Inputs: values{"to": "a@example.com"}}).Err
	if err == nil || err.Code != node.CodeNoMail || !strings.Contains(err.Message, "WEIR_SMTP_HOST") {
		t.Error(err)
	}
}

func TestAMessageInDoubtIsSentAgainOnlyOnRequest(t *testing.T) {
	for resend, copies := range map[bool]int{false: 1, true: 2} {
		var tries atomic.Int32
		s := smtptest.Start(t, smtptest.Options{Reply: func(command string) string {
			return map[bool]string{true: smtptest.HangUp}[command == "." && tries.Add(1) == 1]
		}})
		result := nodetest.Run(t, sendEmail(), nodetest.Call{Mail: smtp.Fixed(s.Settings()), Settings: values{"to": "a@example.com", "resend": resend, "maxRetries": 3}})
		sent := s.Messages()
		if len(sent) != copies || (result.Err == nil) != resend || sent[0].Header.Get("Message-ID") != sent[copies-1].Header.Get("Message-ID") {
			t.Errorf("resend %v: %v, %v", resend, result.Err, sent)
		}
		if sendEmail().SafeToRepeat(value.ObjectOf("resend", resend)) != resend {
			t.Errorf("resend %v does not decide what follows a crash", resend)
		}
	}
}

func TestMessengerRepliesOrWarns(t *testing.T) {
	for _, c := range []struct{ kind, message, replies, warnings string }{{"status", "Saved", "Saved", ""}, {"error", "Lost", "", "Lost"}, {"status", "", "", ""}} {
		r := nodetest.Run(t, messenger(), nodetest.Call{Inputs: values{"message": c.message, "type": c.kind}})
		if strings.Join(r.Replies, "|") != c.replies || strings.Join(r.Warnings, "|") != c.warnings || r.Outputs.Get("displayed") != (c.message != "") {
			t.Errorf("%v: %+v", c, r)
		}
	}
}
