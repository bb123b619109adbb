package engine

import (
	"fmt"

	"github.com/weirflow/weir/internal/graph/catalog"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

// The limits on the artifacts of one run (RT-TOOL-6).
const (
	largestArtifact   = 512 << 10
	mostArtifacts     = 50
	mostArtifactBytes = 2 << 20
)

// liftArtifacts moves a tool's artifacts out of its outputs, which the model reads (RT-TOOL-2).
func (c *call) liftArtifacts(finished *Record) {
	given, has := finished.Outputs.Lookup(catalog.OutputArtifacts)
	if !has {
		return
	}
	finished.Outputs = finished.Outputs.Clone()
	finished.Outputs.Delete(catalog.OutputArtifacts)
	rows, isList := given.([]any)
	if !isList && given != nil {
		rows = []any{given}
	}
	total := c.driver.ArtifactBytes
	for _, row := range rows {
		o, _ := row.(*value.Object)
		kind, _ := o.Get("type").(string)
		artifact := node.Artifact{Type: kind, Payload: o.Get("payload"), ToolCallID: c.job.Call.ID}
		size, reason := len(value.JSON(artifact.Payload)), ""
		switch shape := value.TypeOf(artifact.Payload); {
		case kind == "" || shape != "object" && shape != "array":
			reason = "it needs a type, and a payload that is an object or a list"
		case size > largestArtifact:
			reason = fmt.Sprintf("it is larger than %d KB", largestArtifact>>10)
		case c.driver.ArtifactCount+len(finished.Artifacts) >= mostArtifacts:
			reason = fmt.Sprintf("a run keeps only %d", mostArtifacts)
		case total+size > mostArtifactBytes:
			reason = fmt.Sprintf("a run keeps only %d MB of them", mostArtifactBytes>>20)
		default:
			finished.Artifacts, total = append(finished.Artifacts, artifact), total+size
			continue
		}
		c.Warn(fmt.Sprintf("An artifact %q of the call %q to the tool %q was dropped: %s.", kind, c.job.Call.ID, c.job.Call.Name, reason))
	}
	finished.Warnings = c.warnings
}
