// Package nodes lists the built-in nodes. Each family is a package below it,
// with one file for each node.
package nodes

import (
	"slices"
	"sync"

	"github.com/weirflow/weir/internal/nodes/agent"
	"github.com/weirflow/weir/internal/nodes/calc"
	"github.com/weirflow/weir/internal/nodes/coding"
	"github.com/weirflow/weir/internal/nodes/conversation"
	"github.com/weirflow/weir/internal/nodes/data"
	"github.com/weirflow/weir/internal/nodes/documents"
	"github.com/weirflow/weir/internal/nodes/entries"
	"github.com/weirflow/weir/internal/nodes/files"
	"github.com/weirflow/weir/internal/nodes/flow"
	"github.com/weirflow/weir/internal/nodes/gateway"
	"github.com/weirflow/weir/internal/nodes/helper"
	"github.com/weirflow/weir/internal/nodes/inout"
	"github.com/weirflow/weir/internal/nodes/list"
	"github.com/weirflow/weir/internal/nodes/mail"
	"github.com/weirflow/weir/internal/nodes/mcp"
	"github.com/weirflow/weir/internal/nodes/memory"
	"github.com/weirflow/weir/internal/nodes/model"
	"github.com/weirflow/weir/internal/nodes/openapi"
	"github.com/weirflow/weir/internal/nodes/question"
	"github.com/weirflow/weir/internal/nodes/script"
	"github.com/weirflow/weir/internal/nodes/sql"
	"github.com/weirflow/weir/internal/nodes/subflow"
	"github.com/weirflow/weir/internal/nodes/text"
	"github.com/weirflow/weir/internal/nodes/timing"
	"github.com/weirflow/weir/internal/nodes/web"
	"github.com/weirflow/weir/node"
)

// All returns every built-in processor.
func All() []*node.Processor { return slices.Clone(all()) }

// all declares them once, since they hold no state.
var all = sync.OnceValue(func() []*node.Processor {
	return slices.Concat(
		inout.Nodes(),
		gateway.Nodes(),
		flow.Nodes(),
		data.Nodes(),
		files.Nodes(),
		list.Nodes(),
		calc.Nodes(),
		text.Nodes(),
		web.Nodes(),
		sql.Nodes(),
		script.Nodes(),
		coding.Nodes(),
		mail.Nodes(),
		question.Nodes(),
		timing.Nodes(),
		subflow.Nodes(),
		model.Nodes(),
		memory.Nodes(),
		documents.Nodes(),
		entries.Nodes(),
		mcp.Nodes(),
		openapi.Connectors(),
		agent.Nodes(),
		conversation.Nodes(),
		helper.Nodes(),
	)
})
