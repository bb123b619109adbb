package main

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/weirflow/weir/node/nodetest"
	"github.com/weirflow/weir/value"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestWordCount(t *testing.T) {
	result := nodetest.Run(t, wordCount(), nodetest.Call{Inputs: map[string]any{"text": " one two\nthree "}})
	if got := value.JSON(result.Outputs); got != `{"words":3}` {
		t.Errorf("got %s, and the error %v", got, result.Err)
	}
}

// program is the built binary, with folders of its own.
type program struct {
	t           *testing.T
	binary, dir string
	url         string
}

func (p *program) command(args ...string) *exec.Cmd {
	cmd := exec.CommandContext(p.t.Context(), p.binary, args...)
	cmd.Env = append(os.Environ(), "DROP_FOLDER="+filepath.Join(p.dir, "drop"), "WEIR_URL="+p.url,
		"WEIR_ADMIN_TOKEN=the-admin-token", "WEIR_TOKEN=the-admin-token")
	return cmd
}

func (p *program) json(result any, args ...string) {
	p.t.Helper()
	output, err := p.command(append(args, "--json")...).Output()
	must(p.t, err)
	must(p.t, value.Unmarshal(output, result))
}

func (p *program) outputs(args ...string) string {
	p.t.Helper()
	var run *value.Object
	p.json(&run, args...)
	return value.JSON(run.Get("outputs"))
}

func (p *program) serve() (stop func()) {
	cmd := p.command("serve", "--listen", "127.0.0.1:0", "--data", filepath.Join(p.dir, "data"), "--load", "workflows")
	log, err := cmd.StderrPipe()
	must(p.t, err)
	must(p.t, cmd.Start())
	for lines := bufio.NewScanner(log); lines.Scan(); {
		if url, found := strings.CutPrefix(lines.Text(), "Weir is listening at "); found {
			p.url = url
			return func() {
				must(p.t, cmd.Process.Signal(os.Interrupt))
				must(p.t, cmd.Wait())
			}
		}
		p.t.Log(lines.Text())
	}
	p.t.Fatal("the server did not start")
	return nil
}

// drop puts a file into the folder, and waits until the newest run has these outputs. It returns the number of runs.
func (p *program) drop(name, text, want string) int {
	p.t.Helper()
	must(p.t, os.MkdirAll(filepath.Join(p.dir, "drop"), 0o750))
	must(p.t, os.WriteFile(filepath.Join(p.dir, "drop", name), []byte(text), 0o600))
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(200 * time.Millisecond) {
		var runs []*value.Object
		if p.json(&runs, "runs"); len(runs) > 0 && p.outputs("runs", "show", runs[0].Text("id")) == want {
			return len(runs)
		}
	}
	p.t.Fatalf("no run gave %s", want)
	return 0
}

func TestTheBinaryStartsOneRunForEachDroppedFile(t *testing.T) {
	p := &program{t: t, dir: t.TempDir()}
	p.binary = filepath.Join(p.dir, "weir-custom")
	if output, err := exec.Command("go", "build", "-buildvcs=false", "-o", p.binary, ".").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	got := p.outputs("run", "workflows/count_words.yaml", "--event", `{"name": "a.txt", "text": "one two"}`)
	if got != `{"name":"a.txt","words":2}` {
		t.Errorf("a sample gives %s", got)
	}

	stop := p.serve()
	p.drop("a.txt", "one two three", `{"name":"a.txt","words":3}`)
	stop()
	defer p.serve()()
	if runs := p.drop("b.txt", "four", `{"name":"b.txt","words":1}`); runs != 2 {
		t.Errorf("two files and a restart have started %d runs", runs)
	}
}
