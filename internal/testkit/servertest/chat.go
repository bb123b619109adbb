package servertest

import (
	"bufio"
	"net/http"
	"strings"
	"time"

	"github.com/weirflow/weir/value"
)

// Chat begins a session with a workflow, and returns its address under /api/v1.
func (c *Client) Chat(workflowID string) string {
	c.T.Helper()
	return "/api/v1/sessions/" + c.Do("POST /api/v1/sessions", value.ObjectOf("workflow_id", workflowID)).Is(http.StatusCreated).String("id")
}

// Say takes a turn in a session, and waits until it ends or has to wait.
func (c *Client) Say(session, content string) *Reply {
	c.T.Helper()
	return c.Do("POST "+session+"/turns", value.ObjectOf("content", content, "wait", true))
}

// Stream is an open stream of server-sent events.
type Stream struct {
	client *Client
	path   string
	lines  *bufio.Scanner
	// Close ends it from this side.
	Close func()
	// LastID is that of the last event that had one.
	LastID string
	// Seen holds the events that have been read.
	Seen []*Reply
}

// Follow opens a stream, which closes with the test.
func (c *Client) Follow(path string) *Stream {
	c.T.Helper()
	response, err := c.Open("GET "+path, nil) //nolint:bodyclose // Close does.
	must(c.T, err)
	s := &Stream{client: c, path: path, lines: bufio.NewScanner(response.Body), Close: func() { _ = response.Body.Close() }}
	s.lines.Buffer(nil, 8<<20)
	c.T.Cleanup(s.Close)
	if response.StatusCode != http.StatusOK {
		c.T.Fatalf("GET %s: got %d", path, response.StatusCode)
	}
	return s
}

// Next returns nil at the stream's end.
func (s *Stream) Next() *Reply {
	defer time.AfterFunc(patience, s.Close).Stop()
	for s.lines.Scan() {
		if id, ok := strings.CutPrefix(s.lines.Text(), "id: "); ok {
			s.LastID = id
		} else if data, ok := strings.CutPrefix(s.lines.Text(), "data: "); ok {
			event := &Reply{t: s.client.T, call: "GET " + s.path, Text: data}
			must(s.client.T, value.Unmarshal([]byte(data), &event.Body))
			s.Seen = append(s.Seen, event)
			return event
		}
	}
	return nil
}

// Until reads up to the first event with this text at a path.
func (s *Stream) Until(path, want string) *Reply {
	s.client.T.Helper()
	for event := s.Next(); event != nil; event = s.Next() {
		if event.String(path) == want {
			return event
		}
	}
	s.client.T.Fatalf("GET %s: no event had %q as its %s, in %s", s.path, want, path, s.All(""))
	return nil
}

// All joins the texts at a path in the events that have been read, or for "" the events themselves.
func (s *Stream) All(path string) (joined string) {
	for _, event := range s.Seen {
		if path == "" {
			joined += event.Text + "\n"
		} else {
			joined += event.String(path)
		}
	}
	return joined
}
