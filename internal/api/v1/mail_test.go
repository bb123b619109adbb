package v1_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/weirflow/weir/internal/local"
	"github.com/weirflow/weir/internal/testkit"
	"github.com/weirflow/weir/internal/testkit/servertest"
	"github.com/weirflow/weir/internal/testkit/smtptest"
)

func TestAStoredSMTPServerReplacesTheInheritedOneAndKeepsItsPassword(t *testing.T) {
	t.Parallel()
	testkit.Covers(t, "DUR-13", "DUR-19")
	const password = "open sesame"
	inherited, stored := smtptest.Start(t, smtptest.Options{}), smtptest.Start(t, smtptest.Options{Username: "weir", Password: password})
	s := servertest.Start(t, servertest.Options{Options: local.Options{SMTP: inherited.Settings()}})
	s.Publish("id: w\nnodes: {m: {type: send_email, confirm: false, config: {to: ada@example.com}}}")
	put := func(server *smtptest.Server, more string) *servertest.Reply {
		return s.Do("PUT /api/v1/mail", fmt.Sprintf(`{"host": " 127.0.0.1 ", "port": %d, "from": "a@example.com", "username": "weir"%s}`, server.Settings().Port, more))
	}
	const test, to = "POST /api/v1/mail/test", `{"to": "ada@example.com"}`
	s.Get("/api/v1/mail").Has("stored", "false").Has("security", `"none"`)

	put(stored, "").Refused(http.StatusBadRequest, "INVALID_MAIL_SETTINGS")
	put(stored, `, "password": "wrong"`).Is(http.StatusOK)
	if said := s.Do(test, to).Refused(http.StatusConflict, "MAIL_FAILED").Text; !strings.Contains(said, "Authentication failed") {
		t.Error(said)
	}
	shown := put(stored, `, "password": "`+password+`"`).Has("has_password", "true").Has("stored", "true").Text
	put(stored, "").Is(http.StatusOK)
	put(inherited, "").Refused(http.StatusBadRequest, "PASSWORD_REQUIRED")
	s.Restart()
	s.Do(test, to).Is(http.StatusOK)
	s.Do(test, `{"to": "ada"}`).Refused(http.StatusBadRequest, "INVALID_ADDRESS")
	s.Run("w", "{}").Has("status", `"completed"`)
	if strings.Contains(shown+s.Get("/api/v1/mail").Text+s.Get("/api/v1/audit").Text+s.Stored(), password) {
		t.Error("the password can be read")
	}

	s.Do("DELETE /api/v1/mail", nil).Is(http.StatusNoContent)
	s.Do("DELETE /api/v1/mail", nil).Refused(http.StatusNotFound, "MAIL_NOT_STORED")
	s.Run("w", "{}").Has("status", `"completed"`)
	if len(stored.Messages()) != 2 || len(inherited.Messages()) != 1 {
		t.Error(stored.Messages(), inherited.Messages())
	}
}
