//go:build !unix

package proc

import (
	"os"
	"os/exec"
)

// This system has neither groups nor a gentler signal.
func ownGroup(*exec.Cmd)      {}
func terminate(p *os.Process) { kill(p) }
func kill(p *os.Process)      { _ = p.Kill() }
