package weir

import (
	"os"

	"github.com/weirflow/weir/internal/cli"
)

// Main runs the weir command with this configuration, and exits. Flags add to
// the configuration. With it, a main of a few lines is a Weir with your own nodes.
func Main(config Config) {
	os.Exit(cli.Execute(config.options(), os.Args[1:]))
}
