package lang

import (
	"context"
	"time"

	"github.com/weirflow/weir/node"
)

// Service offers the engines to nodes, with now as their clock. Like
// [Evaluate], it reads a malformed property path as null (LANG-8).
func Service(cache *Cache, now func() time.Time) node.Expressions { return service{cache, now} }

// Strict returns engines that refuse a malformed property path, as validation must (LANG-11).
func Strict(engines node.Expressions) node.Expressions {
	if s, ok := engines.(service); ok {
		return strictService(s)
	}
	return engines
}

type strictService service

func (s strictService) Compile(engine, source string) (node.Expression, error) {
	if _, err := s.cache.Compile(engine, source); err != nil {
		return nil, err
	}
	return service(s).Compile(engine, source)
}

type service struct {
	cache *Cache
	now   func() time.Time
}

func (s service) Compile(engine, source string) (node.Expression, error) {
	e, err := compileForRunning(s.cache.Compile, engine, source)
	if err != nil {
		return nil, err
	}
	return clocked{e, s.now}, nil
}

type clocked struct {
	*Expression
	now func() time.Time
}

func (c clocked) Eval(ctx context.Context, data any) (any, error) {
	return c.Expression.Eval(ctx, data, Options{Now: c.now})
}

func (c clocked) EvalRaw(ctx context.Context, data any) (any, error) {
	return c.Expression.Eval(ctx, data, Options{Now: c.now, Raw: true})
}
