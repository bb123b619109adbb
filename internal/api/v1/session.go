package v1

import (
	"context"
	"net/http"

	"github.com/weirflow/weir/internal/api"
	"github.com/weirflow/weir/internal/service"
)

// Session says who is calling, and what they may do.
type Session struct {
	User        *Caller              `json:"user,omitzero" doc:"Absent for a caller with no identity."`
	Permissions []service.Permission `json:"permissions" doc:"All that the caller may do. An admin has every one listed."`
	SetupNeeded bool                 `json:"setup_needed" doc:"Whether there is no admin yet."`
	OIDCLabel   string               `json:"oidc_label,omitzero" doc:"The name of the OIDC provider, if a browser can sign in at /oidc/start."`
	Paused      bool                 `json:"paused,omitzero" doc:"The server was started with --paused. Only a caller with an identity is told."`
}

// Caller is a user, or the system for the admin token.
type Caller struct {
	ID    string   `json:"id"`
	Name  string   `json:"name"`
	Email string   `json:"email,omitzero"`
	Roles []string `json:"roles"`
	OIDC  bool     `json:"oidc,omitzero" doc:"Whether the user signs in through OIDC."`
}

// SignIn asks for a session.
type SignIn struct {
	Name     string `json:"name" maxLength:"254" doc:"A user's name or email address."`
	Password string `json:"password" maxLength:"1024"`
}

// Setup creates the first admin.
type Setup struct {
	Token    string `json:"token" doc:"What follows the # in the link that the server printed."`
	Name     string `json:"name"`
	Email    string `json:"email,omitzero"`
	Password string `json:"password" doc:"At least 10 characters."`
}

// PasswordChange replaces the caller's password.
type PasswordChange struct {
	Current string `json:"current_password" maxLength:"1024"`
	New     string `json:"new_password" doc:"At least 10 characters."`
}

type signedIn struct {
	Cookie http.Cookie `header:"Set-Cookie"`
	Body   *Session
}

type signedOut struct {
	Cookie http.Cookie `header:"Set-Cookie"`
}

func (d *doors) session() {
	add(d, door{route: "GET /session", id: "getSession", summary: "Say who is calling, what they may do, and whether set-up is needed", public: true, session: true},
		func(ctx context.Context, _ *nothing) (*Session, error) { return d.sessionOf(ctx, service.ActorOf(ctx)) })
	addWhole(d, door{route: "POST /session", id: "signIn", summary: "Sign in, and get a cookie", public: true, session: true},
		func(ctx context.Context, in *struct{ Body SignIn }) (*signedIn, error) {
			session, err := d.SignIn(ctx, service.Attempt{Login: in.Body.Name, Password: in.Body.Password, Address: api.Address(ctx)})
			return d.signedIn(ctx, session, err)
		})
	addWhole(d, door{route: "DELETE /session", id: "signOut", summary: "Sign out", public: true, session: true},
		func(ctx context.Context, _ *nothing) (*signedOut, error) {
			return &signedOut{d.router.Cookie(nil)}, d.SignOut(ctx)
		})
	addWhole(d, door{route: "POST /session/password", id: "changePassword", summary: "Change one's password, and end one's other sessions", session: true},
		func(ctx context.Context, in *struct{ Body PasswordChange }) (*nothing, error) {
			return nil, d.ChangePassword(ctx, in.Body.Current, in.Body.New, api.Address(ctx))
		})
	addWhole(d, door{route: "POST /setup", id: "setUp", summary: "Create the first admin, and sign in", public: true, session: true, status: http.StatusCreated},
		func(ctx context.Context, in *struct{ Body Setup }) (*signedIn, error) {
			b := in.Body
			session, err := d.Setup(ctx, b.Token, b.Email, service.Attempt{Login: b.Name, Password: b.Password, Address: api.Address(ctx)})
			return d.signedIn(ctx, session, err)
		})
}

func (d *doors) sessionOf(ctx context.Context, actor *service.Actor) (*Session, error) {
	needed, err := d.SetupNeeded(ctx)
	session := &Session{Permissions: d.Held(actor), SetupNeeded: needed, OIDCLabel: d.OIDCLabel()}
	if actor != nil {
		session.User = &Caller{actor.ID, actor.Name, actor.Email, actor.Roles, actor.OIDC}
		session.Paused = d.Paused()
	}
	return session, err
}

func (d *doors) signedIn(ctx context.Context, session *service.SignedIn, err error) (*signedIn, error) {
	if err != nil {
		return nil, err
	}
	body, err := d.sessionOf(ctx, session.Actor)
	return &signedIn{d.router.Cookie(session), body}, err
}
