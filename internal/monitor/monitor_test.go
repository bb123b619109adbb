package monitor

import (
	"strconv"
	"strings"
	"testing"

	"github.com/weirflow/weir/internal/store"
)

func TestAWrongVariableIsRefusedByItsName(t *testing.T) {
	for name, text := range map[string]string{
		"OTEL_TRACES_EXPORTER": "zipkin", "OTEL_EXPORTER_OTLP_TRACES_ENDPOINT": "collector:4318", "OTEL_EXPORTER_OTLP_PROTOCOL": "grpc",
		"OTEL_EXPORTER_OTLP_HEADERS": "hunter2", "OTEL_EXPORTER_OTLP_TIMEOUT": "5s", "OTEL_EXPORTER_OTLP_COMPRESSION": "zstd",
		"OTEL_EXPORTER_OTLP_CERTIFICATE": "monitor.go", "OTEL_EXPORTER_OTLP_CLIENT_CERTIFICATE": "missing.pem",
	} {
		env := map[string]string{"OTEL_EXPORTER_OTLP_ENDPOINT": "http://127.0.0.1:1", name: text}
		getenv := func(name string) string { return env[name] }
		if _, err := collectorOf(getenv, nil); err == nil || !strings.Contains(err.Error(), name) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s=%s gives %v", name, text, err)
		}
		env["OTEL_TRACES_EXPORTER"] = "none"
		if c, err := collectorOf(getenv, nil); c != nil || err != nil {
			t.Errorf("with traces off, %s gives %v, %v", name, c, err)
		}
	}
}

func TestNamesPastTheBoundShareOneSeries(t *testing.T) {
	series, distinct := named[string]{create: func(name string) *string { return &name }}, map[*string]bool{}
	var backlogs []store.Backlog
	for i := range 2 * mostNames {
		distinct[series.get(strconv.Itoa(i))] = true
		backlogs = append(backlogs, store.Backlog{WorkflowID: strconv.Itoa(i), Runs: int64(1 + i/mostNames)})
	}
	if len(distinct) != mostNames+1 || *series.get("0") != "0" || *series.get("new") != others {
		t.Errorf("there are %d series", len(distinct))
	}
	if sums := largest(backlogs); len(sums) != mostNames+1 || sums[others] != mostNames {
		t.Errorf("there are %d gauges, and the others have %d runs", len(sums), sums[others])
	}
}
