package cli

import (
	"cmp"
	"fmt"
	"log/slog"

	"github.com/spf13/cobra"
)

// logging is the flags that shape a process's log.
type logging struct{ level, format string }

func (l *logging) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&l.level, "log-level", "", "log from this `LEVEL` up: debug, info, warn or error (default info)")
	cmd.Flags().StringVar(&l.format, "log-format", "", "log in this `FORMAT`: text or json (default text)")
}

// logger keeps a program's own, unless a flag is given.
func (l *logging) logger(cmd *cobra.Command, own *slog.Logger) (*slog.Logger, error) {
	var level slog.Level
	if *l == (logging{}) {
		return own, nil
	} else if level.UnmarshalText([]byte(cmp.Or(l.level, "info"))) != nil {
		return nil, fmt.Errorf("--log-level is %q, and must be debug, info, warn or error", l.level)
	}
	switch out, options := cmd.ErrOrStderr(), (&slog.HandlerOptions{Level: level}); l.format {
	case "", "text":
		return slog.New(slog.NewTextHandler(out, options)), nil
	case "json":
		// What the command says, such as the set-up link, is JSON too, at any level.
		cmd.SetErr(slog.NewLogLogger(slog.NewJSONHandler(out, nil), slog.LevelInfo).Writer())
		return slog.New(slog.NewJSONHandler(out, options)), nil
	}
	return nil, fmt.Errorf("--log-format is %q, and must be text or json", l.format)
}
