package workshop

import (
	"context"
	"errors"
	"fmt"
	"net/mail"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/google/shlex"

	"github.com/weirflow/weir/internal/clients/git"
	"github.com/weirflow/weir/node"
)

// Repository is one that runs may work on. Its JSON form is a stored format.
type Repository struct {
	Source string `json:"source"`
	// Secret, unless empty, names the one with a token for HTTP, or with USER:PASSWORD.
	Secret string `json:"secret,omitzero"`
	// Author, unless empty, is "NAME <ADDRESS>".
	Author string `json:"author,omitzero"`
}

// Agent is a program that speaks the Agent Client Protocol. Its JSON form is a stored format.
type Agent struct {
	Command string   `json:"command"`
	Args    []string `json:"args,omitzero"`
	// Env may name secrets and vars.
	Env map[string]string `json:"env,omitzero"`
}

// Registry has what an admin has registered.
type Registry interface {
	Repository(ctx context.Context, name string) (Repository, error)
	Agent(ctx context.Context, name string) (Agent, error)
}

var (
	secretName   = regexp.MustCompile(`^[\w.-]*$`)
	variableName = regexp.MustCompile(`^[A-Za-z_]\w*$`)
)

// Check says why it cannot be used.
func (r Repository) Check() error {
	if author, err := mail.ParseAddress(r.Author); r.Author != "" && (err != nil || author.Name == "") {
		return errors.New("its author is not of the form NAME <ADDRESS>")
	} else if !secretName.MatchString(r.Secret) {
		return errors.New("its secret is not a secret's name")
	}
	return git.CheckSource(r.Source)
}

// Identity gives the variables that name the author of its commits.
func (r Repository) Identity() []string {
	author, err := mail.ParseAddress(r.Author)
	if err != nil {
		author = &mail.Address{Name: "Weir", Address: "weir@localhost"}
	}
	return []string{"GIT_AUTHOR_NAME=" + author.Name, "GIT_AUTHOR_EMAIL=" + author.Address, "GIT_COMMITTER_NAME=" + author.Name, "GIT_COMMITTER_EMAIL=" + author.Address}
}

// Check says why it cannot be used.
func (a Agent) Check() error {
	for name := range a.Env {
		if err := CheckVariable(name); err != nil {
			return err
		}
	}
	switch line := a.Command + strings.Join(a.Args, " "); {
	case a.Command == "":
		return errors.New("it has no command")
	case filepath.Base(a.Command) != a.Command && !filepath.IsAbs(a.Command): // It would be looked for in the workspace.
		return errors.New("its command is neither a name on the PATH nor an absolute path")
	case strings.Contains(line, "${{"):
		return errors.New("a command and its arguments take no secret or var; pass it in the environment")
	}
	return nil
}

// CheckVariable refuses what is not the name of one.
func CheckVariable(name string) error {
	if !variableName.MatchString(name) {
		return fmt.Errorf("%.80q is not the name of an environment variable", name)
	}
	return nil
}

// Environment is the registry of WEIR_REPOSITORY_NAME and WEIR_AGENT_NAME.
type Environment struct{}

func variable(kind, name string) (text, variable string, err error) {
	variable = "WEIR_" + strings.ToUpper(kind+"_"+strings.ReplaceAll(name, "-", "_"))
	if text = os.Getenv(variable); text == "" {
		err = &node.Error{Code: kind + "_missing", Message: fmt.Sprintf("There is no %s %q. An admin registers one in the console, or in the variable %s.", kind, name, variable)}
	}
	return text, variable, err
}

func unusable(kind, variable string, err error) error {
	if err == nil {
		return nil
	}
	return &node.Error{Code: kind + "_invalid", Message: fmt.Sprintf("The %s in %s cannot be used: %v.", kind, variable, err)}
}

// Repository reads a path or an address.
func (Environment) Repository(_ context.Context, name string) (r Repository, err error) {
	source, variable, err := variable("repository", name)
	if err != nil {
		return r, err
	} else if r.Source = source; !strings.Contains(source, ":") {
		r.Source, err = filepath.Abs(source)
	}
	return r, unusable("repository", variable, errors.Join(err, r.Check()))
}

// Agent reads a line as a shell would split it, with any NAME=VALUE before the command.
func (Environment) Agent(_ context.Context, name string) (a Agent, err error) {
	line, variable, err := variable("agent", name)
	if err != nil {
		return a, err
	}
	words, err := shlex.Split(line)
	if err != nil {
		return a, unusable("agent", variable, err)
	}
	for a.Env = map[string]string{}; len(words) > 0 && a.Command == ""; words = words[1:] {
		if name, text, assigns := strings.Cut(words[0], "="); assigns && CheckVariable(name) == nil {
			a.Env[name] = text
		} else {
			a.Command, a.Args = words[0], words[1:]
		}
	}
	return a, unusable("agent", variable, a.Check())
}
