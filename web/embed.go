// Package web serves the editor and the console. Their source is in src, and
// `make web` builds it into dist.
package web

import (
	"crypto/rand"
	"embed"
	"html"
	"io"
	"io/fs"
	"net/http"
	"strings"

	"github.com/klauspost/compress/gzhttp"
)

//go:embed dist
var dist embed.FS

// The nonce is for the style sheets that CodeMirror and the dialogs add.
const (
	nonceMark = "STYLE_NONCE"
	policy    = "default-src 'none'; script-src 'self'; style-src 'self' 'nonce-" + nonceMark + "'; img-src 'self' data: blob:; " +
		"font-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)

// Handler serves the built files, and the app's page at every other address
// that a browser may navigate to. It belongs at "/".
func Handler() http.Handler { return HandlerAt("") }

// HandlerAt is [Handler] for browsers that reach it under a path such as "/weir".
// The requests that it is given have that path stripped.
func HandlerAt(prefix string) http.Handler {
	prefix = html.EscapeString(prefix)
	page := strings.NewReplacer(`="./`, `="`+prefix+"/", `name="base" content="`, `name="base" content="`+prefix).Replace(builtPage)
	return gzhttp.GzipHandler(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { serve(w, r, page) }))
}

func serve(w http.ResponseWriter, r *http.Request, page string) {
	header := w.Header()
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Referrer-Policy", "same-origin")
	name, isAsset := "dist"+r.URL.Path, strings.HasPrefix(r.URL.Path, "/assets/")
	info, err := fs.Stat(dist, name)
	switch {
	case strings.HasPrefix(r.URL.Path, "/api/"):
		http.NotFound(w, r)
	case r.Method != http.MethodGet && r.Method != http.MethodHead:
		header.Set("Allow", "GET, HEAD")
		http.Error(w, "405 method not allowed", http.StatusMethodNotAllowed)
	case err == nil && !info.IsDir() && info.Name() != "index.html":
		header.Set("Cache-Control", "public, max-age=3600")
		if isAsset { // Its name holds a hash of its content.
			header.Set("Cache-Control", "public, max-age=31536000, immutable")
		}
		http.ServeFileFS(w, r, dist, name)
	case isAsset:
		http.NotFound(w, r)
	default:
		servePage(w, page)
	}
}

//go:embed dist/index.html
var builtPage string

func servePage(w http.ResponseWriter, page string) {
	nonce := rand.Text()
	w.Header().Set("Content-Security-Policy", strings.Replace(policy, nonceMark, nonce, 1))
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Cache-Control", "no-cache")
	_, _ = io.WriteString(w, strings.Replace(page, nonceMark, nonce, 1)) // A client that left needs no answer.
}
