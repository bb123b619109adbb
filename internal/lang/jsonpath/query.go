package jsonpath

import (
	"context"
	"reflect"

	"github.com/theory/jsonpath/spec"

	"github.com/weirflow/weir/internal/lang/limit"
	"github.com/weirflow/weir/internal/lang/php"
	"github.com/weirflow/weir/value"
)

// Query is a compiled query. It is safe for concurrent use.
type Query struct{ run query }

// Select returns the matches in document order.
func (q *Query) Select(ctx context.Context, data any) (matches []any, err error) {
	defer limit.Catch(&err)
	w := &walk{limit.Meter{Context: ctx}, data}
	w.Poll()
	// Several matches can share their parts, and so be far larger than the data.
	found := q.run(w, data)
	if len(found) > 1 {
		for _, match := range found {
			w.Walk(match)
		}
	}
	return found, nil
}

type walk struct {
	limit.Meter
	root any
}

type (
	query func(w *walk, current any) []any
	// A selector appends what it selects from one node to the matches.
	selector func(w *walk, node any, matches []any) []any
)

// field reads a part of the parser's tree for which it has no accessor. The
// compliance suite reaches every such read, so an upgrade cannot break one unseen.
func field[T any](node any, name string) T {
	f := reflect.ValueOf(node).Elem().FieldByName(name)
	return reflect.NewAt(f.Type(), f.Addr().UnsafePointer()).Elem().Interface().(T)
}

func compileQuery(q *spec.PathQuery) query {
	var segments []selector
	for _, segment := range q.Segments() {
		segments = append(segments, compileSegment(segment))
	}
	return chain(field[bool](q, "root"), segments)
}

func chain(fromRoot bool, segments []selector) query {
	return func(w *walk, current any) []any {
		if fromRoot {
			current = w.root
		}
		nodes := []any{current}
		for _, segment := range segments {
			matches := []any{}
			for _, node := range nodes {
				matches = segment(w, node, matches)
			}
			nodes = matches
		}
		return nodes
	}
}

func compileSegment(segment *spec.Segment) selector {
	selectors := compileSelectors(segment.Selectors())
	var visit selector
	visit = func(w *walk, node any, matches []any) []any {
		for _, selectFrom := range selectors {
			before := len(matches)
			matches = selectFrom(w, node, matches)
			w.Step(1 + len(matches) - before)
		}
		if segment.IsDescendant() {
			for _, child := range php.Values(node) {
				matches = visit(w, child, matches)
			}
		}
		return matches
	}
	return visit
}

func compileSelectors(parsed []spec.Selector) []selector {
	selectors := make([]selector, len(parsed))
	for i, s := range parsed {
		selectors[i] = compileSelector(s)
	}
	return selectors
}

func compileSelector(parsed spec.Selector) selector {
	switch s := parsed.(type) {
	case spec.Name:
		return func(_ *walk, node any, matches []any) []any {
			object, _ := node.(*value.Object)
			if v, ok := object.Lookup(string(s)); ok {
				return append(matches, v)
			}
			return matches
		}
	case spec.Index:
		return func(_ *walk, node any, matches []any) []any {
			list, _ := node.([]any)
			i := int(s)
			if i < 0 {
				i += len(list)
			}
			if i >= 0 && i < len(list) {
				return append(matches, list[i])
			}
			return matches
		}
	case spec.SliceSelector:
		return func(_ *walk, node any, matches []any) []any {
			if list, ok := node.([]any); ok {
				return append(matches, s.Select(list, nil)...)
			}
			return matches
		}
	case *spec.FilterSelector:
		passes := compileTest(s.LogicalOr)
		return func(w *walk, node any, matches []any) []any {
			for _, child := range php.Values(node) {
				if passes(w, child) {
					matches = append(matches, child)
				}
			}
			return matches
		}
	default: // The wildcard.
		return func(_ *walk, node any, matches []any) []any { return append(matches, php.Values(node)...) }
	}
}
