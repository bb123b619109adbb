package cli

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/weirflow/weir/internal/clients/outbound"
	"github.com/weirflow/weir/internal/clients/smtp"
	"github.com/weirflow/weir/internal/server"
	"github.com/weirflow/weir/internal/store"
	"github.com/weirflow/weir/internal/suggest"
)

var (
	// otherVariables stand for no flag.
	otherVariables = []string{
		"ADMIN_TOKEN", "KEY", "NEW_KEY", "SMTP_PASSWORD", "OIDC_CLIENT_SECRET", "URL", "TOKEN",
		"MODEL", "EMBEDDING_MODEL", "MODERATION_MODEL", "RERANK_MODEL",
	}
	// variableFamilies end in names that users choose.
	variableFamilies = []string{"SECRET_", "VAR_", "CREDENTIAL_", "REPOSITORY_", "AGENT_", "TEST_"}
	// zeroIsDefault are the flags whose zero stands for their default.
	zeroIsDefault = []string{"data", "listen", "max-file-bytes", "max-runs", "max-queued", "gate-expiry", "lease", "grace", "max-wait", "agent-linger"}
)

// checkSettings warns of what would be defaulted in silence, and of variables that nothing reads.
func checkSettings(cmd *cobra.Command) error {
	warnOfUnknownVariables(cmd)
	for _, name := range zeroIsDefault {
		flag := cmd.Flags().Lookup(name)
		if flag == nil || flag.DefValue == "" {
			continue
		}
		switch text := flag.Value.String(); {
		case text == "" && name == "listen": // It would listen to everybody.
			return fmt.Errorf("--listen is empty; leave it out for the default, %s", flag.DefValue)
		case name == "max-file-bytes" && text[0] == '-':
			return errors.New("--max-file-bytes is negative")
		case text == "" || text == "0" || text == "0s":
			say(cmd.ErrOrStderr(), "Warning: --%s (WEIR_%s) is %q, which stands for its default, %s.", name, variableOf(flag), text, flag.DefValue)
		}
	}
	return nil
}

// checkClients names the flags, which the clients' own refusals cannot.
func (p *process) checkClients() error {
	client, err := outbound.New(outbound.Config{AllowHosts: p.allowHosts})
	if err != nil {
		return fmt.Errorf("--allow-host: %w", err)
	}
	client.Close()
	if mail := p.options.SMTP; mail != (smtp.Settings{}) && mail.Check() != nil {
		return fmt.Errorf("%w (see --smtp-host, --smtp-port, --smtp-security, --smtp-from, --smtp-username and WEIR_SMTP_PASSWORD)", mail.Check())
	}
	return nil
}

// warnOfFailureWorkflow only warns, since the workflow may be imported once the server is up.
func (p *process) warnOfFailureWorkflow(cmd *cobra.Command, s *server.Server) {
	if _, err := s.Store.Workflow(cmd.Context(), p.FailureWorkflow); p.FailureWorkflow != "" && errors.Is(err, store.ErrNotFound) {
		say(cmd.ErrOrStderr(), "Warning: --failure-workflow names %q, and there is no such workflow yet.", p.FailureWorkflow)
	}
}

func variableOf(flag *pflag.Flag) string {
	return strings.ToUpper(strings.ReplaceAll(flag.Name, "-", "_"))
}

// warnOfUnknownVariables only warns, since Kubernetes and others set variables of their own for a service called weir.
func warnOfUnknownVariables(cmd *cobra.Command) {
	known := slices.Clone(otherVariables)
	for _, sibling := range cmd.Root().Commands() { // Servers and workers often share one file of variables.
		if sibling.Name() == "serve" || sibling.Name() == "worker" {
			sibling.Flags().VisitAll(func(flag *pflag.Flag) { known = append(known, variableOf(flag)) })
		}
	}
	for _, entry := range os.Environ() {
		variable, _, _ := strings.Cut(entry, "=")
		name, isOurs := strings.CutPrefix(variable, "WEIR_")
		if !isOurs || slices.Contains(known, name) || slices.ContainsFunc(variableFamilies, func(family string) bool { return strings.HasPrefix(name, family) }) {
			continue
		}
		hint := ""
		if nearest, ok := suggest.Nearest(name, known); ok {
			hint = " Did you mean WEIR_" + nearest + "?"
		}
		say(cmd.ErrOrStderr(), "Warning: %s is not a setting, and has no effect.%s", variable, hint)
	}
}
