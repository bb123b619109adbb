package servertest

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/weirflow/weir/internal/testkit"
)

// Process is the real binary, serving. As a [Client], it is the admin.
type Process struct {
	*Client
	*os.Process
	Data  string
	flags []string
	env   []string
	ended chan error
}

// Spawn starts `weir serve` on a new folder, and on Postgres unless db is empty. It is killed with the test.
func Spawn(t testing.TB, db string, flags ...string) *Process {
	t.Helper()
	return SpawnWith(t, nil, db, flags...)
}

// SpawnWith is [Spawn] with more environment variables.
func SpawnWith(t testing.TB, env map[string]string, db string, flags ...string) *Process {
	t.Helper()
	return spawn(t, "serve", env, db, flags)
}

// SpawnWorker is [Spawn] for `weir worker`.
func SpawnWorker(t testing.TB, db string, flags ...string) *Process {
	t.Helper()
	return spawn(t, "worker", nil, db, append([]string{"--public-url", "http://127.0.0.1"}, flags...))
}

func spawn(t testing.TB, command string, env map[string]string, db string, flags []string) *Process {
	t.Helper()
	p := &Process{Client: &Client{T: t, Token: AdminToken}, Data: t.TempDir()}
	for name, text := range env {
		p.env = append(p.env, name+"="+text)
	}
	p.flags = append([]string{command, "--data", p.Data, "--db", db, "--listen", "127.0.0.1:0", "--allow-host", "127.0.0.1"}, flags...)
	p.Start()
	t.Cleanup(p.Crash)
	return p
}

// Clone starts another process like this one, with a folder of its own.
func (p *Process) Clone(flags ...string) *Process {
	p.T.Helper()
	other := &Process{Client: p.Client, Data: p.T.TempDir(), env: p.env}
	other.flags = slices.Concat(p.flags, []string{"--data", other.Data}, flags)
	other.Start()
	p.T.Cleanup(other.Crash)
	return other
}

// Command returns what [Process.Start] runs.
func (p *Process) Command() *exec.Cmd {
	cmd := exec.Command(testkit.Program(p.T, "cmd/weir"), p.flags...) //nolint:gosec // The path is ours.
	cmd.Env = append(os.Environ(), "WEIR_ADMIN_TOKEN="+AdminToken, "WEIR_KEY=the key of every server in these tests")
	cmd.Env = append(cmd.Env, p.env...)
	return cmd
}

// Start starts an ended process again, on its data and at a new address.
func (p *Process) Start() {
	p.T.Helper()
	cmd := p.Command()
	stderr, err := cmd.StderrPipe()
	must(p.T, err)
	must(p.T, cmd.Start())
	listening, ended := make(chan string, 1), make(chan error, 1)
	go func(log io.Writer) {
		for lines := bufio.NewScanner(stderr); lines.Scan(); {
			if address, ok := strings.CutPrefix(lines.Text(), "Weir is listening at "); ok {
				listening <- address
			} else if !strings.Contains(lines.Text(), "/setup") {
				fmt.Fprintln(log, lines.Text())
			}
		}
		ended <- cmd.Wait()
		close(ended)
	}(p.T.Output())
	p.Process, p.ended = cmd.Process, ended
	select {
	case address := <-listening:
		p.Client = &Client{T: p.T, URL: address, Token: AdminToken}
	case err := <-ended:
		p.T.Fatalf("the server did not start: %v", err)
	}
}

// Ended waits for the process's end, and returns its exit status as an error.
func (p *Process) Ended() error { return <-p.ended }

// Crash is kill -9.
func (p *Process) Crash() {
	_ = p.Kill() // It may have ended.
	<-p.ended
}

// Revive crashes the process, and starts it again.
func (p *Process) Revive() {
	p.T.Helper()
	p.Crash()
	p.Start()
}
