package node

import "context"

// Console keeps lines with a job, for its author to read. Nodes use it through [Print].
type Console interface {
	Print(line string)
}

// Print adds a line to the job's log, which the editor and the run's page show.
func Print(ctx context.Context, line string) { JobFrom(ctx).Console.Print(line) }
