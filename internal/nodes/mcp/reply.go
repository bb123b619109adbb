package mcp

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/weirflow/weir/internal/clients/mcp"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

type reply struct {
	Text      string          `json:"text" doc:"The text that the tool gave."`
	Data      any             `json:"data" doc:"Its structured result, or null."`
	Content   []*value.Object `json:"content" node:"hidden" doc:"Each block that it gave, images included, as MCP has them."`
	Artifacts []node.Artifact `json:"artifacts" node:"hidden" doc:"The blocks that are not text, which a chat shows to its user and not to the model."`
}

func replyOf(tool string, result *mcp.Result) (*reply, error) {
	r := &reply{Data: result.Structured, Content: result.Content}
	var texts []string
	for _, block := range result.Content {
		switch kind, resource := block.Text("type"), block.Object("resource"); {
		case kind == "text":
			texts = append(texts, block.Text("text"))
		case resource.Has("text"):
			texts = append(texts, resource.Text("text"))
		case kind == "resource_link":
			texts = append(texts, strings.TrimSpace(block.Text("name")+" <"+block.Text("uri")+">"))
		default:
			texts = append(texts, fmt.Sprintf("[%s, which is not text]", cmp.Or(block.Text("mimeType"), resource.Text("mimeType"), kind)))
			r.Artifacts = append(r.Artifacts, node.Artifact{Type: "mcp_" + kind, Payload: block})
		}
	}
	if r.Text = strings.Join(texts, "\n"); result.IsError {
		return nil, &node.Error{
			Code: "mcp_tool_error", Message: fmt.Sprintf("The tool %q failed: %s", tool, cmp.Or(r.Text, value.Text(r.Data), "it did not say why.")),
			Details: value.ObjectOf("text", r.Text, "data", r.Data),
		}
	}
	return r, nil
}

// uncalled is a stand-in's reply.
func uncalled(ctx context.Context, tool string) *reply {
	node.TestNote(ctx, "The tool %q was not called.", tool)
	return &reply{}
}

// forModel says a thing once: servers repeat their structured result as text.
func (r *reply) forModel() reply {
	brief := reply{Text: r.Text, Data: r.Data, Artifacts: r.Artifacts}
	if repeated, err := value.ParseJSON([]byte(r.Text)); err == nil && r.Data != nil && value.Equal(repeated, r.Data) {
		brief.Text = ""
	}
	return brief
}
