package doctest

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/weirflow/weir/internal/document"
	"github.com/weirflow/weir/value"
)

var (
	namedFile   = regexp.MustCompile(`^# ([\w/.]+\.ya?ml)\b`)
	callsWeir   = regexp.MustCompile(`(?m)^(\w+=\S* )*(weir|api) |\$WEIR_TOKEN`)
	prompt      = regexp.MustCompile(`(?m)^\$ `)
	spaces      = regexp.MustCompile(` +`)
	placeholder = regexp.MustCompile(`\b(TOKEN|RUN_ID|QUESTION_ID)\b`)
	// looks is a command that only looks at a server, which may still be at work.
	looks = regexp.MustCompile(`^weir (inbox|runs|runs show \S+)$`)
)

func TestEachPageCanBeFollowed(t *testing.T) {
	t.Parallel()
	for _, p := range manual(t) {
		if filepath.Base(p.path) == "nodes.md" || !slices.ContainsFunc(p.blocks, block.isFollowed) { // internal/nodes/manual runs those of nodes.md.
			continue
		}
		t.Run(filepath.Base(p.path), func(t *testing.T) {
			t.Parallel()
			r := reader{shell: openShell(t), seen: map[string]string{}}
			r.prepare(p)
			for _, b := range p.blocks {
				if b.isFollowed() {
					r.follow(b)
				}
			}
		})
	}
}

func (b block) isFollowed() bool {
	return !b.unrun && (slices.Contains([]string{"yaml", "json", "console"}, b.language) || b.language == "sh" && callsWeir.MatchString(b.text))
}

// reader follows one page, and remembers what its placeholders stood for.
type reader struct {
	*shell
	seen map[string]string
}

// prepare gives the reader what a page takes for granted: the files of
// testdata/PAGE.txtar, and then the commands at its head.
func (r reader) prepare(p page) {
	archive, err := txtar.ParseFile(filepath.Join("testdata", strings.TrimSuffix(filepath.Base(p.path), ".md")+".txtar"))
	if errors.Is(err, fs.ErrNotExist) {
		return
	}
	must(r.T, err)
	for _, file := range archive.Files {
		r.write(file.Name, string(file.Data))
	}
	r.script(string(archive.Comment))
}

func (r reader) follow(b block) {
	r.Logf("line %d", b.line)
	switch b.language {
	case "json":
		var v any
		must(r.T, json.Unmarshal([]byte(b.text), &v))
	case "yaml":
		r.sample(b)
	case "sh":
		r.script(b.text)
	case "console":
		for _, step := range prompt.Split(b.text, -1)[1:] {
			command, shown, _ := strings.Cut(step, "\n")
			r.compare(command, shown)
		}
	}
}

// sample saves a file under the name in its first line, and tries it if it is whole.
func (r reader) sample(b block) {
	parsed, err := document.Parse([]byte(b.text))
	must(r.T, err)
	top, _ := parsed.Value.(*value.Object)
	name := fmt.Sprintf("line_%d.yaml", b.line)
	if named := namedFile.FindStringSubmatch(b.text); named != nil {
		name = named[1]
	}
	r.write(name, b.text)
	if top.Has("nodes") {
		r.succeed("mkdir -p flows && weir validate --with flows " + name)
	} else if top.Has("cases") {
		r.succeed("weir test " + name)
	}
}

func (r reader) script(text string) {
	for line := range strings.Lines(strings.ReplaceAll(text, "\\\n", "")) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			r.succeed(line)
		}
	}
}

// compare lets "…" stand for any text in a line, and disregards the width of spaces.
func (r reader) compare(command, shown string) {
	pattern := placeholder.ReplaceAllString(regexp.QuoteMeta(squeezed(r.filledIn(shown))), `(?P<$1>[\w-]+)`)
	want := regexp.MustCompile(`^` + strings.ReplaceAll(pattern, "…", ".*") + `$`)
	for deadline := time.Now().Add(30 * time.Second); ; time.Sleep(20 * time.Millisecond) {
		printed, _ := r.run(r.filledIn(command))
		if match := want.FindStringSubmatch(squeezed(printed)); match != nil {
			for i, name := range want.SubexpNames() {
				r.seen[name] = match[i]
			}
			return
		} else if !looks.MatchString(command) || time.Now().After(deadline) {
			r.Fatalf("$ %s\n%s\nThe page shows:\n%s", command, printed, shown)
		}
	}
}

func squeezed(text string) string { return spaces.ReplaceAllString(strings.TrimSpace(text), " ") }

func (r reader) filledIn(text string) string {
	return placeholder.ReplaceAllStringFunc(text, func(name string) string { return cmp.Or(r.seen[name], name) })
}
