package limit

import "fmt"

// Parsers and compiled closures recurse deeply and never recover from an error,
// so, as in text/template, an error unwinds to the entry point as a panic.
type failure struct{ err error }

// Fail abandons the work in progress. The nearest [Catch] reports err.
func Fail(err error) { panic(failure{err}) }

// Failf is [Fail] with a formatted error.
func Failf(format string, args ...any) { Fail(fmt.Errorf(format, args...)) }

// Check fails unless err is nil.
func Check(err error) {
	if err != nil {
		Fail(err)
	}
}

// Must returns v, or fails with err.
func Must[T any](v T, err error) T {
	Check(err)
	return v
}

// Catch stores a failure in *err, and must be deferred. Other panics go on.
func Catch(err *error) {
	switch caught := recover().(type) {
	case nil:
	case failure:
		*err = caught.err
	default:
		panic(caught)
	}
}
