package api

import (
	"cmp"
	"context"
	"net/http"
	"net/netip"
	"slices"
	"strings"

	"github.com/weirflow/weir/internal/service"
)

// SessionCookie is the name of the cookie that signing in sets.
const SessionCookie = "weir_session"

// ForMachines reports whether the route takes HTTP Basic, and never a cookie (INT-19).
func (route *Route) ForMachines() bool {
	return slices.Equal(route.Need, service.Need{service.AnswerCallback}) || slices.Equal(route.Need, service.Need{service.InvokeWorkflows})
}

// identify returns nil for a request that carries no credentials. A browser adds
// a cookie or a password to any site's request, so those must come from this one.
func (r *Router) identify(route *Route, req *http.Request) (*service.Actor, error) {
	if route.Public && !route.Session {
		return nil, nil
	}
	ctx := req.Context()
	if scheme, token, _ := strings.Cut(req.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		return r.Service.ActorByToken(ctx, strings.TrimSpace(token))
	}
	if r.origins.Check(req) != nil {
		return nil, service.Refuse(service.Forbidden, "CROSS_ORIGIN", "The request came from another site. Send a token with it.")
	}
	if login, password, ok := req.BasicAuth(); ok && route.ForMachines() {
		return r.Service.ActorByPassword(ctx, service.Attempt{Login: login, Password: password, Address: AddressOf(req)})
	} else if cookie, err := req.Cookie(SessionCookie); err == nil && !route.ForMachines() {
		return r.Service.ActorBySession(ctx, cookie.Value)
	}
	return nil, nil
}

func sameOrigin(origin string) *http.CrossOriginProtection {
	protection := http.NewCrossOriginProtection()
	_ = protection.AddTrustedOrigin(origin) // For a proxy that changes Host. The server has checked its form.
	return protection
}

// Cookie returns the one that holds a session, or that clears it for nil.
func (r *Router) Cookie(session *service.SignedIn) http.Cookie {
	cookie := http.Cookie{
		Name: SessionCookie, Path: cmp.Or(r.Service.PathPrefix(), "/"), HttpOnly: true, SameSite: http.SameSiteLaxMode,
		Secure: strings.HasPrefix(r.Service.PublicURL(), "https:"), MaxAge: -1,
	}
	if session != nil {
		cookie.Value, cookie.Expires, cookie.MaxAge = session.Secret, session.ExpiresAt, 0
	}
	return cookie
}

type addressKey struct{}

// Address returns where a request to a [Route.Session] route came from.
func Address(ctx context.Context) string {
	address, _ := ctx.Value(addressKey{}).(string)
	return address
}

// AddressOf is that of the connection, or the one that a trusted proxy names.
func AddressOf(req *http.Request) string {
	peer, err := netip.ParseAddrPort(req.RemoteAddr)
	if err != nil {
		return req.RemoteAddr
	}
	return peer.Addr().Unmap().String()
}
