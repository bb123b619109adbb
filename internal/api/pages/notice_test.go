package pages_test

import (
	"fmt"
	"maps"
	"net/http"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/weirflow/weir/internal/local"
	"github.com/weirflow/weir/internal/testkit"
	"github.com/weirflow/weir/internal/testkit/servertest"
	"github.com/weirflow/weir/internal/testkit/smtptest"
)

func withMail(t *testing.T) (*servertest.Server, *smtptest.Server) {
	mailbox := smtptest.Start(t, smtptest.Options{})
	return servertest.Start(t, servertest.Options{Options: local.Options{SMTP: mailbox.Settings()}}), mailbox
}

func addUser(s *servertest.Server, name, role string) (id string) {
	return s.Do("POST /api/v1/users", fmt.Sprintf(`{"name": %q, "email": "%[1]s@example.com", "roles": [%q]}`, name, role)).Is(http.StatusCreated).String("id")
}

// linksSent gives the path of each recipient's link.
func linksSent(t *testing.T, mailbox *smtptest.Server, count int) map[string]string {
	links := map[string]string{}
	for _, m := range mailbox.Await(t, count) {
		_, rest, _ := strings.Cut(m.Link(), "/answer/")
		links[strings.Join(m.Recipients, " ")] = "/answer/" + rest
	}
	return links
}

const errands = "/api/v1/runs?source=errand&unlisted=true"

func TestEachApproverIsMailedALinkOfTheirOwn(t *testing.T) {
	s, mailbox := withMail(t)
	amy, bea := addUser(s, "amy", "approver"), addUser(s, "bea", "approver")
	addUser(s, "vic", "viewer")
	addUser(s, "root", "admin")
	gone := addUser(s, "gone", "approver")
	s.Do("PATCH /api/v1/users/"+gone, `{"disabled": true}`).Is(http.StatusOK)
	stranger, run, _ := asked(t, s, "w", `{type: confirmation, config: {message: "Pay?\nBcc: eve@example.com",
		approvers: ["role:approver", Amy, amy@example.com, vic, gone@example.com, out@example.com, OUT@example.com, nobody]}}`, "confirmed")
	links := linksSent(t, mailbox, 3)
	s.Get(errands).Has("items.2.parent_id", strconv.Quote(run)).Has("items.3", "null")
	if to := slices.Sorted(maps.Keys(links)); !slices.Equal(to, []string{"amy@example.com", "bea@example.com", "out@example.com"}) {
		t.Fatalf("the notices went to %q", to)
	}
	if subject := mailbox.Messages()[0].Subject; subject != "w: Pay? Bcc: eve@example.com" {
		t.Errorf("the subject is %q", subject)
	}

	readable := []string{s.Stored()}
	for i := range 3 {
		errand := s.Get(errands).String(fmt.Sprint("items.", i, ".id"))
		readable = append(readable, s.Await(errand, "completed").Text, s.Get("/api/v1/runs/"+errand+"/jobs").Text)
	}
	for to, link := range links {
		stranger.Get(link)
		if strings.Contains(strings.Join(readable, "\n"), path.Base(link)) {
			t.Errorf("the link of %s can be read on the server", to)
		}
	}

	s.Do("PATCH /api/v1/users/"+bea, `{"roles": ["viewer"]}`).Is(http.StatusOK)
	stranger.Do("POST "+links["bea@example.com"], "decision=no").Is(http.StatusNotFound)
	question := path.Base(path.Dir(links["amy@example.com"]))
	other := s.Get("/api/v1/runs/" + s.Run("w", "{}").String("id")).String("questions.0.id")
	stranger.Do("POST "+strings.Replace(links["amy@example.com"], question, other, 1), "decision=no").Is(http.StatusNotFound)

	stranger.Do("POST "+links["amy@example.com"], "decision=yes").Is(http.StatusSeeOther)
	stranger.Do("POST "+links["out@example.com"], "decision=yes").Is(http.StatusConflict)
	s.Await(run, "completed").Has("outputs.got", "true")
	s.Get("/api/v1/questions/"+question).Has("settled_by", strconv.Quote(amy))
}

func TestNoNoticeGoesOutFromATestOrBesideANotifyWorkflow(t *testing.T) {
	s, _ := withMail(t)
	s.Publish("id: tell\ninputs: {question: log.message}\nnodes: {log: {type: logger}}", "id: plain\nnodes: {ask: {type: confirmation, config: {approvers: [out@example.com]}}}")
	s.Do("POST /api/v1/workflows/plain/runs", `{"draft": true, "wait": true}`).Has("status", `"paused"`)
	asked(t, s, "own", "{type: confirmation, config: {approvers: [out@example.com], notify: tell}}", "confirmed")
	s.Get(errands).Has("items", "[]")

	unmailed := servertest.Start(t, servertest.Options{})
	asked(t, unmailed, "w", "{type: confirmation, config: {approvers: [out@example.com]}}", "confirmed")
	unmailed.Get(errands).Has("items", "[]")
}

func TestTheNoticeOfAGateOutlivesAnOutageAndACrash(t *testing.T) {
	testkit.OnBothDatabases(t, noticeThroughACrash)
}

func noticeThroughACrash(t *testing.T, db string) {
	var up atomic.Bool
	var refusals atomic.Int32
	mailbox := smtptest.Start(t, smtptest.Options{Reply: func(command string) string {
		if up.Load() || !strings.HasPrefix(command, "MAIL") {
			return ""
		}
		refusals.Add(1)
		return "451 Come back later"
	}})
	s := servertest.Spawn(t, db, "--lease=1s", "--smtp-host=127.0.0.1", fmt.Sprint("--smtp-port=", mailbox.Settings().Port), "--smtp-from="+smtptest.Sender)
	s.Publish("id: w\nnodes: {log: {type: logger, confirm: true, config: {message: Private, approval: {approvers: [out@example.com]}}}}")
	run := s.Run("w", "{}").Is(http.StatusAccepted).String("id")
	question := s.Get("/api/v1/runs/" + run).String("questions.0.id")
	servertest.Eventually(t, "the first try", func() bool { return refusals.Load() > 0 })
	s.Crash()
	up.Store(true)
	s.Revive()
	link := linksSent(t, mailbox, 1)["out@example.com"]
	if text := mailbox.Messages()[0].Text; strings.Contains(text, "Private") || !strings.Contains(text, "Please answer by") {
		t.Error(text)
	}
	s.As("").With("Content-Type", "application/x-www-form-urlencoded").Do("POST "+link, "decision=yes").Is(http.StatusSeeOther)
	s.Await(run, "completed")
	s.Get("/api/v1/questions/"+question).Has("settled_by", `"mail:out@example.com"`)
}
