package doctest

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/shlex"

	"github.com/weirflow/weir/internal/testkit"
)

type command struct {
	flags       []string
	subcommands map[string]*command
}

var (
	listedCommand = regexp.MustCompile(`(?m)^command weir (.*)`)
	// callOfWeir takes a call's arguments, up to a pipe or the like.
	callOfWeir = regexp.MustCompile(`(?m)(?:^|\$\(|&& |\| )(?:\$ )?(?:\w+=\S* )*(?:weir|\./weir|go run \./cmd/weir) ((?:'[^'\n]*'|"[^"\n]*"|\\\n|[^|&<>)#\n])+)`)
	lowerCase  = regexp.MustCompile(`^[a-z][a-z-]*$`)
)

// readCommands reads the listing that internal/promised compares with the real ones.
func readCommands(t *testing.T) *command {
	listing, err := os.ReadFile(filepath.Join(testkit.Root(), "internal", "promised", "promised.txt"))
	must(t, err)
	root := &command{subcommands: map[string]*command{"help": {}, "completion": {}}} // Cobra's own.
	for _, line := range listedCommand.FindAllStringSubmatch(string(listing), -1) {
		c := root
		for word := range strings.FieldsSeq(line[1]) {
			if strings.HasPrefix(word, "-") {
				c.flags = append(c.flags, word)
				break
			} else if c.subcommands[word] == nil {
				c.subcommands[word] = &command{subcommands: map[string]*command{}}
			}
			c = c.subcommands[word]
		}
	}
	return root
}

// unknownIn returns the first word that is no command or long flag.
func (c *command) unknownIn(words []string) string {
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
		} else if strings.HasPrefix(flag, "--") && flag != "--help" && !slices.Contains(c.flags, flag) {
			return flag
		}
	}
	return ""
}

func TestCommands(t *testing.T) {
	t.Parallel()
	root := readCommands(t)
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
			if !hasOwnPage && !slices.Contains(spans, flag) {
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
