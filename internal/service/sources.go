package service

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/weirflow/weir/internal/graph/catalog"
	"github.com/weirflow/weir/internal/nodes/mcp"
	"github.com/weirflow/weir/internal/nodes/openapi"
	"github.com/weirflow/weir/internal/store"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

// sources are the outside systems that node types are made of, as they are stored.
// A site has all of them, and a run's pins those that it uses. Its JSON form is a stored format.
type sources struct {
	MCPServers []*value.Object `json:"mcp_servers,omitzero"`
	APIs       []*value.Object `json:"apis,omitzero"`
}

// siteSources are all that are stored, with their texts by kind and id.
type siteSources struct {
	sources
	texts map[store.Kind]map[string][]byte
}

// readSources parses only a kind that has changed, since an API may take megabytes and each publishing reads them.
func (s *Service) readSources(ctx context.Context, earlier siteSources) (now siteSources, changed bool, err error) {
	now = siteSources{earlier.sources, map[store.Kind]map[string][]byte{}}
	for kind, into := range map[store.Kind]*[]*value.Object{kindMCPServer: &now.MCPServers, kindAPI: &now.APIs} {
		texts, err := s.store.DocumentTexts(ctx, kind)
		if err != nil {
			return now, false, err
		} else if now.texts[kind] = texts; maps.EqualFunc(texts, earlier.texts[kind], bytes.Equal) {
			continue
		}
		*into, changed = make([]*value.Object, len(texts)), true
		for i, id := range slices.Sorted(maps.Keys(texts)) {
			if err := value.Unmarshal(texts[id], &(*into)[i]); err != nil {
				return now, false, err
			}
		}
	}
	return now, changed, nil
}

func (s sources) processors() ([]*node.Processor, error) {
	tools, toolErr := processorsOf("MCP server", s.MCPServers, (*mcp.Registered).Processors)
	operations, apiErr := processorsOf("API", s.APIs, (*openapi.API).Processors)
	return append(tools, operations...), errors.Join(toolErr, apiErr)
}

func processorsOf[Source any](noun string, stored []*value.Object, made func(*Source) []*node.Processor) (all []*node.Processor, err error) {
	for _, document := range stored {
		var source Source
		if err := value.Decode(document, &source); err != nil {
			return nil, fmt.Errorf("the %s %q: %w", noun, document.Text("id"), err)
		}
		all = append(all, made(&source)...)
	}
	return all, nil
}

func hasID(id string) func(*value.Object) bool {
	return func(document *value.Object) bool { return document.Text("id") == id }
}

// pin adds what a node type is made of, if it has a source.
func (s *sources) pin(from sources, t *catalog.Type) {
	if t == nil || t.Processor == nil {
		return
	}
	if id, ok := mcp.RegisteredID(t.Processor.ID()); ok && !slices.ContainsFunc(s.MCPServers, hasID(id)) {
		if i := slices.IndexFunc(from.MCPServers, hasID(id)); i >= 0 {
			s.MCPServers = append(slices.Clip(s.MCPServers), from.MCPServers[i])
		}
	} else if id, operation, ok := openapi.Source(t.Processor.ID()); ok {
		if i := slices.IndexFunc(from.APIs, hasID(id)); i >= 0 {
			s.pinOperation(from.APIs[i], operation)
		}
	}
}

// pinOperation leaves out the API's others, of which there may be a thousand.
func (s *sources) pinOperation(api *value.Object, id string) {
	isIt := func(operation any) bool { object, _ := operation.(*value.Object); return object.Text("id") == id }
	s.APIs = slices.Clone(s.APIs)
	var pinned []any
	if i := slices.IndexFunc(s.APIs, hasID(api.Text("id"))); i >= 0 {
		pinned = s.APIs[i].List("operations")
		s.APIs = slices.Delete(s.APIs, i, i+1)
	}
	if i := slices.IndexFunc(api.List("operations"), isIt); i >= 0 && !slices.ContainsFunc(pinned, isIt) {
		pinned = append(slices.Clip(pinned), api.List("operations")[i])
	}
	part := api.Clone()
	part.Set("operations", pinned)
	s.APIs = append(s.APIs, part)
}
