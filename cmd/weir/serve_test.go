package main

import (
	"bufio"
	"fmt"
	"io"
	"os/exec"
	"regexp"
	"strings"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

// serve FLAG... starts `weir serve` until the script ends, and sets WEIR_URL and
// WEIR_TOKEN. What it printed while starting is the standard error.
func serve(ts *testscript.TestScript, _ bool, args []string) {
	const token = "the-admin-token"
	cmd := exec.Command("weir", append([]string{"serve", "--listen", "127.0.0.1:0"}, args...)...)
	cmd.Dir, cmd.Env = ts.MkAbs("."), []string{"WEIR_ADMIN_TOKEN=" + token, "WEIR_LOAD=" + ts.Getenv("WEIR_LOAD")}
	stderr, err := cmd.StderrPipe()
	ts.Check(err)
	ts.Check(cmd.Start())
	ts.Defer(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	})
	for lines := bufio.NewScanner(stderr); lines.Scan(); {
		fmt.Fprintln(ts.Stderr(), lines.Text())
		if address, ok := strings.CutPrefix(lines.Text(), "Weir is listening at "); ok {
			ts.Setenv("WEIR_URL", address)
			ts.Setenv("ADDRESS", strings.TrimPrefix(address, "http://"))
			ts.Setenv("WEIR_TOKEN", token)
			go func() { _, _ = io.Copy(io.Discard, stderr) }()
			return
		}
	}
	ts.Fatalf("the server did not start")
}

// keep NAME PATTERN sets a variable to the pattern's group in the last standard output.
func keep(ts *testscript.TestScript, _ bool, args []string) {
	match := regexp.MustCompile("(?m)" + args[1]).FindStringSubmatch(ts.ReadFile("stdout"))
	if match == nil {
		ts.Fatalf("nothing matches %s", args[1])
	}
	ts.Setenv(args[0], match[1])
}

// until PATTERN COMMAND... repeats a command until its standard output matches.
func until(ts *testscript.TestScript, _ bool, args []string) {
	pattern := regexp.MustCompile("(?m)" + args[0])
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		if ts.Check(ts.Exec(args[1], args[2:]...)); pattern.MatchString(ts.ReadFile("stdout")) {
			return
		}
	}
	ts.Fatalf("it never printed %s", args[0])
}
