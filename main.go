package weir

import (
	"embed"
	"os"

	"github.com/weirflow/weir/internal/cli"
)

//go:embed examples/*.yaml
var templates embed.FS

// Main runs the weir command with this configuration, and exits. Flags add to
// the configuration. With it, a main of a few lines is a Weir with your own nodes.
func Main(config Config) {
	os.Exit(cli.Execute(config.options(), templates, os.Args[1:]))
}
