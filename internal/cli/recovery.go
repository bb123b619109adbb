package cli

import (
	"errors"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/weirflow/weir/internal/service"
	"github.com/weirflow/weir/internal/store"
)

func rotateKeyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "rotate-key", Short: "Replace the secrets key, while the server runs",
		Long: "The new key is WEIR_NEW_KEY. Where the key is in the file secret.key, a random one is the default.",
	}
	return onDatabase(cmd, 0, func(database store.Config, _ []string) error {
		oldFile, err := service.RotateKey(cmd.Context(), database, os.Getenv("WEIR_NEW_KEY"))
		if err != nil {
			return err
		}
		out := cmd.ErrOrStderr()
		if database.Key != "" {
			say(out, "The key has changed. Set WEIR_KEY to the new one for every server and worker, before any of them starts again.")
		} else {
			say(out, "The new key is in %s. Keep a copy, and give it to any other server or worker before that starts again.", filepath.Join(database.Dir, "secret.key"))
		}
		say(out, "Earlier backups still need the old key.")
		if oldFile != "" {
			say(out, "That is now in %s: move it off this machine.", oldFile)
		}
		return nil
	})
}

func resetPasswordCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "reset-password USER", Short: "Set a lost password from the server's machine, while it runs",
		Long: "USER is a name or an email address. The password is asked for, or read from standard input.",
	}
	return onDatabase(cmd, 1, func(database store.Config, args []string) error {
		out := cmd.ErrOrStderr()
		password, err := valueOf(out, []string{"New password"}, true)
		if errors.Is(err, errNoValue) {
			return errors.New("there is no password on standard input")
		} else if err != nil {
			return err
		}
		if term.IsTerminal(int(os.Stdin.Fd())) {
			if again, err := typed(out, "Once more> ", true); err != nil {
				return err
			} else if again != password {
				return errors.New("the two passwords differ, so nothing was changed")
			}
		}
		enabled, err := service.ResetPassword(cmd.Context(), database, args[0], password)
		if err != nil {
			return err
		} else if enabled {
			say(out, "No admin could sign in, so %s is enabled again.", args[0])
		}
		say(out, "%s has the new password, and is signed out everywhere. Their API tokens still work.", args[0])
		return nil
	})
}
