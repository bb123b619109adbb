package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/weirflow/weir/internal/testkit"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"weir": main}) }

// TestCommands runs the scripts in testdata. Each has the project's examples in
// $EXAMPLES, and a web site of its own at $SITE. Its `weir` is the real binary. With
// `env PATH=$RACED_PATH` it is this one, which may have the race detector and then starts slowly.
func TestCommands(t *testing.T) {
	testkit.Covers(t, "DUR-17") // Its health probe.
	weir := testkit.Program(t, "cmd/weir")
	testscript.Run(t, testscript.Params{
		Dir: "testdata", RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			site := httptest.NewServer(newSite(env.WorkDir))
			env.Defer(site.Close)
			env.Setenv("SITE", site.Listener.Addr().String())
			env.Setenv("EXAMPLES", filepath.Join(testkit.Root(), "examples"))
			env.Setenv("RACED_PATH", env.Getenv("PATH"))
			env.Setenv("PATH", filepath.Dir(weir)+string(filepath.ListSeparator)+env.Getenv("PATH"))
			env.Setenv("GORACE", "atexit_sleep_ms=0")
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "await": await, "fill": fill, "serve": serve, "keep": keep, "until": until},
	})
}

// newSite notes, as files, that /hang was entered and that its caller left.
func newSite(dir string) http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /page", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<h1>Hi</h1>") })
	mux.HandleFunc("GET /readyz", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<h1>Hi</h1>") })
	mux.HandleFunc("GET /hang", func(_ http.ResponseWriter, r *http.Request) {
		_ = os.WriteFile(filepath.Join(dir, "entered"), nil, 0o600)
		<-r.Context().Done()
		_ = os.WriteFile(filepath.Join(dir, "left"), nil, 0o600)
	})
	return mux
}

// exits CODE COMMAND... runs a command that must end with this exit code.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	if err := ts.Exec(args[1], args[2:]...); fmt.Sprint(err) != "exit status "+args[0] {
		ts.Fatalf("got %v, want the exit code %s", err, args[0])
	}
}

// await FILE waits until a file exists.
func await(ts *testscript.TestScript, _ bool, args []string) {
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(5 * time.Millisecond) {
		if _, err := os.Stat(ts.MkAbs(args[0])); err == nil {
			return
		}
	}
	ts.Fatalf("%s never appeared", args[0])
}

// fill FILE COUNT TEXT writes a file that repeats a text.
func fill(ts *testscript.TestScript, _ bool, args []string) {
	count, err := strconv.Atoi(args[1])
	ts.Check(err)
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.Repeat(args[2], count)), 0o600))
}
