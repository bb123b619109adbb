package server_test

import (
	"bytes"
	"compress/gzip"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	tracepb "go.opentelemetry.io/proto/otlp/trace/v1"
	"google.golang.org/protobuf/proto"

	"github.com/weirflow/weir/internal/server"
	"github.com/weirflow/weir/internal/testkit/servertest"
)

// strictCollector takes only OTLP over HTTP, and is too busy for the first request.
type strictCollector struct {
	t     *testing.T
	mu    sync.Mutex
	asked bool
	spans []*tracepb.Span
	raw   []byte
}

func (c *strictCollector) ServeHTTP(w http.ResponseWriter, req *http.Request) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.asked {
		c.asked = true
		w.WriteHeader(http.StatusServiceUnavailable)
		return
	}
	unpacked, err := gzip.NewReader(req.Body)
	if h := req.Header; err != nil || req.Method+req.URL.Path != "POST/otel/v1/traces" ||
		h.Get("Content-Type") != "application/x-protobuf" || h.Get("Content-Encoding") != "gzip" || h.Get("Authorization") != "Basic a+b=" {
		c.t.Errorf("the collector gets %s %s with %v: %v", req.Method, req.URL, h, err)
		return
	}
	body, _ := io.ReadAll(unpacked)
	var traces tracepb.TracesData
	if err := proto.Unmarshal(body, &traces); err != nil || len(traces.ProtoReflect().GetUnknown()) > 0 || !bytes.Contains(body, []byte("service.name")) {
		c.t.Errorf("the collector cannot read %q: %v", body, err)
	}
	for _, process := range traces.GetResourceSpans() {
		for _, scope := range process.GetScopeSpans() {
			c.spans, c.raw = append(c.spans, scope.GetSpans()...), append(c.raw, body...)
		}
	}
}

func TestARunIsOneTraceAcrossPausesProcessesAndChildren(t *testing.T) {
	t.Parallel()
	c := &strictCollector{t: t}
	endpoint := httptest.NewServer(c)
	t.Cleanup(endpoint.Close)
	env := map[string]string{
		"OTEL_EXPORTER_OTLP_ENDPOINT": endpoint.URL + "/otel/", "OTEL_EXPORTER_OTLP_HEADERS": "Authorization=Basic%20a+b=", "OTEL_EXPORTER_OTLP_TRACES_COMPRESSION": "gzip",
	}
	s := servertest.Start(t, servertest.Options{Config: server.Config{Getenv: func(name string) string { return env[name] }}})
	s.Do("PUT /api/v1/secrets/KEY", `{"value": "hunter2-hunter2"}`).Is(http.StatusOK)
	s.Publish(`{id: child, nodes: {ask: {type: confirmation, config: {approvers: [admin]}}}}`,
		`{id: parent, edges: [first.trigger -> call.trigger, call.trigger -> last.trigger], nodes: {first: {type: text_input}, call: {type: flowdrop_workflow_child},
			last: {type: http_request, confirm: false, config: {url: "nope://${{ secrets.KEY }}"}}}}`)
	id := s.Launch("parent", "{}")
	s.Until("/api/v1/questions", "items.#", "1")
	s.Restart()
	agree(s.Client)
	s.Await(id, "failed")
	s.Stop()

	c.mu.Lock()
	defer c.mu.Unlock()
	names := map[string]string{}
	for _, span := range c.spans {
		names[string(span.GetSpanId())] = span.GetName()
	}
	var tree []string
	for _, span := range c.spans {
		if len(span.GetTraceId()) != 16 || !bytes.Equal(span.GetTraceId(), c.spans[0].GetTraceId()) || span.GetStartTimeUnixNano() == 0 || span.GetStartTimeUnixNano() > span.GetEndTimeUnixNano() {
			t.Errorf("a span is of another trace, or has no time: %v", span)
		}
		line := names[string(span.GetParentSpanId())] + " > " + span.GetName()
		if span.GetStatus().GetCode() == tracepb.Status_STATUS_CODE_ERROR {
			line += "!"
		}
		tree = append(tree, line)
	}
	slices.Sort(tree)
	if got := strings.Join(tree, ", "); got != " > run parent!, call > run child, run child > ask, run parent > call, run parent > first, run parent > last!" {
		t.Errorf("the trace is %s", got)
	}
	if bytes.Contains(c.raw, []byte("hunter2")) || !bytes.Contains(c.raw, []byte(id)) {
		t.Errorf("the spans have a secret, or lack the run's id: %q", c.raw)
	}
}
