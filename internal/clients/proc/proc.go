// Package proc runs a child process that is spoken to through its standard streams.
package proc

import (
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"time"
)

// inherited is all that a child sees of this process's environment, which holds keys and secrets.
var inherited = []string{"PATH", "HOME", "USER", "LOGNAME", "SHELL", "LANG", "TZ", "TMPDIR", "SYSTEMROOT", "USERPROFILE", "APPDATA", "TEMP"}

const keptOfStderr = 2000

// Command says what to run. No shell reads it.
type Command struct {
	Path string
	Args []string
	// Env has entries of the form NAME=VALUE.
	Env []string
	// Grace is how long each step of [Process.Stop] waits.
	Grace time.Duration
}

// Process is a child that has started, in a process group of its own.
type Process struct {
	Stdin  io.WriteCloser
	Stdout io.ReadCloser

	cmd    *exec.Cmd
	grace  time.Duration
	stderr tail
	exited chan struct{}
	stop   sync.Once
}

// Start starts one.
func Start(c Command) (*Process, error) {
	p := &Process{cmd: exec.Command(c.Path, c.Args...), grace: c.Grace, exited: make(chan struct{})}
	p.cmd.Env = append(slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return !slices.Contains(inherited, strings.ToUpper(name))
	}), c.Env...)
	// Not StdoutPipe, which Wait closes while the last of the output may still be unread.
	stdout, theirs, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer theirs.Close()
	p.Stdout, p.cmd.Stdout, p.cmd.Stderr, p.cmd.WaitDelay = stdout, theirs, &p.stderr, c.Grace
	ownGroup(p.cmd)
	if p.Stdin, err = p.cmd.StdinPipe(); err == nil {
		err = p.cmd.Start()
	}
	if err != nil {
		stdout.Close()
		return nil, err
	}
	go func() {
		_ = p.cmd.Wait() // ProcessState tells how it ended.
		close(p.exited)
	}()
	return p, nil
}

// Stop closes the child's input, then signals, then kills, and returns once the
// child has exited. Nothing of its group outlives it (DUR-17).
func (p *Process) Stop() {
	p.stop.Do(func() {
		p.Stdin.Close()
		if !p.exitsInTime() {
			terminate(p.cmd.Process)
			p.exitsInTime()
		}
		kill(p.cmd.Process)
		<-p.exited
		p.Stdout.Close()
	})
}

func (p *Process) exitsInTime() bool {
	select {
	case <-p.exited:
		return true
	case <-time.After(p.grace):
		return false
	}
}

// LastWords stops the child, and gives how it ended and the end of its standard error.
func (p *Process) LastWords() (state, stderr string) {
	p.Stop()
	return p.cmd.ProcessState.String(), strings.ToValidUTF8(strings.TrimSpace(string(p.stderr)), "")
}

type tail []byte

func (t *tail) Write(data []byte) (int, error) {
	*t = append(*t, data...)
	*t = slices.Delete(*t, 0, max(0, len(*t)-keptOfStderr))
	return len(data), nil
}
