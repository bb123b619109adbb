package monitor

import (
	"context"
	"crypto/sha256"
	"fmt"
	"log/slog"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace"
	"go.opentelemetry.io/otel/sdk/resource"
	sdk "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/trace"

	"github.com/weirflow/weir/internal/buildinfo"
	"github.com/weirflow/weir/internal/engine"
	"github.com/weirflow/weir/internal/store"
)

// tracer makes spans of what has been committed. Their ids are hashes of those of runs and
// jobs, so any process can add to a trace, at any time, with nothing stored or passed on.
type tracer struct {
	provider *sdk.TracerProvider
	spans    trace.Tracer
	log      *slog.Logger
}

func newTracer(config Config, instance string) (*tracer, error) {
	destination, err := collectorOf(config.Getenv, config.Log)
	if destination == nil {
		return nil, err
	}
	process, err := resource.New(context.Background(), resource.WithAttributes(
		attribute.String("service.name", "weir"), attribute.String("service.version", buildinfo.Version()), attribute.String("service.instance.id", instance),
	), resource.WithHost(), resource.WithFromEnv())
	if err != nil {
		return nil, fmt.Errorf("OTEL_RESOURCE_ATTRIBUTES: %w", err)
	}
	provider := sdk.NewTracerProvider(sdk.WithBatcher(otlptrace.NewUnstarted(destination)), sdk.WithResource(process), sdk.WithIDGenerator(hashedIDs{}))
	return &tracer{provider, provider.Tracer("github.com/weirflow/weir"), config.Log}, nil
}

func (t *tracer) close(ctx context.Context) {
	if t == nil {
		return
	}
	if err := t.provider.Shutdown(ctx); err != nil {
		t.log.Warn("the last spans are lost", "error", err)
	}
}

// trace puts only names, ids and codes in a span: none of a run's data, and no message.
func (t *tracer) trace(run *store.Origin, parent *engine.Parent, batch *engine.Batch) {
	if t == nil {
		return
	}
	about := []attribute.KeyValue{attribute.String("weir.run.id", run.ID), attribute.String("weir.workflow.id", run.WorkflowID)}
	ctx := context.Background()
	if parent != nil && !parent.Detached {
		// That span only has the sampler decide as it does for the root. It never ends, and so is not sent.
		ctx, _ = t.spans.Start(withIDs(ctx, run.RootID, engine.JobID(parent.RunID, parent.Job)), "")
	}
	ctx, span := t.spans.Start(withIDs(ctx, run.RootID, run.ID), "run "+run.WorkflowID, trace.WithTimestamp(batch.StartedAt.Time()), trace.WithAttributes(about...))
	if !span.IsRecording() {
		return
	}
	for i := range batch.Records {
		if job := &batch.Records[i]; job.Kind == engine.Finished {
			id := engine.JobID(run.ID, job.Job)
			_, span := t.spans.Start(withIDs(ctx, run.RootID, id), job.Node, trace.WithTimestamp(job.Started.Time()), trace.WithAttributes(about...))
			span.SetAttributes(attribute.String("weir.job.id", id), attribute.String("weir.node.type", typeOf(batch, job)),
				attribute.Int("weir.job.retries", job.Retries), attribute.Bool("weir.job.reused", job.Reused))
			end(span, job.At, job.Failure, batch.Mask)
		}
	}
	if !batch.Status.Final() {
		return
	}
	for _, job := range batch.Unfinished { // Their children's spans need a parent.
		if id := engine.JobID(run.ID, job.Job); job.Started > 0 {
			_, span := t.spans.Start(withIDs(ctx, run.RootID, id), job.Node, trace.WithTimestamp(job.Started.Time()), trace.WithAttributes(about...))
			span.SetAttributes(attribute.String("weir.job.id", id), attribute.Bool("weir.job.cut_off", true))
			end(span, batch.EndedAt, nil, nil)
		}
	}
	span.SetAttributes(attribute.String("weir.run.status", string(batch.Status)), attribute.String("weir.run.source", run.Source), attribute.Int64("weir.workflow.version", run.Version))
	if run.ParentID != "" {
		span.SetAttributes(attribute.String("weir.run.parent_id", run.ParentID))
	}
	end(span, batch.EndedAt, batch.Failure, batch.Mask)
}

func end(span trace.Span, at engine.Instant, failure *engine.Failure, mask *engine.Mask) {
	if failure != nil {
		span.SetStatus(codes.Error, mask.Text(failure.Code))
		span.SetAttributes(attribute.String("error.type", mask.Text(failure.Code)))
	}
	span.End(trace.WithTimestamp(at.Time()))
}

// hashedIDs is both the SDK's source of ids, and the key by which it finds what to hash.
type hashedIDs struct{}

type seeds struct{ trace, span string }

func withIDs(ctx context.Context, rootID, spanSeed string) context.Context {
	return context.WithValue(ctx, hashedIDs{}, seeds{rootID, spanSeed})
}

func (h hashedIDs) NewIDs(ctx context.Context) (trace.TraceID, trace.SpanID) {
	sum := sha256.Sum256([]byte(ctx.Value(h).(seeds).trace))
	return trace.TraceID(sum[:16]), h.NewSpanID(ctx, trace.TraceID{})
}

func (h hashedIDs) NewSpanID(ctx context.Context, _ trace.TraceID) trace.SpanID {
	sum := sha256.Sum256([]byte(ctx.Value(h).(seeds).span))
	return trace.SpanID(sum[24:])
}
