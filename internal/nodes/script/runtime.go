package script

import (
	"context"
	"errors"
	"fmt"
	"runtime/metrics"
	"strings"
	"time"

	"github.com/dop251/goja"
	"github.com/dop251/goja/parser"
	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

const (
	fileName     = "script"
	deepestCalls = 2000
	// mostGrowth is how far the process's live heap may grow while one script runs.
	mostGrowth = 512 << 20
)

var programs, _ = lru.New[string, *goja.Program](512) // It fails only for a size below 1.

// compile keeps the code's lines where they are, for its errors.
func compile(code string) (*goja.Program, error) {
	if program, ok := programs.Get(code); ok {
		return program, nil
	}
	// A comment could otherwise name a source map, which the parser would read from the disk.
	tree, err := parser.ParseFile(nil, fileName, `(function (inputs) {"use strict";`+code+"\n})", 0, parser.WithDisableSourceMaps)
	if faults, ok := errors.AsType[parser.ErrorList](err); ok {
		if line := faults[0].File.Position(faults[0].Offset).Line; line <= strings.Count(code, "\n")+1 {
			return nil, fmt.Errorf("line %d: %s", line, faults[0].Message)
		}
		return nil, errors.New("its brackets do not match, or it ends too early")
	} else if err != nil {
		return nil, err
	}
	program, err := goja.CompileAST(tree, true)
	if err == nil {
		programs.Add(code, program)
	}
	return program, err
}

type outcome struct {
	returned any
	err      error
}

// evaluate returns as soon as ctx ends, even while the script is in a long built-in call.
func evaluate(ctx context.Context, program *goja.Program, inputs *value.Object) (any, error) {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	m := newMachine(ctx)
	context.AfterFunc(ctx, func() { m.Interrupt(nil) })
	done := make(chan outcome, 1)
	go func() {
		defer func() {
			if cause := recover(); cause != nil {
				done <- outcome{err: failure("The script could not go on: %.300v", fmt.Sprint(cause))}
			}
		}()
		returned, err := m.call(program, inputs)
		done <- outcome{returned, err}
	}()
	watch := time.NewTicker(20 * time.Millisecond)
	defer watch.Stop()
	for least := uint64(1 << 62); ; {
		select {
		case o := <-done:
			if ctx.Err() == nil {
				return o.returned, o.err
			}
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		case <-watch.C:
			live := liveHeap()
			if least = min(least, live); live > least+mostGrowth {
				return nil, &node.Error{Code: "script_out_of_memory", Message: fmt.Sprintf("The script was stopped, since memory grew by more than %d MiB while it ran.", mostGrowth>>20)}
			}
		}
	}
}

func liveHeap() uint64 {
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}

// machine is the runtime of one job. It has the language and a console, and no way out.
type machine struct {
	*goja.Runtime
	ctx context.Context
	// orders remembers the keys of objects that JavaScript would reorder.
	orders map[*goja.Object][]string
}

func newMachine(ctx context.Context) *machine {
	m := &machine{goja.New(), ctx, map[*goja.Object][]string{}}
	m.SetMaxCallStackSize(deepestCalls)
	m.SetParserOptions(parser.WithDisableSourceMaps)
	return m
}

// exactJSON has JSON.parse and JSON.stringify keep a large integer, as the ports do.
var exactJSON = goja.MustCompile("", `(function (parseExactly) {
	const parse = JSON.parse;
	JSON.parse = (text, reviver) => reviver === undefined && /\d{16}/.test(text) && parseExactly(String(text)) || parse(text, reviver);
	BigInt.prototype.toJSON = function () { return JSON.rawJSON(this.toString()); };
})`, true)

func (m *machine) call(program *goja.Program, inputs *value.Object) (returned any, err error) {
	apply := func(program *goja.Program, argument any) (goja.Value, error) {
		made, err := m.RunProgram(program)
		if err != nil {
			return nil, err
		}
		function, isFunction := goja.AssertFunction(made)
		if !isFunction {
			return nil, failure("The script has a closing brace too many.")
		}
		return function(goja.Undefined(), m.ToValue(argument))
	}
	console := m.NewObject()
	for _, name := range []string{"log", "info", "debug", "warn", "error"} {
		err = errors.Join(err, console.Set(name, m.print))
	}
	if _, failed := apply(exactJSON, m.parseExactly); errors.Join(err, failed, m.Set("console", console)) != nil {
		return nil, errors.Join(err, failed)
	}
	// As a call, so that an exception in a getter is caught like any other.
	export, _ := goja.AssertFunction(m.ToValue(func(call goja.FunctionCall) goja.Value {
		returned, err = m.export(call.Argument(0), "the result", 0)
		return nil
	}))
	result, thrown := apply(program, m.imported(inputs))
	if thrown == nil {
		_, thrown = export(goja.Undefined(), result)
	}
	if thrown != nil {
		return nil, explain(thrown)
	}
	return returned, err
}

func (m *machine) parseExactly(text string) goja.Value {
	parsed, err := value.ParseJSON([]byte(text))
	if err != nil {
		return goja.Undefined()
	}
	return m.imported(parsed)
}

func (m *machine) print(call goja.FunctionCall) goja.Value {
	texts := make([]string, len(call.Arguments))
	for i, argument := range call.Arguments {
		texts[i] = "[object]"
		if o, isObject := argument.(*goja.Object); !isObject || o.ClassName() != "Object" && o.ClassName() != "Array" {
			texts[i] = argument.String()
		} else if v, err := m.export(o, "", 0); err == nil {
			texts[i] = value.JSON(v)
		}
	}
	if m.ctx.Err() == nil {
		node.Print(m.ctx, strings.Join(texts, " "))
	}
	return goja.Undefined()
}

func explain(thrown error) error {
	if _, tooDeep := errors.AsType[*goja.StackOverflowError](thrown); tooDeep {
		return failure("The script's calls are nested more than %d deep.", deepestCalls)
	}
	exception, ok := errors.AsType[*goja.Exception](thrown)
	if !ok {
		return thrown
	}
	place, hint := "", ""
	for _, frame := range exception.Stack() {
		if frame.SrcName() == fileName && place == "" {
			place = fmt.Sprintf(" at line %d", frame.Position().Line)
		}
	}
	text := exception.Value().String()
	if strings.Contains(text, "BigInt") {
		hint = " (An integer beyond 2^53 is a BigInt, so write 1n beside it.)"
	}
	return failure("The script failed%s: %.2000s%s", place, text, hint)
}
