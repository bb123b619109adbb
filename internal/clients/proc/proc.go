// Package proc runs child processes, and sees to it that they stop.
package proc

import (
	"context"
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
	Dir string
	// Stderr may be nil.
	Stderr io.Writer
	// Grace is how long each step of [Process.Stop] waits.
	Grace time.Duration
	// Witness, unless nil, has the child's group end with this process, even at kill -9. It stays open until the group has.
	Witness *Witness
}

// Process is a child that has started, in a process group of its own.
type Process struct {
	Stdin  io.WriteCloser
	Stdout io.ReadCloser

	cmd            *exec.Cmd
	group          *group
	grace          time.Duration
	stdout, stderr *os.File
	lastWords      Tail
	// silent is closed once nobody has the child's standard error open.
	exited, silent chan struct{}
	stop           sync.Once
}

// Start starts one.
func Start(c Command) (p *Process, err error) {
	p = &Process{cmd: exec.Command(c.Path, c.Args...), grace: c.Grace, exited: make(chan struct{}), silent: make(chan struct{})}
	p.cmd.Dir, p.lastWords.Limit = c.Dir, keptOfStderr
	p.cmd.Env = append(slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return !slices.Contains(inherited, strings.ToUpper(name))
	}), c.Env...)
	if p.group, err = newGroup(p.cmd, c.Witness); err != nil {
		return nil, err
	} else if err := p.start(); err != nil {
		p.group.kill(p.grace)
		p.stdout.Close()
		p.stderr.Close()
		return nil, err
	}
	go func() {
		_ = p.cmd.Wait() // ProcessState tells how it ended.
		close(p.exited)
	}()
	go func() {
		var to io.Writer = &p.lastWords
		if c.Stderr != nil {
			to = io.MultiWriter(to, c.Stderr)
		}
		_, _ = io.Copy(to, p.stderr)
		close(p.silent)
	}()
	return p, nil
}

// start makes its own pipes, since Wait closes those of exec while the last of the output may still be unread.
func (p *Process) start() (err error) {
	var stdout, stderr *os.File
	if p.stdout, stdout, err = os.Pipe(); err != nil {
		return err
	}
	defer stdout.Close()
	if p.stderr, stderr, err = os.Pipe(); err != nil {
		return err
	}
	defer stderr.Close()
	p.Stdout, p.cmd.Stdout, p.cmd.Stderr = p.stdout, stdout, stderr
	if p.Stdin, err = p.cmd.StdinPipe(); err != nil {
		return err
	}
	return p.cmd.Start()
}

// Exited is closed when the child itself has ended.
func (p *Process) Exited() <-chan struct{} { return p.exited }

// Stop closes the child's input, then signals, then kills, and returns once the
// child has exited. Nothing of its group outlives it (DUR-17).
func (p *Process) Stop() {
	p.stop.Do(func() {
		p.Stdin.Close()
		p.inTime(p.exited)
		p.end()
		p.stdout.Close()
	})
}

func (p *Process) end() {
	p.group.terminate()
	p.inTime(p.exited, p.silent)
	p.group.kill(p.grace)
	_ = p.cmd.Process.Kill() // It may have left its group.
	<-p.exited
	p.inTime(p.silent) // So may a child of its own, with the pipe.
	p.stderr.Close()
	<-p.silent
}

func (p *Process) inTime(events ...<-chan struct{}) {
	late := time.After(p.grace)
	for _, happened := range events {
		select {
		case <-happened:
		case <-late:
			return
		}
	}
}

// LastWords stops the child, and gives how it ended and the end of its standard error.
func (p *Process) LastWords(ctx context.Context) (state, stderr string) {
	p.Stop()
	return p.cmd.ProcessState.String(), strings.TrimSpace(p.lastWords.Text(ctx))
}

// Run feeds a child its input, and returns its exit code once it and its group have
// ended. The end of ctx stops it, and the error is then that end's cause.
func Run(ctx context.Context, c Command, stdin string, stdout io.Writer) (code int, err error) {
	if ctx.Err() != nil {
		return 0, context.Cause(ctx)
	}
	p, err := Start(c)
	if err != nil {
		return 0, err
	}
	go func() {
		_, _ = io.WriteString(p.Stdin, stdin) // It need not read it.
		p.Stdin.Close()
	}()
	copied := make(chan struct{})
	go func() {
		_, _ = io.Copy(stdout, p.stdout)
		close(copied)
	}()
	select {
	case <-p.exited:
	case <-ctx.Done():
		err = context.Cause(ctx)
	}
	p.end()
	p.inTime(copied)
	p.stdout.Close()
	<-copied
	return exitCode(p.cmd.ProcessState), err
}
