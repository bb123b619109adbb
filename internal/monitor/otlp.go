package monitor

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	tracepb "go.opentelemetry.io/proto/otlp/trace/v1"
	"golang.org/x/net/http/httpguts"
	"google.golang.org/protobuf/proto"
)

// collector sends spans by OTLP over HTTP. OpenTelemetry's own client for that would bring in all of gRPC.
type collector struct {
	url     string
	header  http.Header
	client  *http.Client
	log     *slog.Logger
	failing bool
}

// variables reads the exporter's settings.
type variables func(string) string

// get prefers the variable that is for traces alone.
func (getenv variables) get(suffix string) (name, text string) {
	if name = "OTEL_EXPORTER_OTLP_TRACES_" + suffix; getenv(name) == "" {
		name = "OTEL_EXPORTER_OTLP_" + suffix
	}
	return name, strings.TrimSpace(getenv(name))
}

// collectorOf returns nil where traces are not asked for.
func collectorOf(getenv variables, log *slog.Logger) (c *collector, err error) {
	if getenv == nil || strings.EqualFold(getenv("OTEL_SDK_DISABLED"), "true") {
		return nil, nil
	}
	name, endpoint := getenv.get("ENDPOINT")
	switch exporter := strings.ToLower(getenv("OTEL_TRACES_EXPORTER")); {
	case exporter == "none" || exporter == "" && endpoint == "":
		return nil, nil
	case exporter != "" && exporter != "otlp":
		return nil, fmt.Errorf("OTEL_TRACES_EXPORTER is %q, and Weir has only otlp and none", exporter)
	}
	address, err := url.Parse(cmp.Or(endpoint, "http://localhost:4318"))
	if err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https" {
		return nil, fmt.Errorf("%s is not of the form http://HOST:4318", name)
	} else if !strings.Contains(name, "TRACES") {
		address = address.JoinPath("v1/traces")
	}
	if name, protocol := getenv.get("PROTOCOL"); protocol != "" && protocol != "http/protobuf" {
		return nil, fmt.Errorf("%s is %q, and Weir speaks only http/protobuf; OTEL_TRACES_EXPORTER=none turns traces off", name, protocol)
	}
	c = &collector{url: address.String(), log: log}
	if c.header, err = getenv.header(); err != nil {
		return nil, err
	} else if c.client, err = getenv.client(); err != nil {
		return nil, err
	}
	return c, nil
}

func (getenv variables) header() (http.Header, error) {
	header := http.Header{}
	name, list := getenv.get("HEADERS")
	for pair := range strings.FieldsFuncSeq(list, func(r rune) bool { return r == ',' }) {
		key, escaped, found := strings.Cut(pair, "=")
		text, err := url.PathUnescape(strings.TrimSpace(escaped))
		if key = strings.TrimSpace(key); !found || err != nil || !httpguts.ValidHeaderFieldName(key) || !httpguts.ValidHeaderFieldValue(text) {
			return nil, fmt.Errorf("%s is not of the form NAME=VALUE,NAME=VALUE", name) // It may hold a key.
		}
		header.Set(key, text)
	}
	header.Set("Content-Type", "application/x-protobuf")
	if name, compression := getenv.get("COMPRESSION"); compression == "gzip" {
		header.Set("Content-Encoding", compression)
	} else if compression != "" && compression != "none" {
		return nil, fmt.Errorf("%s is %q, and must be gzip or none", name, compression)
	}
	return header, nil
}

func (getenv variables) client() (*http.Client, error) {
	name, timeout := getenv.get("TIMEOUT")
	milliseconds, err := strconv.ParseUint(cmp.Or(timeout, "10000"), 10, 31)
	if err != nil {
		return nil, fmt.Errorf("%s is %q, and must be a number of milliseconds", name, timeout)
	}
	trust := &tls.Config{MinVersion: tls.VersionTLS12}
	if name, path := getenv.get("CERTIFICATE"); path != "" {
		text, err := os.ReadFile(path) //nolint:gosec // The operator names it.
		if trust.RootCAs = x509.NewCertPool(); err != nil || !trust.RootCAs.AppendCertsFromPEM(text) {
			return nil, fmt.Errorf("%s: %w", name, cmp.Or(err, errors.New("the file holds no certificate in PEM")))
		}
	}
	if name, path := getenv.get("CLIENT_CERTIFICATE"); path != "" {
		_, key := getenv.get("CLIENT_KEY")
		own, err := tls.LoadX509KeyPair(path, key)
		if err != nil {
			return nil, fmt.Errorf("%s, with its CLIENT_KEY: %w", name, err)
		}
		trust.Certificates = []tls.Certificate{own}
	}
	return &http.Client{
		Transport: &http.Transport{Proxy: http.ProxyFromEnvironment, TLSClientConfig: trust}, Timeout: time.Duration(milliseconds) * time.Millisecond,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}, nil
}

func (c *collector) Start(context.Context) error { return nil }

func (c *collector) Stop(context.Context) error {
	c.client.CloseIdleConnections()
	return nil
}

// UploadTraces logs a lasting failure once. The SDK would write each to the standard log.
func (c *collector) UploadTraces(ctx context.Context, spans []*tracepb.ResourceSpans) error {
	body, err := proto.Marshal(&tracepb.TracesData{ResourceSpans: spans}) // On the wire, that is an ExportTraceServiceRequest.
	if err != nil {
		return err
	} else if c.header.Get("Content-Encoding") == "gzip" {
		var packed bytes.Buffer
		packer := gzip.NewWriter(&packed)
		_, _ = packer.Write(body) // A buffer takes it all.
		_ = packer.Close()
		body = packed.Bytes()
	}
	if err = c.deliver(ctx, body); err != nil && !c.failing {
		c.log.Warn("spans are lost, since the collector does not take them", "error", err)
	}
	c.failing = err != nil
	return nil
}

var passing = []int{http.StatusTooManyRequests, http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout}

// deliver tries again until the SDK's time for an export is up.
func (c *collector) deliver(ctx context.Context, body []byte) error {
	for wait := 250 * time.Millisecond; ; wait *= 2 {
		req, err := http.NewRequestWithContext(ctx, http.MethodPost, c.url, bytes.NewReader(body))
		if err != nil {
			return err
		}
		req.Header = c.header.Clone()
		reply, err := c.client.Do(req)
		if err == nil {
			_, _ = io.CopyN(io.Discard, reply.Body, 1<<16)
			if _ = reply.Body.Close(); reply.StatusCode/100 == 2 {
				return nil
			} else if err = fmt.Errorf("it answers %s", reply.Status); !slices.Contains(passing, reply.StatusCode) {
				return err
			}
			seconds, _ := strconv.Atoi(reply.Header.Get("Retry-After"))
			wait = max(wait, time.Duration(seconds)*time.Second)
		}
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return err
		}
	}
}
