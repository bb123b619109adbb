package node

// RunCommands is the permission for a node that starts a program.
const RunCommands = "run commands"

// The permissions for a node that runs an author's code, and an author's SQL.
const (
	RunScripts = "run scripts"
	RunSQL     = "run sql"
)

// NeedsPermission marks a node that has no sandbox, such as one that runs code.
// On a server, only somebody with the permission may add such a node, or change
// its settings or what feeds it.
type NeedsPermission struct {
	// Permission is a name such as "run commands", which roles can then be given.
	Permission string
	// Open lists the settings that anybody who edits the workflow may change.
	Open []string
}

func (n NeedsPermission) apply(p *Processor) { p.needs = n }

// Needs returns the permission that the processor's nodes need, if any.
func (p *Processor) Needs() NeedsPermission { return p.needs }
