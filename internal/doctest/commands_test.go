package doctest

import (
	"encoding/json"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/shlex"

	"github.com/weirflow/weir/internal/testkit"
)

// command is what --help says of one.
type command struct {
	flags       []string
	subcommands map[string]command
}

var (
	listedCommands = regexp.MustCompile(`(?s)\nAvailable Commands:\n(.*?)\n\n`)
	listedFlag     = regexp.MustCompile(`(?m)^ +(?:(-\w), )?(--[\w-]+)`)
	// callOfWeir takes a call's arguments, up to a pipe or the like.
	callOfWeir = regexp.MustCompile(`(?m)(?:^|\$\(|&& |\| )(?:\$ )?(?:\w+=\S* )*(?:weir|\./weir|go run \./cmd/weir) ((?:'[^'\n]*'|"[^"\n]*"|\\\n|[^|&<>)#\n])+)`)
	lowerCase  = regexp.MustCompile(`^[a-z][a-z-]*$`)
)

func readHelp(t *testing.T, path ...string) command {
	help, err := exec.Command(testkit.Program(t, "cmd/weir"), append(slices.Clip(path), "--help")...).Output()
	must(t, err)
	c := command{subcommands: map[string]command{}}
	for _, flag := range listedFlag.FindAllStringSubmatch(string(help), -1) {
		c.flags = append(c.flags, flag[1:]...)
	}
	if listed := listedCommands.FindStringSubmatch(string(help)); listed != nil {
		for line := range strings.Lines(listed[1]) {
			if name := strings.Fields(line)[0]; name == "help" || name == "completion" || name == "list" {
				c.subcommands[name] = command{flags: c.flags} // Cobra's own, and the parent by another name.
			} else {
				c.subcommands[name] = readHelp(t, append(slices.Clip(path), name)...)
			}
		}
	}
	return c
}

// unknownIn returns the first word that is no command or flag.
func (c command) unknownIn(words []string) string {
	for len(words) > 0 && len(c.subcommands) > 0 && lowerCase.MatchString(words[0]) {
		next, known := c.subcommands[words[0]]
		if !known {
			return words[0]
		}
		c, words = next, words[1:]
	}
	for _, word := range words {
		flag, _, _ := strings.Cut(strings.Trim(word, "[]"), "=")
		if flag == "--" {
			break
		} else if len(flag) > 1 && flag[0] == '-' && !slices.Contains(c.flags, flag) {
			return flag
		}
	}
	return ""
}

func TestCommands(t *testing.T) {
	t.Parallel()
	root := readHelp(t)
	t.Run("every call names a real command and real flags", func(t *testing.T) {
		for _, p := range manual(t) {
			texts := slices.Clone(p.spans)
			for _, b := range p.blocks {
				if b.language == "sh" || b.language == "console" {
					texts = append(texts, b.text)
				}
			}
			for _, call := range callOfWeir.FindAllStringSubmatch(strings.Join(texts, "\n"), -1) {
				if words, err := shlex.Split(call[1]); err != nil {
					t.Errorf("%s: weir %s: %v", p.name, call[1], err)
				} else if word := root.unknownIn(words); word != "" {
					t.Errorf("%s: weir %s: there is no %s", p.name, call[1], word)
				}
			}
		}
	})
	t.Run("the command line's page has every command", func(t *testing.T) {
		rows := strings.Split(docsPage(t, "command-line.md").text, "\n")
		for name, c := range root.subcommands {
			own := strings.Join(slices.DeleteFunc(slices.Clone(rows), func(row string) bool { return !strings.HasPrefix(row, "| `weir "+name) }), "\n")
			if own == "" {
				t.Errorf("no row begins with `weir %s`", name)
			}
			for subcommand := range c.subcommands {
				if subcommand != "list" && !regexp.MustCompile("(`|"+name+" )"+subcommand+"[ `]").MatchString(own) {
					t.Errorf("no row has `weir %s %s`", name, subcommand)
				}
			}
		}
	})
	t.Run("the server's page has every flag", func(t *testing.T) {
		spans := docsPage(t, "server.md").spans
		for _, flag := range slices.Concat(root.subcommands["serve"].flags, root.subcommands["worker"].flags) {
			hasOwnPage := strings.HasPrefix(flag, "--oidc-") || strings.HasPrefix(flag, "--smtp-")
			if len(flag) > 2 && flag != "--help" && !hasOwnPage && !slices.Contains(spans, flag) {
				t.Errorf("it lacks %s", flag)
			}
		}
	})
}

func TestTheAccessPageHasEveryPermission(t *testing.T) {
	t.Parallel()
	s := openShell(t)
	s.succeed("weir serve")
	var permissions struct{ Items []struct{ ID string } }
	must(t, json.Unmarshal([]byte(s.succeed("api /permissions")), &permissions))
	if len(permissions.Items) == 0 {
		t.Fatal("the server lists no permission")
	}
	spans := docsPage(t, "access.md").spans
	for _, permission := range permissions.Items {
		if !slices.Contains(spans, permission.ID) {
			t.Errorf("it lacks `%s`", permission.ID)
		}
	}
}
