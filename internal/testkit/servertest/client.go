package servertest

import (
	"io"
	"maps"
	"net/http"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/weirflow/weir/value"
)

var transport = &http.Transport{MaxIdleConnsPerHost: 64}

// Client calls a server, and fails its test if the server cannot be reached.
type Client struct {
	T     testing.TB
	URL   string
	Token string
	// Header is added to each request.
	Header http.Header
}

// Reply is a response that has been read.
type Reply struct {
	t      testing.TB
	call   string
	Status int
	Header http.Header
	Text   string
	// Body is nil unless the text is a JSON object.
	Body *value.Object
}

// As returns a client with another token, or with none.
func (c *Client) As(token string) *Client { return &Client{c.T, c.URL, token, c.Header} }

// With returns a client that also sends a header.
func (c *Client) With(name, text string) *Client {
	other := &Client{c.T, c.URL, c.Token, http.Header{}}
	maps.Copy(other.Header, c.Header)
	other.Header.Set(name, text)
	return other
}

// Open sends a request, such as "GET /healthz", and leaves its response unread.
// A body that is a string is sent as it is, and any other as JSON.
func (c *Client) Open(call string, body any) (*http.Response, error) {
	text, isText := body.(string)
	if !isText && body != nil {
		text = value.JSON(body)
	}
	method, path, _ := strings.Cut(call, " ")
	req, err := http.NewRequest(method, c.URL+path, strings.NewReader(text))
	if err != nil {
		return nil, err
	}
	req.Header.Set("Content-Type", "application/json")
	if c.Token != "" {
		req.Header.Set("Authorization", "Bearer "+c.Token)
	}
	maps.Copy(req.Header, c.Header)
	return transport.RoundTrip(req)
}

// Try is [Client.Do] for a server that may be down.
func (c *Client) Try(call string, body any) (*Reply, error) {
	response, err := c.Open(call, body)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	parsed, _ := value.ParseJSON(data)
	object, _ := parsed.(*value.Object)
	return &Reply{c.T, call, response.StatusCode, response.Header, string(data), object}, err
}

// Do sends a request as [Client.Open] does, and reads the response.
func (c *Client) Do(call string, body any) *Reply {
	c.T.Helper()
	reply, err := c.Try(call, body)
	must(c.T, err)
	return reply
}

// Get fetches what must be there.
func (c *Client) Get(path string) *Reply {
	c.T.Helper()
	return c.Do("GET "+path, nil).Is(http.StatusOK)
}

// Is ends the test unless the reply has this status.
func (r *Reply) Is(status int) *Reply {
	r.t.Helper()
	if r.Status != status {
		r.t.Fatalf("%s: got %d, want %d: %.2000s", r.call, r.Status, status, r.Text)
	}
	return r
}

// Refused checks a refusal's status and code.
func (r *Reply) Refused(status int, code string) *Reply {
	r.t.Helper()
	return r.Is(status).Has("error_code", strconv.Quote(code))
}

// At returns the value at a path such as "items.0.id", or nil. "#" counts a list.
func (r *Reply) At(path string) (v any) {
	v = r.Body
	for key := range strings.SplitSeq(path, ".") {
		list, _ := v.([]any)
		if object, ok := v.(*value.Object); ok {
			v = object.Get(key)
		} else if i, err := strconv.Atoi(key); err == nil && i < len(list) {
			v = list[i]
		} else if v = nil; key == "#" {
			v = int64(len(list))
		}
	}
	return v
}

// String returns the text at a path.
func (r *Reply) String(path string) string { return value.Text(r.At(path)) }

// Has checks that the value at a path is exactly this compact JSON.
func (r *Reply) Has(path, want string) *Reply {
	r.t.Helper()
	if got := value.JSON(r.At(path)); got != want {
		r.t.Errorf("%s: %s is %.500s, want %s, in %.2000s", r.call, path, got, want, r.Text)
	}
	return r
}

// Publish imports workflows in any format.
func (c *Client) Publish(texts ...string) {
	c.T.Helper()
	var files []any
	for _, text := range texts {
		files = append(files, value.ObjectOf("name", "test.yaml", "text", text))
	}
	if reply := c.Do("POST /api/v1/import", value.ObjectOf("files", files)).Is(http.StatusOK); strings.Contains(reply.Text, `"outcome":"refused"`) {
		c.T.Fatalf("not published: %s", reply.Text)
	}
}

// Run launches a workflow with inputs in JSON, and waits until it ends or has to wait.
func (c *Client) Run(workflowID, inputs string) *Reply {
	c.T.Helper()
	return c.Do("POST /api/v1/workflows/"+workflowID+"/runs", `{"wait": true, "inputs": `+inputs+`}`)
}

// Launch starts a run, and returns its id.
func (c *Client) Launch(workflowID, inputs string) string {
	c.T.Helper()
	return c.Do("POST /api/v1/workflows/"+workflowID+"/runs", `{"inputs": `+inputs+`}`).Is(http.StatusAccepted).String("id")
}

// Await returns a run once it has a status.
func (c *Client) Await(runID, status string) *Reply {
	c.T.Helper()
	return c.Until("/api/v1/runs/"+runID, "status", strconv.Quote(status))
}

// Until fetches an address until the value at a path is this compact JSON.
func (c *Client) Until(address, path, want string) (reply *Reply) {
	c.T.Helper()
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		if reply = c.Do("GET "+address, nil); value.JSON(reply.At(path)) == want {
			return reply
		}
	}
	c.T.Fatalf("GET %s: %s never became %s: %.2000s", address, path, want, reply.Text)
	return nil
}
