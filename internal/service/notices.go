package service

import (
	"context"
	"crypto/hmac"
	"fmt"
	"net/mail"
	"slices"
	"strings"

	"github.com/weirflow/weir/internal/engine"
	"github.com/weirflow/weir/internal/store"
	"github.com/weirflow/weir/internal/worker"
	"github.com/weirflow/weir/value"
)

// addressees lists those of a question's approvers who have an email address,
// each once. An address that is nobody's account is a person all the same.
func (s *Service) addressees(ctx context.Context, q *engine.Question) (people []*Actor, err error) {
	if !q.ForPerson() || len(q.Approvers) == 0 {
		return nil, nil
	}
	a, err := s.access(ctx)
	if err != nil {
		return nil, err
	}
	named, taken := map[string]bool{}, map[string]bool{}
	for _, name := range q.Approvers {
		named[strings.ToLower(name)] = true
	}
	for _, u := range a.users {
		actor, email := a.actor(u, nil), strings.ToLower(u.Email)
		taken[email], taken[strings.ToLower(u.Name)] = true, true
		mayAnswer := (actor.May(AnswerAny) || actor.May(AnswerOwn)) && slices.ContainsFunc(actor.approverNames(), func(name string) bool { return named[name] })
		if email != "" && !u.Disabled && (mayAnswer || named[email]) {
			people = append(people, &Actor{ID: u.ID, Name: u.Name, Email: u.Email})
		}
	}
	for _, name := range q.Approvers {
		if address, err := mail.ParseAddress(name); err == nil && address.Address == name && !taken[strings.ToLower(name)] {
			taken[strings.ToLower(name)] = true
			people = append(people, &Actor{ID: "mail:" + name, Name: name, Email: name})
		}
	}
	return people, nil
}

// personalSignature lets one person answer one question.
func (s *Service) personalSignature(questionID string, person *Actor) string {
	return s.store.Sign("notice", value.JSON([]any{questionID, person.ID, strings.ToLower(person.Email)}))
}

// holderOf finds whom a signed link stands for, or nil. A personal one lapses
// when its holder would no longer be sent it.
func (s *Service) holderOf(ctx context.Context, q *Question, signature string) (*Actor, error) {
	if q.Link && q.ForPerson() && hmac.Equal([]byte(signature), []byte(s.store.Sign("answer", q.ID))) {
		return linkHolder, nil
	}
	people, err := s.addressees(ctx, q.Question)
	for _, person := range people {
		if hmac.Equal([]byte(signature), []byte(s.personalSignature(q.ID, person))) {
			return person, nil
		}
	}
	return nil, err
}

// Notices gives the mails about a batch's new questions. A test troubles nobody,
// and a question with a notify workflow has its own way to tell people.
func (h host) Notices(ctx context.Context, run store.Origin, batch *engine.Batch) (launches []*worker.Launch, err error) {
	for _, q := range batch.Asked {
		if run.Source == SourceTest || q.Notifier != "" || slices.Contains(batch.Withdrawn, q.ID) {
			continue
		}
		q = batch.Mask.Question(q)
		people, err := h.addressees(ctx, q)
		if err != nil {
			return nil, err
		}
		for _, person := range people {
			signature := h.personalSignature(q.ID, person)
			launch, err := h.mailLaunch(ctx, noticeOf(q, batch.Plan.Graph.Workflow.Name, person, h.config.PublicURL+"/answer/"+q.ID+"/"+signature))
			if launch == nil || err != nil {
				return nil, err
			}
			// Whoever may read runs may not thereby answer for somebody else.
			launch.Secrets = []engine.Secret{{Name: "link", Value: signature}}
			launch.Origin.OwnerID, launch.Origin.ParentID = run.OwnerID, run.ID
			if run.Source == SourceFailure { // Or a failure workflow that asks could start itself for ever.
				launch.Origin.Source = SourceFailure
			}
			launches = append(launches, launch)
		}
	}
	return launches, nil
}

// noticeOf leaves a gate's arguments to the page, since mail is kept and passed on.
func noticeOf(q *engine.Question, workflowName string, to *Actor, link string) letter {
	text := fmt.Sprintf("The workflow %q has a question for you:\n\n%s\n\nAnswer it here:\n%s\n\n", workflowName, excerpt(q.Message, 4000), link)
	if !q.ExpiresAt.IsZero() {
		text += "Please answer by " + q.ExpiresAt.UTC().Format("2 January 2006 at 15:04 UTC") + ".\n"
	}
	text += "Whoever has this link can answer in your name, so do not pass it on.\n"
	return letter{To: to.Email, Subject: excerpt(workflowName, 60) + ": " + excerpt(q.Message, 100), Text: text}
}

// excerpt shows where it has cut.
func excerpt(text string, longest int) string {
	if start := fmt.Sprintf("%.*s", longest, text); start != text {
		return start + "…"
	}
	return text
}
