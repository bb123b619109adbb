package service

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/weirflow/weir/internal/clients/openid"
	"github.com/weirflow/weir/internal/store"
	"github.com/weirflow/weir/value"
)

// A provider does not say when it drops somebody, so what it has vouched for runs out.
const (
	oidcSessionLength = 24 * time.Hour
	oidcTokenLife     = 30 * 24 * time.Hour
)

// admit brings a person's account in line with the provider, also where it then refuses them.
func (s *Service) admit(ctx context.Context, person *openid.Person, address string) (*SignedIn, error) {
	var in *SignedIn
	var refusal *Refusal
	err := s.commit(ctx, func(tx *store.Tx) error {
		if err := tx.Lock("access"); err != nil {
			return err
		}
		a, err := readAccess(tx, tx.Queries)
		if err != nil {
			return err
		}
		before := a.userOf(person)
		user := a.following(before, person, s.config.OIDC.RolesOf(person.Groups))
		detail := value.ObjectOf("address", address, "issuer", person.Issuer, "subject", person.Subject)
		entry := store.AuditEntry{ActorID: user.ID, Actor: user.Name, Action: "session.start", Target: user.ID, Detail: detail}
		if refusal = s.refusalFor(user, person); refusal == nil || before != nil {
			if err := putFollowing(tx, before, user); err != nil {
				return err
			}
		} else {
			entry.ActorID, entry.Target = "", "" // No account is made.
		}
		if refusal != nil {
			entry.Action = "session.refuse"
			detail.Set("reason", refusal.Code)
			detail.Set("groups", person.Groups)
			err = tx.EndSessions(user.ID, "")
		} else {
			var session *store.Credential
			session, in = newSession(user, oidcSessionLength)
			in.Actor, err = a.actor(user, nil), tx.AddCredential(session, hashOf(in.Secret))
		}
		if err != nil {
			return err
		}
		return tx.Audit(entry)
	})
	if err == nil && refusal != nil {
		return nil, refusal
	}
	return in, err
}

func (s *Service) refusalFor(user *User, person *openid.Person) *Refusal {
	switch {
	case user.Disabled:
		return Refuse(Forbidden, "USER_DISABLED", "Your account here has been disabled. Ask an admin.")
	case len(user.Roles) > 0:
		return nil
	case person.Groups == nil:
		return Refuse(Forbidden, "NO_ROLE", "%s knows you, but named no groups of yours in the claim %q, so you have no role here. Ask an admin.", s.OIDCLabel(), s.config.OIDC.GroupsClaim)
	}
	return Refuse(Forbidden, "NO_ROLE", "%s knows you, but none of your groups has a role here. Ask an admin to add you to one.", s.OIDCLabel())
}

// userOf never goes by a name or an email address, which a person may be able to choose.
func (a *access) userOf(person *openid.Person) *User {
	for _, u := range a.users {
		if u.Identity != nil && u.Identity.Issuer == person.Issuer && u.Identity.Subject == person.Subject {
			return u
		}
	}
	return nil
}

// following returns the account as the provider has it now. A name stays, since questions are addressed to it.
func (a *access) following(before *User, person *openid.Person, roles []string) *User {
	var user User
	if before != nil {
		user = *before
	} else {
		user = User{ID: newID("usr"), Name: a.freeName(person.Name), CreatedAt: store.Now()}
	}
	if email := tidy(person.Email); isEmail(email) && !a.isTaken(email) {
		user.Email = email
	}
	user.Roles = distinct(slices.DeleteFunc(roles, func(id string) bool { return a.roles.find(id) == nil }))
	user.Identity = &store.Identity{Issuer: person.Issuer, Subject: person.Subject, SeenAt: store.Now()}
	return &user
}

func (a *access) isTaken(login string) bool {
	login = strings.ToLower(login)
	return slices.ContainsFunc(a.users, func(u *User) bool { return strings.ToLower(u.Name) == login || strings.ToLower(u.Email) == login })
}

// notOfAName is the reverse of [userName], with the domain of an address.
var notOfAName = regexp.MustCompile(`@.*|^[^\pL\pN]+|[^\pL\pM\pN ._'’-]`)

func (a *access) freeName(suggested string) string {
	stem := cmp.Or(tidy(fmt.Sprintf("%.56s", notOfAName.ReplaceAllString(tidy(suggested), ""))), "user")
	name := stem
	for n := 2; a.isTaken(name) || isReserved(name); n++ {
		name = fmt.Sprintf("%s-%d", stem, n)
	}
	return name
}

func putFollowing(tx *store.Tx, before, user *User) error {
	if err := tx.PutIdentity(user.ID, user.Identity); err != nil {
		return err
	}
	action := "user.change"
	if before == nil {
		action = "user.create"
	} else if before.Email == user.Email && slices.Equal(before.Roles, user.Roles) {
		return nil
	}
	if err := tx.PutUser(user); err != nil {
		return err
	}
	detail := value.ObjectOf("name", user.Name, "email", user.Email, "roles", user.Roles, "issuer", user.Identity.Issuer)
	return tx.Audit(store.AuditEntry{ActorID: System.ID, Actor: System.Name, Action: action, Target: user.ID, Detail: detail})
}

// checkProvided refuses a password, which would outlast the provider's say, and roles, which the next sign-in would undo.
func checkProvided(before, after *User) error {
	if before.Identity != nil && (after.Password != "" && after.Password != before.Password || !slices.Equal(before.Roles, after.Roles)) {
		return Refuse(Conflict, "OIDC_USER", "%q signs in through OIDC, so has no password here, and roles that follow the provider's groups.", before.Name)
	}
	return nil
}

// expiryOf is when a credential stops working, or 0 for never.
func expiryOf(c *store.Credential, user *User) store.Time {
	if user.Identity == nil {
		return c.ExpiresAt
	}
	lapse := user.Identity.SeenAt + store.Time(oidcTokenLife.Microseconds())
	return min(cmp.Or(c.ExpiresAt, lapse), lapse)
}

func (s *Service) lapseHint() string {
	if s.config.OIDC == nil {
		return ""
	}
	return fmt.Sprintf(" One whose user signs in with %s works for %.0f days after each sign-in.", s.OIDCLabel(), oidcTokenLife.Hours()/24)
}
