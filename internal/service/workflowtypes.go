package service

import (
	"bytes"
	"context"
	"slices"

	"github.com/weirflow/weir/internal/graph/catalog"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

// workflowTypes is the binary's catalogue with the outside systems and the published
// workflows. There may be thousands of those, and one publishing changes only one.
type workflowTypes struct {
	// shipped lacks the stored node types and shapes.
	shipped *catalog.Catalog
	siteSources
	// offered has the ids of the workflows that are tools for MCP clients.
	offered []string
	// interfaces are as they are stored, by workflow.
	interfaces map[string][]byte
}

// readWorkflowTypes builds on the earlier ones, unless a workflow has gone or a source has changed.
func (s *Service) readWorkflowTypes(ctx context.Context, earlier workflowTypes) (now workflowTypes, err error) {
	if now.interfaces, err = s.store.DocumentTexts(ctx, kindInterface); err != nil {
		return now, err
	}
	var sourceChanged bool
	if now.siteSources, sourceChanged, err = s.readSources(ctx, earlier.siteSources); err != nil {
		return now, err
	}
	usable := earlier.shipped != nil && !sourceChanged
	for id := range earlier.interfaces {
		usable = usable && now.interfaces[id] != nil
	}
	if !usable {
		earlier = workflowTypes{}
		if earlier.shipped, err = s.catalogWith(nil, now.sources, nil); err != nil {
			return now, err
		}
	}
	changed := func(id string) bool { return !bytes.Equal(now.interfaces[id], earlier.interfaces[id]) }
	now.offered = slices.DeleteFunc(slices.Clone(earlier.offered), changed)
	var processors []*node.Processor
	for id, text := range now.interfaces {
		var described *value.Object
		if !changed(id) {
			continue
		} else if err := value.Unmarshal(text, &described); err != nil {
			return now, err
		}
		if processors = append(processors, workflowProcessor(described)); described.Get(offeredKey) == true {
			now.offered = append(now.offered, id)
		}
	}
	slices.Sort(now.offered)
	now.shipped, err = earlier.shipped.WithProcessors(processors...)
	return now, err
}
