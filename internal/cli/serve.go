package cli

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	v1 "github.com/weirflow/weir/internal/api/v1"
	"github.com/weirflow/weir/internal/engine"
	"github.com/weirflow/weir/internal/local"
	"github.com/weirflow/weir/internal/server"
	"github.com/weirflow/weir/internal/service"
	"github.com/weirflow/weir/internal/worker"
)

type serveFlags struct {
	server.Config
	listen           string
	load, allowHosts []string
}

func serveCommand(options local.Options) *cobra.Command {
	var f serveFlags
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Run the server: stored workflows, the API and the editor",
		Long: "Run the server: stored workflows, the API and the editor.\n\n" +
			"Each flag is also a variable: --public-url is WEIR_PUBLIC_URL.\n" +
			"WEIR_ADMIN_TOKEN sets a bearer token with every permission.\n" +
			"WEIR_SMTP_PASSWORD is the password of --smtp-username.\n" +
			"WEIR_KEY is the key for secrets, in place of the file secret.key in the data folder.",
		Args: takes(cobra.NoArgs),
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := readVariables(cmd.Flags()); err != nil {
				return err
			}
			f.AdminToken, f.Key = os.Getenv("WEIR_ADMIN_TOKEN"), os.Getenv("WEIR_KEY")
			options.SMTP.Password = cmp.Or(os.Getenv("WEIR_SMTP_PASSWORD"), options.SMTP.Password)
			options.AllowHosts = slices.Concat(options.AllowHosts, f.allowHosts)
			return f.serve(cmd, options)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&f.listen, "listen", server.DefaultListen, "listen at this `ADDRESS`")
	flags.StringVar(&f.Data, "data", server.DefaultData, "keep the SQLite database and the key in `DIR`")
	flags.StringVar(&f.DB, "db", "", "use the Postgres database at `URL`")
	flags.StringSliceVar(&f.load, "load", nil, "publish the workflow files in `DIR` at the start")
	flags.StringVar(&f.PublicURL, "public-url", "", "the `URL` at which others reach the server (default: the address)")
	flags.StringSliceVar(&f.allowHosts, "allow-host", nil, "let nodes call an internal `HOST` or range")
	flags.BoolVar(&options.AllowCommands, "allow-commands", options.AllowCommands, "let nodes start programs, such as MCP servers")
	flags.StringVar(&f.FailureWorkflow, "failure-workflow", "", "start the workflow `ID` when a run fails, unless its own names another")
	mail := &options.SMTP
	flags.StringVar(&mail.Host, "smtp-host", mail.Host, "send mail through the SMTP server at `HOST`")
	flags.IntVar(&mail.Port, "smtp-port", mail.Port, "that server's `PORT` (default: as its security has it)")
	flags.StringVar(&mail.Security, "smtp-security", mail.Security, "its `SECURITY`: starttls, tls or none (default: by its port and host)")
	flags.StringVar(&mail.Username, "smtp-username", mail.Username, "sign in to it as `NAME`")
	flags.StringVar(&mail.From, "smtp-from", mail.From, "send mail from `ADDRESS`")
	flags.Int64Var(&options.MaxFile, "max-file-bytes", cmp.Or(options.MaxFile, engine.DefaultMaxFileBytes), "refuse a file of more than `N` bytes")
	flags.IntVar(&f.MaxRuns, "max-runs", worker.DefaultMaxRuns, "drive at most `N` runs at once")
	flags.DurationVar(&f.Wait, "max-wait", service.DefaultWait, "the longest that a launch waits for its run")
	flags.DurationVar(&f.GateExpiry, "gate-expiry", service.DefaultGateExpiry, "how long a confirmation gate waits")
	flags.DurationVar(&f.Lease, "lease", worker.DefaultLease, "how long a run stays with a process that has gone silent")
	flags.DurationVar(&f.Grace, "grace", server.DefaultGrace, "how long steps in flight may take to finish at a shutdown")
	return cmd
}

// readVariables fills the flags that were not given from the environment.
func readVariables(flags *pflag.FlagSet) (err error) {
	flags.VisitAll(func(flag *pflag.Flag) {
		name := "WEIR_" + strings.ToUpper(strings.ReplaceAll(flag.Name, "-", "_"))
		if text := os.Getenv(name); text != "" && !flag.Changed {
			if invalid := flag.Value.Set(text); invalid != nil {
				err = errors.Join(err, fmt.Errorf("%s: %w", name, invalid))
			}
		}
	})
	return err
}

func (f *serveFlags) serve(cmd *cobra.Command, options local.Options) error {
	files, err := readFiles(f.load)
	if err != nil {
		return fmt.Errorf("--load: %w", err)
	}
	runner, err := local.New(options)
	if err != nil {
		return err
	}
	defer runner.Close()
	listener, err := net.Listen("tcp", f.listen)
	if err != nil {
		return failed(err)
	}
	defer listener.Close()
	address := "http://" + reachable(listener.Addr().(*net.TCPAddr))
	f.PublicURL = cmp.Or(f.PublicURL, address)

	ctx, out := cmd.Context(), cmd.ErrOrStderr()
	s, err := server.Open(ctx, runner, f.Config)
	if err != nil {
		return failed(err)
	}
	defer s.Close()
	loaded, err := s.Load(ctx, options.Workflows, files...)
	if err != nil {
		return failed(err)
	}
	refused := false
	for _, result := range loaded {
		refused = !reportImport(out, out, v1.ImportedOf(result)) || refused
	}
	if refused {
		return exitInvalid
	} else if err := s.Start(ctx); err != nil {
		return failed(err)
	}
	link, err := s.SetupLink(ctx)
	if err != nil {
		return failed(err)
	} else if link != "" {
		say(out, "Create the first admin at %s", link)
	}
	say(out, "Weir is listening at %s", address)
	if err := s.Serve(ctx, listener); err != nil {
		return failed(err)
	}
	return nil
}

func reachable(address *net.TCPAddr) string {
	if address.IP.IsUnspecified() {
		return fmt.Sprintf("localhost:%d", address.Port)
	}
	return address.String()
}
