//go:build !unix

package proc

import (
	"os"
	"os/exec"
	"time"
)

// group is the child alone, since this system has neither groups nor a gentler signal.
type group struct{ child *exec.Cmd }

func newGroup(cmd *exec.Cmd, _ *Witness) (*group, error) { return &group{cmd}, nil }

func (g *group) terminate() { g.kill(0) }

func (g *group) kill(time.Duration) {
	if g.child.Process != nil {
		_ = g.child.Process.Kill()
	}
}

func exitCode(state *os.ProcessState) int { return state.ExitCode() }

func tryLock(*os.File) (bool, error) { return true, nil }
