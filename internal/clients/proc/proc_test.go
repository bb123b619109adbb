//go:build unix

package proc_test

import (
	"bufio"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/weirflow/weir/internal/clients/proc"
	"github.com/weirflow/weir/internal/testkit"
)

func start(t *testing.T, grace time.Duration, script string, env ...string) *proc.Process {
	t.Helper()
	p, err := proc.Start(proc.Command{Path: "sh", Args: []string{"-c", script}, Env: env, Grace: grace})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(p.Stop)
	return p
}

func TestAChildSeesOnlyWhatItIsGiven(t *testing.T) {
	t.Setenv("OPENAI_API_KEY", "ours")
	p := start(t, time.Minute, `echo "$OPENAI_API_KEY/$GIVEN"; printf '%05000d' 0 >&2; echo last >&2; exit 3`, "GIVEN=theirs")
	if out, _ := io.ReadAll(p.Stdout); string(out) != "/theirs\n" {
		t.Errorf("it saw %q", out)
	}
	if state, stderr := p.LastWords(t.Context()); state != "exit status 3" || !strings.HasSuffix(stderr, "0last") || len(stderr) > 2000 {
		t.Errorf("it ended with %s, and %d bytes", state, len(stderr))
	}
}

func TestAChildIsSignalledFirstAndGivenTimeToEnd(t *testing.T) {
	t.Parallel()
	testkit.Covers(t, "DUR-17")
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	output, stdout := io.Pipe()
	go func() {
		_, _ = output.Read(make([]byte, 16)) // The trap is set.
		stop()
		_, _ = io.Copy(io.Discard, output)
	}()
	defer stdout.Close()
	const script = `trap 'sleep 0.1; exit 7' TERM; echo ready; while :; do sleep 0.01; done`
	if code, err := proc.Run(ctx, proc.Command{Path: "sh", Args: []string{"-c", script}, Grace: time.Minute}, "", stdout); code != 7 || !errors.Is(err, context.Canceled) {
		t.Errorf("it ended with %d and %v, and not by its own handler", code, err)
	}
}

func TestStopEndsAChildThatIgnoresItAndItsOwnChildren(t *testing.T) {
	t.Parallel()
	testkit.Covers(t, "DUR-17")
	stopFamily(t, `trap '' TERM; sleep 600 > "$FIFO" & echo ready; wait`, "signal: killed")
	stopFamily(t, `(trap '' TERM; exec sleep 600 > "$FIFO") & echo ready; wait`, "signal: ") // Only the grandchild ignores it.
}

func stopFamily(t *testing.T, script, want string) {
	t.Helper()
	fifo := filepath.Join(t.TempDir(), "held")
	if err := syscall.Mkfifo(fifo, 0o600); err != nil {
		t.Fatal(err)
	}
	p := start(t, 20*time.Millisecond, script, "FIFO="+fifo)
	held, err := os.Open(fifo)
	if err != nil {
		t.Fatal(err)
	}
	defer held.Close()
	if _, err := bufio.NewReader(p.Stdout).ReadString('\n'); err != nil {
		t.Fatal(err)
	}
	if state, _ := p.LastWords(t.Context()); !strings.HasPrefix(state, want) {
		t.Errorf("it ended with %s", state)
	}
	if _, err := io.ReadAll(held); err != nil { // It ends when the grandchild, its only writer, does.
		t.Error(err)
	}
}
