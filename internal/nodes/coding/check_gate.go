package coding

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"

	"github.com/weirflow/weir/internal/clients/proc"
	"github.com/weirflow/weir/internal/nodes/branch"
	"github.com/weirflow/weir/node"
)

// keptOfCheck is the end of its output, where tools sum up.
const keptOfCheck = 16 << 10

type checkIn struct {
	program
	branch.TrueOrFalse
}

type checkOut struct {
	judged
	ExitCode  int  `json:"exit_code" node:"hidden" doc:"The program's."`
	Truncated bool `json:"truncated" node:"hidden" doc:"Whether the comments lack the start of its output."`
	branch.Taken
}

func checkGate() *node.Processor {
	return node.New("weir:check_gate", check, judging("Check Gate", "mdi:test-tube", "Passes the workspace's commit if a program succeeds there.",
		node.HasSideEffects, node.Idempotent, node.HasTranscript, checksProgram, node.StandIn(func(ctx context.Context, in checkIn) (checkOut, error) {
			_, invalid := in.command()
			taken, err := branch.Take(in.Branches, true)
			return checkOut{judged: notJudged(ctx), Taken: taken}, errors.Join(invalid, err)
		}))...)
}

func check(ctx context.Context, in checkIn) (out checkOut, err error) {
	w, err := openWorkspace(ctx)
	if err != nil {
		return out, err
	}
	defer w.close()
	r, err := w.beginJudging(ctx)
	if err == nil { // A job beside this one may have moved on while Weir was down.
		w.Checking, err = w.head(ctx, "")
		r.Commit = w.Checking
	}
	if err == nil {
		err = note(ctx, workspaceNote, w.pinned)
	}
	if err != nil {
		return out, err
	}
	output := &proc.Tail{Limit: keptOfCheck}
	both := &inTurns{to: output}
	out.ExitCode, err = in.run(ctx, w, "", both, both)
	ending := fmt.Sprintf("It ended with the exit code %d.", out.ExitCode)
	stopped, wasStopped := errors.AsType[*node.Error](err)
	if wasStopped = wasStopped && (stopped.Code == codeTimeout || stopped.Code == codeFlood); wasStopped {
		ending = stopped.Message
	} else if err != nil {
		return out, err
	}
	if err := w.endCheck(ctx); err != nil {
		return out, err
	}
	out.Truncated = output.Cut
	if out.judged, err = r.give(ctx, out.ExitCode == 0 && !wasStopped, in.String(), strings.TrimSpace(strings.TrimSpace(output.Text(ctx))+"\n\n"+ending)); err != nil {
		return out, err
	}
	out.Taken, err = branch.Take(in.Branches, out.Passed)
	return out, err
}

// inTurns lets two outputs share a writer.
type inTurns struct {
	mu sync.Mutex
	to io.Writer
}

func (w *inTurns) Write(data []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.to.Write(data)
}
