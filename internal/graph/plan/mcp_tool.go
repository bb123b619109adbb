package plan

import (
	"regexp"
	"strings"

	"github.com/weirflow/weir/value"
)

// OwnToolPrefix starts the name of each tool that a server offers beside its workflows.
const OwnToolPrefix = "weir_"

// mcpToolID is what every model provider accepts. A document may have no id yet.
var mcpToolID = regexp.MustCompile(`^[A-Za-z0-9_-]{0,64}$`)

func (b *builder) readMCPTool(setting any) {
	on, isFlag := setting.(bool)
	switch id := b.Graph.Workflow.ID; {
	case setting != nil && !isFlag:
		b.Refuse("SETTING_INVALID", "workflow", `The workflow's "mcp_tool" is %s.`, value.JSON(setting)).Hint = "Use true or false."
	case on && (!mcpToolID.MatchString(id) || strings.HasPrefix(id, OwnToolPrefix)):
		b.Refuse("SETTING_INVALID", "workflow", "The id %q cannot be the name of an MCP tool.", id).
			Hint = `Use up to 64 letters, digits, dashes and underscores, and do not start with "` + OwnToolPrefix + `".`
	default:
		b.Settings.MCPTool = on
	}
}
