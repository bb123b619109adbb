package engine

import (
	"fmt"
	"strings"
)

// The limits of one job's log.
const (
	mostLogLines = 1000
	mostLogBytes = 256 << 10
)

func (r *recorder) Print(line string) {
	c, unlock := r.locked()
	defer unlock()
	if c.logged += len(line); len(c.logs) >= mostLogLines || c.logged > mostLogBytes {
		c.Warn(fmt.Sprintf("The log has reached its limit of %d lines or %d KB, so later lines are not kept.", mostLogLines, mostLogBytes>>10))
		return
	}
	c.logs = append(c.logs, strings.ToValidUTF8(line, "\uFFFD"))
}
