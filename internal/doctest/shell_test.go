package doctest

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/weirflow/weir/internal/testkit"
)

const usualAddress = "127.0.0.1:8080"

// shell is a reader's terminal: one bash, in a folder of its own, with the real binary on
// its path. The test's server has a free port, and reads as the usual address.
type shell struct {
	*testing.T
	dir, address string
	keys         io.Writer
	screen       *bufio.Reader
}

// `weir serve` goes on in the background, in place of the one before, which is killed.
const (
	shellStart = `exec 2>&1
stop() { [ -z "$server" ] || { kill -9 $server; wait $server; } 2>/dev/null; }
trap stop EXIT
api() { curl -sS --fail-with-body -H "Authorization: Bearer $WEIR_TOKEN" -H 'Content-Type: application/json' "$WEIR_URL/api/v1$1" "${@:2}"; }
`
	serveInBackground = `stop; : >.log
%s >>.log 2>&1 &
server=$!
until grep -q 'is listening at' .log || ! kill -0 $server; do sleep 0.02; done
cat .log; grep -q 'is listening at' .log`
)

var (
	startsServer = regexp.MustCompile(`^(\w+=\S* )*weir serve\b`)
	listensAt    = regexp.MustCompile(`is listening at http://(\S+)`)
)

func openShell(t *testing.T) *shell {
	for _, program := range []string{"bash", "curl", "git", "jq"} {
		if _, err := exec.LookPath(program); err != nil {
			testkit.Unavailable(t, program)
		}
	}
	noServer := httptest.NewServer(http.NotFoundHandler()) // So that no command ever falls back on the usual address.
	t.Cleanup(noServer.Close)
	s := &shell{T: t, dir: t.TempDir(), address: noServer.Listener.Addr().String()}
	must(t, os.CopyFS(filepath.Join(s.dir, "examples"), os.DirFS(filepath.Join(testkit.Root(), "examples"))))
	bash := exec.Command("bash")
	bash.Dir, bash.Env = s.dir, []string{
		"PATH=" + filepath.Dir(testkit.Program(t, "cmd/weir")) + string(os.PathListSeparator) + os.Getenv("PATH"), "HOME=" + s.dir,
		"WEIR_LISTEN=127.0.0.1:0", "WEIR_URL=" + noServer.URL, "WEIR_ADMIN_TOKEN=the-admin-token", "WEIR_TOKEN=the-admin-token",
	}
	keys, err := bash.StdinPipe()
	must(t, err)
	screen, err := bash.StdoutPipe()
	must(t, err)
	must(t, bash.Start())
	t.Cleanup(func() {
		_ = keys.Close()
		_ = bash.Wait()
	})
	s.keys, s.screen = keys, bufio.NewReader(screen)
	_, err = io.WriteString(keys, shellStart)
	must(t, err)
	return s
}

// run returns all that a command printed, and whether it succeeded.
func (s *shell) run(command string) (printed string, ok bool) {
	command = strings.ReplaceAll(command, usualAddress, s.address)
	if startsServer.MatchString(command) {
		line, _, _ := strings.Cut(command, " # ")
		printed, ok = s.enter(fmt.Sprintf(serveInBackground, line))
		if ok {
			s.address = listensAt.FindStringSubmatch(printed)[1]
			s.enter("export WEIR_URL=http://" + s.address)
		}
	} else {
		printed, ok = s.enter(command)
	}
	return strings.ReplaceAll(printed, s.address, usualAddress), ok
}

func (s *shell) enter(script string) (printed string, ok bool) {
	_, err := fmt.Fprintf(s.keys, "{ %s\n} </dev/null; printf '\\0%%d\\n' $?\n", script)
	must(s.T, err)
	if printed, err = s.screen.ReadString(0); err != nil {
		s.Fatalf("the shell ended at: %s\n%s", script, printed)
	}
	code, err := s.screen.ReadString('\n')
	must(s.T, err)
	return strings.TrimSuffix(printed, "\x00"), code == "0\n"
}

func (s *shell) succeed(command string) string {
	s.Helper()
	printed, ok := s.run(command)
	if !ok {
		s.Fatalf("$ %s\n%s", command, printed)
	}
	return printed
}

func (s *shell) write(name, text string) {
	path := filepath.Join(s.dir, name)
	must(s.T, os.MkdirAll(filepath.Dir(path), 0o750))
	must(s.T, os.WriteFile(path, []byte(text), 0o600))
}
