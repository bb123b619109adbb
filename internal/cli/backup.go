package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"golang.org/x/term"

	"github.com/weirflow/weir/internal/backup"
	"github.com/weirflow/weir/internal/server"
	"github.com/weirflow/weir/internal/store"
	"github.com/weirflow/weir/internal/wholefile"
)

// onDatabase completes a command that works on a server's database, and not through its API.
func onDatabase(cmd *cobra.Command, args int, run func(database store.Config, args []string) error) *cobra.Command {
	var database store.Config
	// Only these two are variables too: nothing in the environment may stand for --replace.
	place := pflag.NewFlagSet("", pflag.ContinueOnError)
	place.StringVar(&database.Dir, "data", server.DefaultData, "the `DIR` of the SQLite database and the key")
	place.StringVar(&database.Postgres, "db", "", "use the Postgres database at `URL`")
	cmd.Flags().AddFlagSet(place)
	cmd.Long = cmd.Short + ".\n\n" + cmd.Long + "\n\nWEIR_DATA, WEIR_DB and WEIR_KEY count as they do for `weir serve`."
	cmd.Args = takes(cobra.ExactArgs(args))
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		if err := readVariables(place); err != nil {
			return err
		} else if err := checkSettings(cmd); err != nil {
			return err
		}
		database.Key = os.Getenv("WEIR_KEY")
		if err := run(database, args); err != nil {
			return failed(err)
		}
		return nil
	}
	return cmd
}

func backupCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "backup FILE", Short: "Copy all that a server has stored into one file, while it runs",
		Long: "The FILE - is standard output. The backup cannot be restored without the secrets key.",
	}
	withKey := cmd.Flags().Bool("with-key", false, "put the secrets key in it, so that whoever has the file has every secret")
	return onDatabase(cmd, 1, func(database store.Config, args []string) error {
		var copied store.Copied
		if err := writeBackup(args[0], func(file io.Writer) (err error) {
			copied, err = store.Backup(cmd.Context(), database, file, *withKey)
			return err
		}); err != nil {
			return err
		}
		out := cmd.ErrOrStderr()
		say(out, "Backed up %d rows.", copied.Rows)
		if copied.LeftOut != nil {
			say(out, "These are not Weir's, and were left out: %s.", strings.Join(copied.LeftOut, ", "))
		}
		switch {
		case *withKey:
			say(out, "It holds the secrets key: whoever has it can read every secret.")
		case copied.KeyFault != nil:
			say(out, "It cannot be restored without the server's secrets key, which is not at hand here: %v.", copied.KeyFault)
		case database.Key != "":
			say(out, "It cannot be restored without the secrets key. Keep a copy of WEIR_KEY, apart from it.")
		default:
			say(out, "It cannot be restored without the secrets key. Keep a copy of %s, apart from it.", filepath.Join(database.Dir, "secret.key"))
		}
		return nil
	})
}

// writeBackup gives the file its name once it is whole, and replaces nothing but another backup.
func writeBackup(path string, write func(io.Writer) error) error {
	if path == "-" && term.IsTerminal(int(os.Stdout.Fd())) {
		return errors.New("standard output is a terminal; name a file, or use a pipe")
	} else if path == "-" {
		return write(os.Stdout)
	}
	if info, err := os.Stat(path); err == nil && (!info.Mode().IsRegular() || info.Size() > 0 && !isBackup(path)) {
		return fmt.Errorf("%s exists and is not a backup; name another file", path)
	}
	return wholefile.Fill(path, wholefile.Private, write)
}

func isBackup(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	start := make([]byte, len(backup.Magic))
	_, err = io.ReadFull(file, start)
	return err == nil && string(start) == backup.Magic
}

func restoreCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "restore FILE", Short: "Fill a database from a backup of either kind of database",
		Long: "The FILE - is standard input. Nothing changes unless all of the backup can be restored.",
	}
	var options store.RestoreOptions
	cmd.Flags().BoolVar(&options.Replace, "replace", false, "delete what the database holds, once its servers and workers have stopped")
	keyFile := cmd.Flags().String("key-file", "", "take the backup's secrets key from `FILE`, and keep it in the data folder")
	return onDatabase(cmd, 1, func(database store.Config, args []string) error {
		if *keyFile != "" {
			key, err := readText(*keyFile)
			if err != nil {
				return fmt.Errorf("--key-file: %w", err)
			}
			options.Key = strings.TrimSpace(key)
		}
		return withBackup(args[0], func(from *backup.Reader) error {
			copied, err := store.Restore(cmd.Context(), database, from, options)
			if err != nil {
				return err
			}
			out := cmd.ErrOrStderr()
			say(out, "Restored %d rows, as they were at %s.", copied.Rows, from.TakenAt.Format(time.RFC3339))
			if copied.OldKeyFile != "" {
				say(out, "The folder's former key is now in %s.", copied.OldKeyFile)
			}
			say(out, "Its runs will do again what they did after that time. To look first, use `weir serve --paused`.")
			return nil
		})
	})
}

// withBackup first copies a pipe to a file, since a backup is checked before it is used.
func withBackup(path string, use func(*backup.Reader) error) (err error) {
	file := os.Stdin
	if path == "-" {
		path = "standard input"
	} else if file, err = os.Open(path); err != nil {
		return err
	}
	defer file.Close()
	size, err := file.Seek(0, io.SeekEnd)
	if err != nil {
		pipe := file
		if file, err = os.CreateTemp("", "weir-restore-*"); err != nil {
			return err
		}
		defer os.Remove(file.Name())
		defer file.Close()
		if size, err = io.Copy(file, pipe); err != nil {
			return err
		}
	}
	from, err := backup.Open(file, size)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	defer from.Close()
	return use(from)
}
