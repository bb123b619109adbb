// Package buildinfo tells which build this is.
package buildinfo

import "runtime/debug"

// Version is that of the program's main module.
func Version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
