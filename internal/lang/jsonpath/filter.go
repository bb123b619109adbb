package jsonpath

import (
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/theory/jsonpath/spec"

	"github.com/weirflow/weir/internal/lang/php"
	"github.com/weirflow/weir/value"
)

type (
	test    func(w *walk, current any) bool
	operand func(w *walk, current any) any
	// nothing is the RFC's value of a query that selects no node.
	nothing struct{}
)

// patternSteps is the price of match and search, which compile on each call.
const patternSteps = 20

func compileTest(expr any) test {
	switch e := expr.(type) {
	case spec.LogicalOr:
		return firstThatIs(true, e)
	case spec.LogicalAnd:
		return firstThatIs(false, e)
	case *spec.ParenExpr:
		return compileTest(e.LogicalOr)
	case *spec.NotParenExpr:
		return not(compileTest(e.LogicalOr))
	case *spec.ExistExpr:
		return exists(compileQuery(e.PathQuery))
	case *spec.NonExistExpr:
		return not(exists(compileQuery(e.PathQuery)))
	case spec.NotFuncExpr:
		return not(compileTest(e.FuncExpr))
	case *spec.FuncExpr:
		call := compileFunction(e)
		return func(w *walk, current any) bool { return call(w, current) == true }
	case *spec.CompExpr:
		return compileComparison(e)
	}
	panic(fmt.Sprintf("jsonpath: the parser returned the unknown test %T", expr))
}

// firstThatIs builds "or" from true and "and" from false.
func firstThatIs[T any](decisive bool, exprs []T) test {
	tests := make([]test, len(exprs))
	for i, e := range exprs {
		tests[i] = compileTest(e)
	}
	return func(w *walk, current any) bool {
		for _, passes := range tests {
			if w.Step(1); passes(w, current) == decisive {
				return decisive
			}
		}
		return !decisive
	}
}

func not(passes test) test {
	return func(w *walk, current any) bool { return !passes(w, current) }
}

func exists(q query) test {
	return func(w *walk, current any) bool { return len(q(w, current)) > 0 }
}

func compileComparison(e *spec.CompExpr) test {
	left, right := compileOperand(field[any](e, "left")), compileOperand(field[any](e, "right"))
	holds := map[spec.CompOp]func(a, b any) bool{
		spec.EqualTo:            equal,
		spec.NotEqualTo:         func(a, b any) bool { return !equal(a, b) },
		spec.LessThan:           less,
		spec.GreaterThan:        func(a, b any) bool { return less(b, a) },
		spec.LessThanEqualTo:    func(a, b any) bool { return less(a, b) || equal(a, b) },
		spec.GreaterThanEqualTo: func(a, b any) bool { return less(b, a) || equal(a, b) },
	}[field[spec.CompOp](e, "op")]
	return func(w *walk, current any) bool {
		a, b := left(w, current), right(w, current)
		if value.TypeOf(a) == value.TypeOf(b) {
			w.Walk(a)
		}
		return holds(a, b)
	}
}

func numbers(a, b any) bool {
	_, first := value.Number(a)
	_, second := value.Number(b)
	return first && second
}

func equal(a, b any) bool {
	switch a := a.(type) {
	case []any:
		other, ok := b.([]any)
		return ok && slices.EqualFunc(a, other, equal)
	case *value.Object:
		other, ok := b.(*value.Object)
		if !ok || a.Len() != other.Len() {
			return false
		}
		for key, mine := range a.All() {
			if theirs, ok := other.Lookup(key); !ok || !equal(mine, theirs) {
				return false
			}
		}
		return true
	}
	return a == b || numbers(a, b) && php.Equal(a, b)
}

func less(a, b any) bool {
	if a, ok := a.(string); ok {
		b, ok := b.(string)
		return ok && a < b
	}
	return numbers(a, b) && php.Compare(a, b) < 0
}

func compileOperand(expr any) operand {
	switch e := expr.(type) {
	case *spec.LiteralArg:
		literal := e.Value()
		return func(*walk, any) any { return literal }
	case *spec.FuncExpr:
		return compileFunction(e)
	}
	nodes := compileNodes(expr)
	return func(w *walk, current any) any {
		if found := nodes(w, current); len(found) == 1 {
			return found[0]
		}
		return nothing{}
	}
}

func compileNodes(expr any) query {
	switch e := expr.(type) {
	case *spec.SingularQueryExpr:
		return chain(!field[bool](e, "relative"), compileSelectors(field[[]spec.Selector](e, "selectors")))
	case *spec.PathQuery:
		return compileQuery(e)
	}
	panic(fmt.Sprintf("jsonpath: the parser returned the unknown query %T", expr))
}

func compileFunction(call *spec.FuncExpr) operand {
	function, args := field[*spec.FuncExtension](call, "fn"), field[[]spec.FuncExprArg](call, "args")
	switch function.Name() {
	case "value":
		return compileOperand(args[0])
	case "count":
		nodes := compileNodes(args[0])
		return func(w *walk, current any) any { return int64(len(nodes(w, current))) }
	case "length":
		subject := compileOperand(args[0])
		return func(w *walk, current any) any { return length(w, subject(w, current)) }
	}
	subject, pattern := compileOperand(args[0]), compileOperand(args[1])
	return func(w *walk, current any) any {
		text, isText := subject(w, current).(string)
		re, isPattern := pattern(w, current).(string)
		if !isText || !isPattern {
			return false
		}
		w.Items(len(text) + len(re))
		w.Step(patternSteps)
		// The group keeps an alternation inside the anchors that match adds.
		return function.Evaluate([]spec.PathValue{spec.Value(text), spec.Value("(" + re + ")")}) == spec.LogicalTrue
	}
}

func length(w *walk, v any) any {
	if text, ok := v.(string); ok {
		w.Touch(v)
		return int64(utf8.RuneCountInString(text))
	}
	if php.IsArray(v) {
		return int64(php.Count(v))
	}
	return nothing{}
}
