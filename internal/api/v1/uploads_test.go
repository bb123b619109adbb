package v1_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/weirflow/weir/internal/engine"
	"github.com/weirflow/weir/internal/local"
	"github.com/weirflow/weir/internal/server"
	"github.com/weirflow/weir/internal/service"
	"github.com/weirflow/weir/internal/testkit"
	"github.com/weirflow/weir/internal/testkit/servertest"
)

const copyText = `{id: copy, inputs: {file: read.file}, nodes: {read: {type: file_to_text}, write: {type: text_to_file}}, edges: [read.text -> write.text], outputs: {file: write.file, text: read.text}}`

func uploaded(c *servertest.Client, name, mediaType, content string) *servertest.Reply {
	c.T.Helper()
	return c.With("Content-Type", mediaType).Do("POST /api/v1/files?name="+name, content)
}

func TestAFileIsForThoseWhoMaySeeARunThatKeepsIt(t *testing.T) {
	testkit.OnBothDatabases(t, func(t *testing.T, db string) {
		s := servertest.Start(t, servertest.Options{Config: server.Config{DB: db}})
		s.Publish(copyText)
		own := []service.Permission{service.ExecuteWorkflows, service.ViewOwnRun, service.ViewOwnJob}
		owner, other := s.Holding(own...), s.Holding(own...)
		auditor, lister := s.Holding(service.ViewAnyRun, service.ViewAnyJob), s.Holding(service.ViewAnyRun, service.ViewOwnJob)
		given := uploaded(owner, "a.txt", "text/plain", "mine").Is(http.StatusCreated)
		path := "GET /api/v1/files/" + given.String("file_id")
		owner.Do(path, nil).Is(http.StatusOK)
		auditor.Do(path, nil).Refused(http.StatusNotFound, "FILE_NOT_FOUND")

		made := "GET /api/v1/files/" + owner.Run("copy", `{"file":`+given.Text+`}`).Has("outputs.text", `"mine"`).String("outputs.file.file_id")
		for _, path := range []string{path, made} {
			for _, c := range []*servertest.Client{owner, auditor} {
				if got := c.Do(path, nil).Is(http.StatusOK).Text; got != "mine" {
					t.Errorf("%s gives %q", path, got)
				}
			}
			other.Do(path, nil).Refused(http.StatusNotFound, "FILE_NOT_FOUND")
			lister.Do(path, nil).Refused(http.StatusNotFound, "FILE_NOT_FOUND")
		}
		other.Run("copy", `{"file":`+given.Text+`}`).Refused(http.StatusForbidden, "FILE_FORBIDDEN")
		owner.Run("copy", `{"file":{"file_id":"\u0000","name":"a","media_type":"","size":1}}`).Has("error.code", `"file_not_found"`)
		owner.Do("GET /api/v1/files/%00", nil).Refused(http.StatusNotFound, "FILE_NOT_FOUND")
	})
}

func TestOnlyTheFilesThatNoRunTookAreSwept(t *testing.T) {
	testkit.OnBothDatabases(t, func(t *testing.T, db string) {
		s := servertest.Start(t, servertest.Options{Config: server.Config{DB: db}})
		s.Publish(copyText)
		taken, left := uploaded(s.Client, "a", "", "taken"), uploaded(s.Client, "b", "", strings.Repeat("left", 5<<20)).String("file_id")
		made := s.Run("copy", `{"file":`+taken.Text+`}`).String("outputs.file.file_id")
		for _, c := range []struct {
			before time.Duration
			status int
		}{{-time.Hour, http.StatusOK}, {time.Hour, http.StatusNotFound}} {
			if err := s.Store.SweepFiles(t.Context(), engine.InstantOf(time.Now().Add(c.before))); err != nil {
				t.Fatal(err)
			}
			s.Do("HEAD /api/v1/files/"+left, nil).Is(c.status)
			s.Get("/api/v1/files/" + taken.String("file_id"))
			s.Get("/api/v1/files/" + made)
		}
		if strings.Contains(s.Stored(), "leftleft") && db != "" { // SQLite's file keeps its free pages.
			t.Error("the bytes are still there")
		} else if n, _ := s.Store.Blob(t.Context(), left).Read(make([]byte, 1)); n > 0 {
			t.Error("the first part is still there")
		}
	})
}

func TestADownloadCannotRun(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, servertest.Options{})
	for mediaType, served := range map[string]string{
		"text/html": "application/octet-stream", "image/svg+xml": "application/octet-stream", "text/javascript": "application/octet-stream",
		"text/plain, text/html": "application/octet-stream", "image/png": "image/png", "Text/CSV; charset=utf-8": "text/csv; charset=utf-8",
	} {
		file := uploaded(s.Client, "..%2Fgr%C3%B6%C3%9Fe%22%0A.x", mediaType, "<script></script>").Has("name", "\"größe\\\"\uFFFD.x\"")
		header := s.Get("/api/v1/files/" + file.String("file_id")).Header
		for name, want := range map[string]string{
			"Content-Type": served, "X-Content-Type-Options": "nosniff", "Content-Security-Policy": "sandbox; default-src 'none'",
			"Content-Disposition": "attachment; filename*=utf-8''gr%C3%B6%C3%9Fe%22%EF%BF%BD.x",
		} {
			if header.Get(name) != want {
				t.Errorf("%s has the %s %q, want %q", mediaType, name, header.Get(name), want)
			}
		}
	}
}

func TestAnUploadIsWholeAndWithinTheLimitOrIsNotKept(t *testing.T) {
	t.Parallel()
	const limit = 256 << 10 // It is also the size of a part.
	s := servertest.Start(t, servertest.Options{Options: local.Options{MaxFile: limit}})
	for _, content := range []string{"", strings.Repeat("a", limit)} {
		file := uploaded(s.Client, "a.csv", "application/x-www-form-urlencoded", content).Has("media_type", `"text/csv"`)
		if got := s.Get("/api/v1/files/" + file.String("file_id")).Text; got != content {
			t.Errorf("%d bytes come back as %d", len(content), len(got))
		}
	}
	uploaded(s.Client, "a", "", strings.Repeat("a", limit+1)).Refused(http.StatusBadRequest, "FILE_TOO_LARGE")

	part := func(content string) string {
		return "--b\r\nContent-Disposition: form-data; name=f; filename=a.png\r\n\r\n" + content + "\r\n"
	}
	const form, end = "multipart/form-data; boundary=b", "--b--\r\n"
	uploaded(s.Client, "", form, part("abc")+end).Has("name", `"a.png"`).Has("media_type", `"image/png"`).Has("size", "3")
	uploaded(s.Client, "", form, part("a")+part("b")+end).Refused(http.StatusBadRequest, "ONE_FILE_ONLY")
	uploaded(s.Client, "", form, part("abc")).Refused(http.StatusBadRequest, "BODY_UNREADABLE")

	req, answer := httptest.NewRequest(http.MethodPost, "/api/v1/files", strings.NewReader(strings.Repeat("a", 4*limit))), httptest.NewRecorder()
	req.ContentLength = -1
	req.Header.Set("Authorization", "Bearer "+servertest.AdminToken)
	if s.Router.ServeHTTP(answer, req); !strings.Contains(answer.Body.String(), "larger than the limit of 256 KiB") {
		t.Errorf("a body of unknown length: %s", answer.Body)
	}
}
