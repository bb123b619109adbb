package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/weirflow/weir/internal/engine"
	"github.com/weirflow/weir/internal/local"
	"github.com/weirflow/weir/internal/server"
	"github.com/weirflow/weir/internal/service"
	"github.com/weirflow/weir/internal/worker"
)

// process is what `weir serve` and `weir worker` share.
type process struct {
	server.Config
	options    local.Options
	listen     string
	allowHosts []string
	logging    logging
}

func (p *process) command(name, summary string, run func(*cobra.Command) error) *cobra.Command {
	cmd := &cobra.Command{
		Use:   name,
		Short: summary,
		Long: summary + ".\n\n" +
			"Each flag is also a variable: --public-url is WEIR_PUBLIC_URL.\n" +
			"WEIR_ADMIN_TOKEN sets a bearer token with every permission.\n" +
			"WEIR_SMTP_PASSWORD is the password of --smtp-username.\n" +
			"WEIR_KEY is the key for secrets, in place of the file secret.key in the data folder.",
		Args: takes(cobra.NoArgs),
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := readVariables(cmd.Flags()); err != nil {
				return err
			} else if err := checkSettings(cmd); err != nil {
				return err
			}
			p.AdminToken, p.Key = os.Getenv("WEIR_ADMIN_TOKEN"), os.Getenv("WEIR_KEY")
			p.options.SMTP.Password = cmp.Or(os.Getenv("WEIR_SMTP_PASSWORD"), p.options.SMTP.Password)
			p.options.AllowHosts = slices.Concat(p.options.AllowHosts, p.allowHosts)
			log, err := p.logging.logger(cmd, p.options.Log)
			if err != nil {
				return err
			}
			p.options.Log, p.Getenv = log, os.Getenv
			return run(cmd)
		},
	}
	p.logging.register(cmd)
	flags, options := cmd.Flags(), &p.options
	flags.StringVar(&p.Data, "data", server.DefaultData, "keep the SQLite database, the key and workspaces in `DIR`")
	flags.StringVar(&p.DB, "db", "", "use the Postgres database at `URL`")
	flags.StringSliceVar(&p.allowHosts, "allow-host", nil, "let nodes call an internal `HOST` or range")
	flags.BoolVar(&options.AllowCommands, "allow-commands", options.AllowCommands, "let nodes start programs: commands, git, coding agents and MCP servers")
	flags.DurationVar(&p.Linger, "agent-linger", service.DefaultLinger, "how long a coding agent keeps running while it waits for permission")
	flags.StringVar(&p.Adopt, "adopt", "", "take the runs of the work folder `HOME`, whose machine is gone for good")
	flags.StringVar(&p.FailureWorkflow, "failure-workflow", "", "start the workflow `ID` when a run fails, unless its own names another")
	mail := &options.SMTP
	flags.StringVar(&mail.Host, "smtp-host", mail.Host, "send mail through the SMTP server at `HOST`")
	flags.IntVar(&mail.Port, "smtp-port", mail.Port, "that server's `PORT` (default: as its security has it)")
	flags.StringVar(&mail.Security, "smtp-security", mail.Security, "its `SECURITY`: starttls, tls or none (default: by its port and host)")
	flags.StringVar(&mail.Username, "smtp-username", mail.Username, "sign in to it as `NAME`")
	flags.StringVar(&mail.From, "smtp-from", mail.From, "send mail from `ADDRESS`")
	flags.Int64Var(&options.MaxFile, "max-file-bytes", cmp.Or(options.MaxFile, engine.DefaultMaxFileBytes), "refuse a file of more than `N` bytes")
	flags.IntVar(&p.MaxRuns, "max-runs", worker.DefaultMaxRuns, "drive at most `N` runs at once")
	flags.IntVar(&p.MaxQueued, "max-queued", worker.DefaultMaxQueued, "refuse a launch while `N` runs of its workflow are queued")
	flags.IntVar(&p.KeepRuns, "keep-runs", 0, "keep the last `N` ended runs of a workflow that sets no keep_runs (default: all)")
	flags.IntVar(&p.KeepDays, "keep-days", 0, "keep ended runs for `N` days where a workflow sets no keep_days (default: for ever)")
	flags.DurationVar(&p.GateExpiry, "gate-expiry", service.DefaultGateExpiry, "how long a confirmation gate waits")
	flags.DurationVar(&p.Lease, "lease", worker.DefaultLease, "how long a run stays with a process that has gone silent")
	flags.DurationVar(&p.Grace, "grace", server.DefaultGrace, "how long steps in flight may take to finish at a shutdown")
	return cmd
}

// readVariables fills the flags that were not given from the environment.
func readVariables(flags *pflag.FlagSet) (err error) {
	flags.VisitAll(func(flag *pflag.Flag) {
		name := "WEIR_" + variableOf(flag)
		if text := os.Getenv(name); text != "" && !flag.Changed {
			if invalid := flag.Value.Set(text); invalid != nil {
				err = errors.Join(err, fmt.Errorf("%s: %w", name, invalid))
			}
		}
	})
	return err
}

// with opens the server for as long as it is used.
func (p *process) with(ctx context.Context, use func(*server.Server) error) error {
	if err := p.checkClients(); err != nil {
		return err
	}
	runner, err := local.New(p.options)
	if err != nil {
		return err
	}
	defer runner.Close()
	s, err := server.Open(ctx, runner, p.Config)
	if err != nil {
		return failed(err)
	}
	defer s.Close()
	err = use(s)
	if _, isCode := errors.AsType[exit](err); isCode || err == nil {
		return err
	}
	return failed(err)
}

// listen also returns a URL that reaches the listener.
func listen(address string) (net.Listener, string, error) {
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return nil, "", failed(fmt.Errorf("--listen: %w", err))
	}
	if bound := listener.Addr().(*net.TCPAddr); bound.IP.IsUnspecified() {
		return listener, fmt.Sprintf("http://localhost:%d", bound.Port), nil
	}
	return listener, "http://" + listener.Addr().String(), nil
}
