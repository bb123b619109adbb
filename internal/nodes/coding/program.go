package coding

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"time"

	"github.com/weirflow/weir/internal/clients/proc"
	"github.com/weirflow/weir/internal/clients/workshop"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

const (
	grace = 2 * time.Second
	// floodBytes is the output at which a program is taken to have run wild.
	floodBytes = 256 << 20

	codeTimeout, codeFlood = "timeout", "output_flood"
)

// program is the settings of one.
type program struct {
	Argv    []any         `json:"argv" node:"hidden" default:"[]" title:"Program and arguments" doc:"The program, and then each argument. No shell reads them."`
	Shell   string        `json:"shell" node:"setting,verbatim" default:"" format:"code" title:"Shell script" doc:"A script for sh, in place of a program. It reads argv as $1, $2 and so on."`
	Env     *value.Object `json:"env" node:"setting" default:"{}" title:"Environment" doc:"Its variables. Of Weir's own it gets only PATH, HOME and a few like them."`
	Dir     string        `json:"dir" node:"setting" default:"" group:"advanced" title:"Folder" doc:"Where it starts. In a workspace, a path inside that."`
	Timeout float64       `json:"timeout" node:"setting" default:"600" min:"0.01" max:"604800" doc:"The seconds after which it is stopped."`
}

var checksProgram = node.ValidatesSettings(func(settings *value.Object, _ node.Expressions) (findings []node.Finding) {
	argv, shell := settings.List("argv"), settings.Text("shell")
	if strings.Contains(shell, "{{") {
		findings = append(findings, node.Finding{Setting: "shell", Code: "TAG_IS_TEXT", Warning: true,
			Message: "a flow tag in a script is plain text.", Hint: `Put the tag in "argv" or "env", and read it as "$1" or "$NAME".`})
	}
	if first, _ := append(argv, nil)[0].(string); shell == "" && len(argv) == 1 && strings.Contains(first, " ") && !filepath.IsAbs(first) {
		findings = append(findings, node.Finding{Setting: "argv", Code: "ARGV_IS_A_LINE", Warning: true,
			Message: "the whole line would be the program's name.", Hint: `Give each word as an item of its own, or put the line in "shell".`})
	}
	for name := range settings.Object("env").All() {
		if err := workshop.CheckVariable(name); err != nil {
			findings = append(findings, node.Finding{Setting: "env", Message: err.Error() + "."})
		}
	}
	return findings
})

// word is a value as an argument or a variable (DUR-14).
func word(what string, v any) (string, error) {
	if text := value.Text(v); v == nil {
		return "", node.Invalid("%s has no value.", what)
	} else if strings.ContainsRune(text, 0) {
		return "", node.Invalid("%s holds a NUL character.", what)
	} else if flag, isFlag := v.(bool); isFlag {
		return fmt.Sprint(flag), nil
	}
	return value.Text(v), nil
}

func (p program) command() (c proc.Command, err error) {
	words := make([]string, len(p.Argv))
	for i, arg := range p.Argv {
		if words[i], err = word(fmt.Sprintf("Item %d of argv", i+1), arg); err != nil {
			return c, err
		}
	}
	if p.Shell != "" {
		words = append([]string{"sh", "-c", p.Shell, "sh"}, words...)
	} else if len(words) == 0 || words[0] == "" {
		return c, node.Invalid("There is nothing to run. Give argv, or a shell script.")
	}
	c = proc.Command{Path: words[0], Args: words[1:], Dir: p.Dir, Grace: grace}
	for name, v := range p.Env.All() {
		text, err := word("The variable "+name, v)
		if invalid := workshop.CheckVariable(name); invalid != nil {
			return c, node.Invalid("%v.", invalid)
		} else if err != nil {
			return c, err
		}
		c.Env = append(c.Env, name+"="+text)
	}
	return c, nil
}

func (p program) String() string {
	words := []string{p.Shell}
	for _, arg := range p.Argv {
		words = append(words, value.Text(arg))
	}
	return strings.TrimSpace(strings.Join(words, " "))
}

// run returns the exit code. The workspace may be nil.
func (p program) run(ctx context.Context, in *workspace, stdin string, stdout, stderr io.Writer) (int, error) {
	shop, err := workshop.From(ctx)
	if err != nil {
		return 0, err
	}
	c, err := p.command()
	if err == nil && in != nil {
		c.Env = append(in.environment(), c.Env...)
		c.Dir, err = within(in.Dir, p.Dir)
	}
	if err == nil {
		c.Witness, err = shop.Witness()
	}
	if err != nil {
		return 0, err
	}
	limited, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	defer time.AfterFunc(seconds(p.Timeout), func() {
		stop(failure(codeTimeout, "The program was stopped at its timeout of %v s.", p.Timeout))
	}).Stop()
	written := &atomic.Int64{}
	c.Stderr = &stream{ctx, "stderr", stderr, written, stop}
	code, err := proc.Run(limited, c, stdin, &stream{ctx, "stdout", stdout, written, stop})
	if err != nil && !errors.Is(err, context.Cause(limited)) {
		return 0, failure("not_started", "The program cannot be started: %v.", err)
	}
	return code, err
}

// within refuses a path that leads out of a folder, by dots or by a link.
func within(root, path string) (string, error) {
	folder, err := os.OpenRoot(root)
	if err != nil {
		return "", err
	}
	defer folder.Close()
	if info, err := folder.Stat(filepath.Clean(path)); err != nil || !info.IsDir() {
		return "", node.Invalid("%.200q is not a folder inside the workspace.", path)
	}
	return filepath.Join(root, path), nil
}

// stream shows and keeps one of a program's outputs.
type stream struct {
	ctx     context.Context
	kind    string
	keep    io.Writer
	written *atomic.Int64
	stop    context.CancelCauseFunc
}

func (s *stream) Write(data []byte) (int, error) {
	if s.written.Add(int64(len(data))) > floodBytes {
		s.stop(failure(codeFlood, "The program was stopped once it had written %d MB.", floodBytes>>20))
	}
	node.JobFrom(s.ctx).Supervisor.Show(node.TranscriptEntry{Kind: s.kind, Text: string(data)})
	return s.keep.Write(data)
}
