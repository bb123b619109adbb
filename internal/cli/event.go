package cli

import (
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/weirflow/weir/internal/engine"
	"github.com/weirflow/weir/internal/graph/plan"
	"github.com/weirflow/weir/node"
)

// checkTrigger refuses a sample that several triggers would each take for their own kind of event.
func checkTrigger(p *plan.Plan, launch engine.Launch) error {
	var ids []string
	particular := false
	for _, n := range p.Nodes {
		if n.Has(node.IsTrigger) {
			ids, particular = append(ids, n.ID), particular || n.Kind.Processor.StartsByItself()
		}
	}
	switch listed := strings.Join(ids, ", "); {
	case launch.Trigger != "" && ids != nil && !slices.Contains(ids, launch.Trigger):
		return fmt.Errorf("the workflow has no trigger %q. Its triggers are: %s", launch.Trigger, listed)
	case launch.Trigger == "" && launch.Event != nil && len(ids) > 1 && particular:
		return fmt.Errorf("the workflow has several triggers, so choose one for --event with --trigger: %s", listed)
	}
	return nil
}

// showResponse tells what the sender of a request would have got.
func showResponse(w io.Writer, response *node.Response) {
	lines := []string{fmt.Sprintf("response: %d %s", response.Status, http.StatusText(response.Status))}
	for _, name := range slices.Sorted(maps.Keys(response.Header)) {
		lines = append(lines, name+": "+strings.Join(response.Header[name], ", "))
	}
	if response.File != nil {
		lines = append(lines, fmt.Sprintf("(a file of %d bytes)", response.File.Size))
	} else if response.Body != "" {
		lines = append(lines, response.Body)
	}
	say(w, "%s", strings.Join(lines, "\n  "))
}
