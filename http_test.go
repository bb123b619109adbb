package weir_test

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"fmt"
	"io"
	"mime"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/weirflow/weir"
	"github.com/weirflow/weir/internal/testkit"
	"github.com/weirflow/weir/value"
	"github.com/weirflow/weir/workflow"
)

func TestARefusedAddressTakesTheErrorEdgeUnlessTheTypeMayCallInside(t *testing.T) {
	testkit.Covers(t, "NET-1", "NET-3")
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/end" {
			http.Redirect(w, r, "/end", http.StatusFound)
			return
		}
		fmt.Fprint(w, "inside")
	}))
	defer site.Close()
	trusted, err := value.ParseJSON([]byte(`{"id": "trusted", "executor_plugin": "flowdrop_node_processor:http_request",
		"parameters": {"allow_internal_requests": {"default": true}}}`))
	noError(t, err)
	app := openApp(t, weir.Config{NodeTypes: []*value.Object{trusted.(*value.Object)}, AnswerURL: func(id string) string { return site.URL + "/" + id }})
	for nodeType, want := range map[string]string{"http_request": `{"refusal":"address_refused"}`, "trusted": `{"body":"inside"}`} {
		wantText(t, runShort(t, app, `
confirm: false
nodes:
  get: {type: `+nodeType+`, config: {url: "`+site.URL+`"}}
  why: {type: data_extractor, config: {path: code}}
edges: [get.error -> why.data]
outputs: {body: get.body, refusal: why.data}`).Outputs, want)
	}
	_, err = app.Run(t.Context(), shortFile(t, "w", `{confirm: false, nodes: {call: {type: call_and_wait, config: {url: "`+site.URL+`"}}}}`), weir.Input{})
	if err == nil || !strings.Contains(err.Error(), "--allow-host") {
		t.Errorf("call_and_wait gave %v", err)
	}
}

const relayFile = `
id: relay
inputs: {url: fetch.url}
nodes:
  fetch: {type: http_request, confirm: false, config: {credential: shop, response_type: file}}
  raw: {type: http_request, confirm: false, config: {credential: shop, method: PUT, url: '{{ inputs.url }}/moved', body: '{{ "fetch".file }}'}}
  parts:
    type: http_request
    confirm: false
    config:
      credential: shop
      method: POST
      url: '{{ inputs.url }}/moved'
      headers: {Content-Type: multipart/form-data}
      body_type: multipart
      body: {note: "a\"b", upload: '{{ "fetch".file }}'}
edges: [fetch.trigger -> raw.trigger, fetch.trigger -> parts.trigger]
outputs: {raw: raw.body, parts: parts.body}
`

func TestAFileIsForwardedRawAndAsMultipart(t *testing.T) {
	testkit.Covers(t, "H27")
	content := make([]byte, 1<<16)
	for i := range content {
		content[i] = byte(i)
	}
	const name, mediaType = "größe.bin", "application/x-sample"
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, header := r.Body, r.Header
		switch {
		case r.Header.Get("Authorization") != "Bearer the-token" || r.ContentLength < 0:
			w.WriteHeader(http.StatusBadRequest)
			return
		case r.Method == http.MethodGet:
			w.Header().Set("Content-Type", mediaType)
			w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name}))
			_, _ = io.Copy(w, bytes.NewReader(content))
			return
		case r.URL.Path == "/moved":
			_, _ = io.Copy(io.Discard, body)
			http.Redirect(w, r, "/", http.StatusTemporaryRedirect)
			return
		case r.Method == http.MethodPost:
			file, part, err := r.FormFile("upload")
			if err != nil || r.FormValue("note") != `a"b` {
				http.Error(w, fmt.Sprint(err), http.StatusBadRequest)
				return
			}
			body, header = file, http.Header(part.Header)
		}
		received, _ := io.ReadAll(body)
		_, disposition, _ := mime.ParseMediaType(header.Get("Content-Disposition"))
		fmt.Fprintf(w, "%x %s %s", sha256.Sum256(received), disposition["filename"], header.Get("Content-Type"))
	}))
	defer site.Close()

	hosts := []string{site.Listener.Addr().String()}
	app, err := weir.Open(weir.Config{
		AllowHosts: hosts, MaxResponseBytes: 1 << 10, // A download is not held to it.
		Credentials: map[string]weir.Credential{"shop": {Kind: "bearer", Hosts: hosts, Secret: "the-token"}},
	})
	w, fault := workflow.Parse("relay.yaml", []byte(relayFile))
	if err := cmp.Or(err, fault); err != nil {
		t.Fatal(err)
	}
	defer app.Close()
	run, err := app.Run(t.Context(), w, weir.Input{Values: map[string]any{"url": site.URL}})
	if err != nil {
		t.Fatal(err)
	}
	want := fmt.Sprintf("%x %s %s", sha256.Sum256(content), name, mediaType)
	if run.Outputs.Text("raw") != want || run.Outputs.Text("parts") != want {
		t.Errorf("got %v, want %s", run.Outputs, want)
	}
}
