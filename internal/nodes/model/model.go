// Package model holds the nodes that call a model once.
package model

import (
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

// Nodes returns the family's processors.
func Nodes() []*node.Processor {
	return []*node.Processor{chat(), simpleChat(), embeddings(), moderation(), rerank()}
}

// Uses declares that a node calls the model in its setting "model".
func Uses(purpose node.ModelPurpose) node.UsesModel {
	return func(settings *value.Object) []node.ModelUse {
		if !settings.Has("model") {
			return nil
		}
		return []node.ModelUse{{Name: settings.Text("model"), Purpose: purpose}}
	}
}

func describe(id, label, icon, summary string) node.Description {
	return node.Description{TypeID: "flowdrop_ai_provider_" + id, Label: label, Summary: summary, Category: "ai", Icon: icon}
}

// answeredBy is closed, as in FlowDrop. A site's own node type may expose it.
type answeredBy struct {
	Model    string `json:"model" node:"closed" doc:"The model that answered."`
	Provider string `json:"provider" node:"closed" doc:"Its provider."`
}

func by(receipt node.Receipt) answeredBy { return answeredBy{receipt.Model, receipt.Provider} }
