package pages

import (
	"net/http"

	"github.com/weirflow/weir/internal/api"
	"github.com/weirflow/weir/internal/service"
)

const oidcStartPath = "/oidc/start"

// oidcPages send a person to the provider, and take them back.
type oidcPages struct{ router *api.Router }

// ticket is named by its state, so that two tabs can sign in at once. With no text, it clears the cookie.
func (p oidcPages) ticket(state, text string) *http.Cookie {
	cookie := p.router.Cookie(nil)
	cookie.Name, cookie.Value, cookie.Path = "weir_oidc_"+state, text, p.router.Service.PathPrefix()+service.OIDCCallbackPath
	if text != "" {
		cookie.MaxAge = int(service.OIDCTime.Seconds())
	}
	return &cookie
}

func (p oidcPages) start(w http.ResponseWriter, req *http.Request) error {
	start, err := p.router.Service.BeginOIDC(req.Context(), req.URL.Query().Get("return"))
	if err != nil {
		return err
	}
	http.SetCookie(w, p.ticket(start.State, start.Ticket))
	http.Redirect(w, req, start.URL, http.StatusSeeOther)
	return nil
}

func (p oidcPages) finish(w http.ResponseWriter, req *http.Request) error {
	query := req.URL.Query()
	answer := service.OIDCAnswer{State: query.Get("state"), Code: query.Get("code"), Error: query.Get("error"), Address: api.AddressOf(req)}
	spent := p.ticket(answer.State, "")
	if cookie, err := req.Cookie(spent.Name); err == nil {
		answer.Ticket = cookie.Value
		http.SetCookie(w, spent)
	}
	session, next, err := p.router.Service.FinishOIDC(req.Context(), answer)
	if err != nil {
		return err
	}
	http.SetCookie(w, new(p.router.Cookie(session)))
	http.Redirect(w, req, next, http.StatusSeeOther)
	return nil
}

func (p oidcPages) refuse(w http.ResponseWriter, failure *api.Failure) {
	_ = render(w, failure.Status, "not-signed-in", struct{ Text, Home string }{failure.Message, p.router.Service.PublicURL() + "/"}) // It takes any text.
}
