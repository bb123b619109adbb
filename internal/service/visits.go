package service

import (
	"cmp"
	"context"
	"crypto/hmac"
	"errors"
	"net/netip"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/google/uuid"

	"github.com/weirflow/weir/internal/graph/plan"
	"github.com/weirflow/weir/internal/store"
	"github.com/weirflow/weir/value"
)

const (
	// LongestVisitorMessage is in characters.
	LongestVisitorMessage = 4000
	// VisitLife is how long after its last message a visitor can come back to a session.
	VisitLife = 30 * 24 * time.Hour
	// visitorsPerAddress is how many may chat at full speed from behind one address.
	visitorsPerAddress = 5
)

// visitor answers the questions of a chat page.
var visitor = &Actor{ID: "visitor", Name: "visitor"}

// Visit is somebody with no account, on a workflow's chat page. It gives nobody
// an identity: whoever is signed in is a visitor there too (MEM-8).
type Visit struct {
	plan.ChatPage
	Title string
	// Session is nil until the first message.
	Session *store.Session

	service             *Service
	workflowID, address string
}

// Visit opens a published workflow's chat page. A pass that is forged, stale or
// for another page counts as none.
func (s *Service) Visit(ctx context.Context, workflowID, pass, address string) (*Visit, error) {
	d, err := s.published(ctx, workflowID)
	if err != nil && RefusalOf(err).Reason <= Unavailable {
		return nil, err
	} else if err != nil || d.Plan.Settings.ChatPage == nil {
		return nil, Refuse(NotFound, "CHAT_NOT_FOUND", "There is no chat at this address.")
	}
	v := &Visit{ChatPage: *d.Plan.Settings.ChatPage, Title: cmp.Or(d.Plan.Graph.Workflow.Name, workflowID), service: s, workflowID: workflowID, address: address}
	if id, _, _ := strings.Cut(pass, "."); hmac.Equal([]byte(pass), []byte(v.passFor(id))) {
		session, err := s.store.Session(ctx, id)
		if err != nil && !errors.Is(err, store.ErrNotFound) {
			return nil, err
		} else if err == nil && store.Now().Sub(session.ChangedAt) < VisitLife {
			v.Session = session
		}
	}
	return v, nil
}

func (v *Visit) passFor(sessionID string) string {
	return sessionID + "." + v.service.store.Sign("visit", sessionID+" "+v.workflowID)
}

// Transcript is nil until the first message.
func (v *Visit) Transcript() *Transcript {
	if v.Session == nil {
		return nil
	}
	return &Transcript{Session: v.Session, service: v.service}
}

// Say begins a turn, and returns the visitor's pass. A refused message leaves no trace.
func (v *Visit) Say(ctx context.Context, content string) (pass string, err error) {
	if utf8.RuneCountInString(content) > LongestVisitorMessage {
		return "", tooLong()
	}
	session := cmp.Or(v.Session, &store.Session{ID: uuid.NewString(), WorkflowID: v.workflowID})
	_, err = v.service.takeTurn(As(ctx, nil), session, Turn{Content: content}, func(tx *store.Tx) (err error) {
		if err = v.admit(tx, session.ID); err == nil && v.Session == nil {
			_, err = tx.AddSession(*session)
		}
		return err
	})
	if err == nil {
		return v.passFor(session.ID), nil
	} else if refusal := RefusalOf(err); refusal.Reason == TooMany || refusal.Code == codeBusy || refusal.Code == codeEmpty {
		return "", err
	}
	v.service.log.Error("a chat page cannot start its workflow", "workflow_id", v.workflowID, "error", err)
	return "", Refuse(Unavailable, "CHAT_UNAVAILABLE", "The chat is not available at the moment. Try again later.") // The cause is the operator's business.
}

func tooLong() *Refusal {
	return Refuse(Invalid, "MESSAGE_TOO_LONG", "A message has at most %d characters.", LongestVisitorMessage)
}

// admit counts by address too, since a new session costs nothing.
func (v *Visit) admit(tx *store.Tx, sessionID string) error {
	take := func(whose string, limit int, window time.Duration) error {
		return tx.Admit(v.service.store.Sign("chat limit", whose+" "+v.workflowID), limit, window)
	}
	if err := take("all", v.PerDay, 24*time.Hour); err != nil {
		return instead(err, store.ErrConflict, Refuse(TooMany, "CHAT_DAILY_LIMIT", "This chat has had all the messages that it takes in a day. Come back later."))
	}
	err := take(sessionID, v.PerMinute, time.Minute)
	if err == nil {
		err = take(network(v.address), v.PerMinute*visitorsPerAddress, time.Minute)
	}
	return instead(err, store.ErrConflict, Refuse(TooMany, "CHAT_RATE_LIMIT", "That was too many messages at once. Try again in a minute."))
}

// network counts as one all the IPv6 addresses that one subscriber is given.
func network(address string) string {
	if addr, err := netip.ParseAddr(address); err == nil && addr.Is6() {
		return netip.PrefixFrom(addr, 64).Masked().String()
	}
	return address
}

// Answer settles a question that the visitor's turn has put to the visitor. It
// counts as a message, since it has the workflow go on.
func (v *Visit) Answer(ctx context.Context, questionID string, answer any) error {
	s := v.service
	q, err := s.question(ctx, questionID)
	switch {
	case err != nil:
		return err
	case v.Session == nil || q.SessionID != v.Session.ID || !forVisitor(q):
		return noQuestion()
	case utf8.RuneCountInString(value.Text(answer)) > LongestVisitorMessage:
		return tooLong()
	}
	if err := s.store.Write(ctx, func(tx *store.Tx) error { return v.admit(tx, v.Session.ID) }); err != nil {
		return err
	}
	_, err = s.answer(As(ctx, visitor), q, answer, true)
	return err
}

// Stop cancels the visitor's turn, if there is one.
func (v *Visit) Stop(ctx context.Context) error {
	if v.Session == nil || !v.Session.Status.Busy() {
		return nil
	}
	_, _, err := v.service.stopTurn(As(ctx, visitor), v.Session.ID)
	return err
}
