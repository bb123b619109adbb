// Package pages serves the small pages for people who have no account. They
// work without scripts, and their address is all the authority that they need.
// It also takes a person to a sign-in provider, and back.
package pages

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"html/template"
	"net/http"

	"github.com/weirflow/weir/internal/api"
	"github.com/weirflow/weir/internal/service"
)

var (
	//go:embed page.css
	style string
	//go:embed *.html
	sources embed.FS

	templates = template.Must(template.New("").Funcs(template.FuncMap{
		"style": func() template.CSS { return template.CSS(style) }, //nolint:gosec // It is ours.
	}).ParseFS(sources, "*.html"))

	styleHash = sha256.Sum256([]byte(style))
	policy    = "default-src 'none'; style-src 'sha256-" + base64.StdEncoding.EncodeToString(styleHash[:]) +
		"'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)

// Mount adds the pages to the table of routes.
func Mount(router *api.Router) {
	answers := answerPages{router.Service}
	router.Add(api.Route{Method: http.MethodGet, Path: answerPath, Public: true, Handle: answers.show, Refuse: refuse})
	router.Add(api.Route{Method: http.MethodPost, Path: answerPath, Public: true, Handle: answers.take, Refuse: refuse})
	forms := formPages{router.Service}
	router.Add(api.Route{Method: http.MethodGet, Path: formPath, Public: true, Handle: forms.show, Refuse: refuse})
	router.Add(api.Route{Method: http.MethodPost, Path: formPath, Public: true, Handle: forms.take, Refuse: refuse})
	oidc := oidcPages{router}
	router.Add(api.Route{Method: http.MethodGet, Path: oidcStartPath, Public: true, Handle: oidc.start, Refuse: oidc.refuse})
	router.Add(api.Route{Method: http.MethodGet, Path: service.OIDCCallbackPath, Public: true, Handle: oidc.finish, Refuse: oidc.refuse})
}

func render(w http.ResponseWriter, status int, name string, data any) error {
	var page bytes.Buffer
	if err := templates.ExecuteTemplate(&page, name, data); err != nil {
		return err
	}
	header := w.Header()
	header.Set("Content-Type", "text/html; charset=utf-8")
	header.Set("Content-Security-Policy", policy)
	header.Set("Referrer-Policy", "same-origin")
	header.Set("X-Robots-Tag", "noindex")
	w.WriteHeader(status)
	_, _ = w.Write(page.Bytes()) // The reader has gone, and there is nobody to tell.
	return nil
}

// notice is a page with nothing to fill in.
type notice struct{ Title, Text string }

func refuse(w http.ResponseWriter, failure *api.Failure) {
	page := notice{"That did not work", failure.Message}
	if failure.Status == http.StatusNotFound {
		page = notice{"This link leads nowhere", "Check that you copied all of it, or ask its sender for a new one."}
	}
	_ = render(w, failure.Status, "notice", page) // Its template takes any text.
}
