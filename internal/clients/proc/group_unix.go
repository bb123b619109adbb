//go:build unix

package proc

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"syscall"
	"time"
)

// watch waits for the end of a pipe that only this process writes to, and then ends its own group.
const watch = `trap '' TERM HUP INT; read _; kill -TERM 0; sleep 1; kill -KILL 0`

// group is a child and all that it starts. A watchdog, if there is one, leads it
// from before the child starts, so that no moment is unwatched and no id is reused.
type group struct {
	leader   *exec.Cmd
	lifeline io.Closer
}

func newGroup(cmd *exec.Cmd, witness *Witness) (g *group, err error) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if witness == nil {
		return &group{leader: cmd}, nil
	}
	g = &group{leader: exec.Command("/bin/sh", "-c", watch, "weir-watchdog")}
	g.leader.Env, g.leader.Dir = []string{"PATH=" + os.Getenv("PATH")}, "/"
	g.leader.ExtraFiles, g.leader.SysProcAttr = []*os.File{witness.file}, &syscall.SysProcAttr{Setpgid: true}
	if g.lifeline, err = g.leader.StdinPipe(); err == nil {
		err = g.leader.Start()
	}
	if err != nil {
		return nil, fmt.Errorf("starting its watchdog: %w", err)
	}
	cmd.SysProcAttr.Pgid = g.leader.Process.Pid
	return g, nil
}

// signal reports whether anybody was there.
func (g *group) signal(s syscall.Signal) bool {
	return g.leader.Process != nil && syscall.Kill(-g.leader.Process.Pid, s) == nil
}

func (g *group) terminate() { g.signal(syscall.SIGTERM) }

// kill waits for the group to be gone, though not for ever, since the system may be slow to reap an orphan.
func (g *group) kill(patience time.Duration) {
	if g.signal(syscall.SIGKILL); g.lifeline != nil {
		_ = g.leader.Wait()
	}
	for end := time.Now().Add(patience); g.signal(0) && time.Now().Before(end); {
		time.Sleep(2 * time.Millisecond)
	}
}

// exitCode is as a shell gives it.
func exitCode(state *os.ProcessState) int {
	if status := state.Sys().(syscall.WaitStatus); status.Signaled() {
		return 128 + int(status.Signal())
	}
	return state.ExitCode()
}

// tryLock takes a lock that lasts until every process has closed the file.
func tryLock(file *os.File) (bool, error) {
	err := syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB)
	if errors.Is(err, syscall.EWOULDBLOCK) {
		return false, nil
	}
	return err == nil, err
}
