// Package buildinfo tells which build this is.
package buildinfo

import "runtime/debug"

// stamped is set by the linker, for a build that has no repository to ask.
var stamped string

// Version is that of the program's main module.
func Version() string {
	if stamped != "" {
		return stamped
	} else if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
