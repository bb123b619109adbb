// Package cli is the weir command. Results go to standard output, and all else
// to standard error.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/weirflow/weir/internal/buildinfo"
	"github.com/weirflow/weir/internal/local"
)

// exit is an exit code. As an error, it has nothing more to say.
type exit int

const (
	exitFailed  exit = 1
	exitInvalid exit = 2
	exitWaiting exit = 3
)

func (e exit) Error() string { return fmt.Sprintf("exit status %d", int(e)) }

// failed marks an error that is no fault of the command line or the file.
func failed(err error) error { return failure{err} }

type failure struct{ error }

func (f failure) Unwrap() error { return f.error }

// Execute runs the command line, and returns its exit code.
func Execute(options local.Options, templates fs.FS, args []string) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // A second Ctrl-C kills at once.

	if options.Log == nil {
		options.Log = slog.New(slog.NewTextHandler(os.Stderr, nil))
	}
	root := &cobra.Command{
		Use:           "weir",
		Short:         "Weir runs workflows: automations and AI agents.",
		Long:          "Weir runs workflows: automations and AI agents.\n\nExit codes: 0 done, 1 failed, 2 invalid file or usage, 3 left waiting.",
		Version:       buildinfo.Version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w (see `%s --help`)", err, cmd.CommandPath())
	})
	root.AddCommand(initCommand(templates), runCommand(options), validateCommand(options), convertCommand(options), nodesCommand(options), evalCommand())
	root.AddCommand(serveCommand(options), importCommand(), exportCommand(), runsCommand(), inboxCommand(), secretsCommand(), credentialsCommand(), varsCommand(), mcpCommand())
	root.AddCommand(healthCommand())
	root.AddCommand(publishersCommand())
	root.AddCommand(workerCommand(options))
	root.AddCommand(backupCommand(), restoreCommand(), rotateKeyCommand(), resetPasswordCommand())
	root.AddCommand(testCommand(options))
	root.AddCommand(doctorCommand(options), migrateCommand(options))
	root.SetArgs(args)

	err := root.ExecuteContext(ctx)
	if code, isCode := errors.AsType[exit](err); isCode || err == nil {
		return int(code)
	}
	fmt.Fprintln(os.Stderr, "weir:", printable(err.Error()))
	if _, ok := errors.AsType[failure](err); ok {
		return int(exitFailed)
	}
	return int(exitInvalid)
}

// takes checks the number of arguments, and shows the usage line if it is wrong.
func takes(check cobra.PositionalArgs) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if check(cmd, args) != nil {
			return fmt.Errorf("usage: %s", cmd.UseLine())
		}
		return nil
	}
}
