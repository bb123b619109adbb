package web

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/weirflow/weir/value"
)

func TestAQueryAndEachKindOfBody(t *testing.T) {
	fields := value.ObjectOf("z", "a&b=c ä", "id", 9007199254740993, "tag", []any{"x", true}, "deep", value.ObjectOf("rows", []any{value.ObjectOf("n", 1)}))
	const encoded = "z=a%26b%3Dc%20%C3%A4&id=9007199254740993&tag=x&tag=true&deep%5Brows%5D%5B0%5D%5Bn%5D=1"
	const form = "application/x-www-form-urlencoded"
	for name, c := range map[string]struct {
		given         settings
		want, warning string
	}{
		"a query":       {settings{"url": "/?a=1", "query": fields}, "/?a=1&" + encoded + "  ", ""},
		"a null":        {settings{"query": settings{"a": nil}}, "/  ", "a was left out"},
		"a form":        {settings{"body_type": "form", "body": fields}, "/ " + form + " " + encoded, ""},
		"a typed form":  {settings{"body_type": "form", "body": `{"a": "b=c"}`}, "/ " + form + " a=b%3Dc", ""},
		"form text":     {settings{"body_type": "form", "body": "a=1&b=2"}, "/ " + form + " a=1&b=2", ""},
		"JSON":          {settings{"body_type": "json", "body": false}, "/ application/json false", ""},
		"JSON as text":  {settings{"body_type": "text", "body": "12"}, "/ text/plain; charset=utf-8 12", ""},
		"an empty JSON": {settings{"body_type": "json", "body": []any{}}, "/ application/json []", ""},
	} {
		t.Run(name, func(t *testing.T) {
			c.given["method"] = "POST"
			got := fetch(t, c.given, func(w http.ResponseWriter, r *http.Request) {
				body, _ := io.ReadAll(r.Body)
				fmt.Fprintf(w, "%s %s %s", r.RequestURI, r.Header.Get("Content-Type"), body)
			})
			if got.Outputs.Text("body") != c.want {
				t.Errorf("the server saw %q (%v), want %q", got.Outputs.Text("body"), got.Err, c.want)
			}
			wantWarning(t, got, c.warning)
		})
	}
}

func TestABodyThatDoesNotFitItsTypeIsNotSent(t *testing.T) {
	file := settings{"file_id": "gone", "media_type": "text/csv", "size": 1}
	for cause, given := range map[string]settings{
		"not JSON":         {"body_type": "json", "body": `{"a": }`},
		"no file":          {"body_type": "file", "body": "text"},
		"A form's body":    {"body_type": "form", "body": []any{1}},
		"A multipart body": {"body_type": "multipart", "body": "a=1"},
		"only a multipart": {"body_type": "form", "body": settings{"upload": file}},
	} {
		given["method"] = "POST"
		err := fetch(t, given, func(http.ResponseWriter, *http.Request) { t.Errorf("%v was sent", given) }).Err
		if err == nil || !strings.Contains(err.Message, cause) {
			t.Errorf("%v gave %+v", given, err)
		}
	}
	if err := fetch(t, settings{"method": "PUT", "body": file}, answer(http.StatusOK, "")).Err; err == nil || err.Code != "file_not_found" {
		t.Errorf("a missing file gave %+v", err)
	}
}

func TestChosenStatusesAreAcceptedOrRetried(t *testing.T) {
	chosen := settings{"accept_statuses": []any{404}, "retry_statuses": []any{409}}
	if got := fetch(t, chosen, answer(http.StatusNotFound, "none")); got.Outputs.Get("status_code") != int64(404) || got.Outputs.Text("body") != "none" {
		t.Errorf("404 gave %v, %v", got.Outputs, got.Err)
	}
	for status, retried := range map[int]bool{409: true, 410: false} {
		if err := fetch(t, chosen, answer(status, "")).Err; err == nil || err.Retryable != retried {
			t.Errorf("%d gave %+v", status, err)
		}
	}
}
