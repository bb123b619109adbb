package service

import (
	"context"
	"crypto/rand"
	"slices"
	"strings"

	"github.com/weirflow/weir/internal/graph/catalog"
	"github.com/weirflow/weir/internal/graph/validate"
	"github.com/weirflow/weir/internal/store"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
	"github.com/weirflow/weir/workflow"
)

// HookPath and a token make the address of a trigger.
//
// A token belongs to one node id of one workflow id, and is in no stored document:
// it is taken out of each that comes in, and put into those that an editor reads.
const HookPath = "/hooks/"

// Hook is where a node takes requests.
type Hook struct {
	NodeID, Token, URL string
	// Live is whether the published version has the node.
	Live bool
}

func mintToken() string { return strings.ToLower(rand.Text()) }

// addressed lists the nodes that have a token. The workflow may be nil.
func addressed(c *catalog.Catalog, w *workflow.Workflow) (nodes []*workflow.Node) {
	if w == nil {
		return nil
	}
	for i := range w.Nodes {
		if t := c.Type(w.Nodes[i].Type); t != nil && t.Processor != nil && t.Processor.Has(node.HasInboundToken) {
			nodes = append(nodes, &w.Nodes[i])
		}
	}
	return nodes
}

// editToken changes a copy of a node's settings, which other documents may share.
func editToken(n *workflow.Node, edit func(settings *value.Object)) {
	if list, isList := n.Config.([]any); n.Config == nil || n.Settings() != nil || isList && len(list) == 0 { // The validator reports any other.
		settings := n.Settings().Clone()
		edit(settings)
		n.Config = settings
	}
}

func dropTokens(c *catalog.Catalog, w *workflow.Workflow) {
	for _, n := range addressed(c, w) {
		editToken(n, func(settings *value.Object) { settings.Delete(node.SettingToken) })
	}
}

// showTokens puts them into a document of the workflow, if the caller may edit that.
func (s *Service) showTokens(ctx context.Context, id string, w *workflow.Workflow) error {
	current, err := s.site(ctx)
	if err != nil {
		return err
	}
	nodes := addressed(current.catalog, w)
	if dropTokens(current.catalog, w); nodes == nil || !ActorOf(ctx).May(EditWorkflows) {
		return nil
	}
	hooks, err := s.store.Hooks(ctx, id)
	for _, n := range nodes {
		if i := slices.IndexFunc(hooks, func(h store.Hook) bool { return h.NodeID == n.ID }); i >= 0 {
			editToken(n, func(settings *value.Object) { settings.Set(node.SettingToken, hooks[i].Token) })
		}
	}
	return err
}

// shown is [Service.showTokens] for the result of a call.
func (s *Service) shown(ctx context.Context, w *Workflow, err error) (*Workflow, error) {
	if err != nil {
		return nil, err
	}
	w.Document = w.Document.Clone() // A plan may have been made of it.
	return w, s.showTokens(ctx, w.ID, w.Document)
}

// keepTokens leaves a token with each node that needs one, in the draft or in what is published, and with no other.
func (v *saving) keepTokens(tx *store.Tx) (err error) {
	var draft *workflow.Workflow
	if v.row.Draft != nil {
		if draft, err = decode(v.row.Draft); err != nil {
			return err
		}
	}
	lacking := map[string]bool{}
	for _, n := range slices.Concat(addressed(v.catalog, draft), addressed(v.catalog, v.live)) {
		lacking[n.ID] = true
	}
	hooks, err := tx.Hooks(tx, v.row.ID)
	for _, h := range hooks {
		if err == nil && !lacking[h.NodeID] {
			err = tx.DeleteHook(h.WorkflowID, h.NodeID)
		}
		delete(lacking, h.NodeID)
	}
	for id := range lacking {
		if err == nil {
			err = tx.PutHook(v.row.ID, id, mintToken())
		}
	}
	return err
}

// ignoredTokens warns an editor of those in a file that are not the ones in use.
func ignoredTokens(file *workflow.Workflow, hooks []Hook) workflow.Problems {
	var report validate.Report
	for _, h := range hooks {
		if given := value.Text(nodeOf(file, h.NodeID).Settings().Get(node.SettingToken)); given != "" && given != h.Token {
			problem := report.Warn("TOKEN_IGNORED", "node."+h.NodeID+".config."+node.SettingToken,
				"Node %q has a token of its own on this server, so the one in the file is not used.", h.NodeID)
			problem.Hint = "Give its senders the node's address here. The file needs no token."
			*problem = file.Locate(*problem)
		}
	}
	return report.Problems
}

// Hooks lists the addresses of a workflow's draft and of what is published.
func (s *Service) Hooks(ctx context.Context, id string) ([]Hook, error) {
	if _, err := Allow(ctx, EditWorkflows); err != nil {
		return nil, err
	}
	published, err := s.workflow(ctx, id, Published)
	if err != nil {
		return nil, err
	}
	rows, err := s.store.Hooks(ctx, id)
	hooks := make([]Hook, len(rows))
	for i, h := range rows {
		hooks[i] = Hook{h.NodeID, h.Token, s.PublicURL() + HookPath + h.Token, published.Published > 0 && nodeOf(published.Document, h.NodeID) != nil}
	}
	return hooks, err
}

// importedHooks adds to a result the addresses that its importer may see, and warns of the file's own tokens.
func (s *Service) importedHooks(ctx context.Context, c *catalog.Catalog, file *workflow.Workflow, result *Imported) error {
	if err := s.listHooks(ctx, c, file, result); err != nil || !ActorOf(ctx).May(EditWorkflows) {
		return err
	}
	hooks := slices.Clone(result.Hooks)
	for _, n := range addressed(c, file) { // In a dry run, a new node has no token yet.
		if !slices.ContainsFunc(hooks, func(h Hook) bool { return h.NodeID == n.ID }) {
			hooks = append(hooks, Hook{NodeID: n.ID})
		}
	}
	result.Warnings = append(result.Warnings, ignoredTokens(file, hooks)...)
	return nil
}

func (s *Service) listHooks(ctx context.Context, c *catalog.Catalog, file *workflow.Workflow, result *Imported) error {
	if addressed(c, file) == nil || !ActorOf(ctx).May(EditWorkflows) {
		return nil
	}
	hooks, err := s.Hooks(ctx, result.ID)
	if err != nil && RefusalOf(err).Reason == NotFound {
		return nil
	}
	result.Hooks = slices.DeleteFunc(hooks, func(h Hook) bool { return nodeOf(file, h.NodeID) == nil })
	return err
}

// RegenerateToken ends a node's address at once. For a node that is published, that is as good as publishing.
func (s *Service) RegenerateToken(ctx context.Context, id, nodeID string) (*Hook, error) {
	hooks, err := s.Hooks(ctx, id)
	if err != nil {
		return nil, err
	}
	i := slices.IndexFunc(hooks, func(h Hook) bool { return h.NodeID == nodeID })
	if i < 0 {
		return nil, Refuse(NotFound, "HOOK_NOT_FOUND", "The workflow %q has no saved node %q with an address.", id, nodeID)
	} else if hooks[i].Live && !ActorOf(ctx).May(PublishWorkflows) {
		return nil, forbidden(PublishWorkflows)
	}
	hook := &hooks[i]
	hook.Token = mintToken()
	hook.URL = s.PublicURL() + HookPath + hook.Token
	return hook, s.audited(ctx, "workflow.regenerate_token", id, value.ObjectOf("node_id", nodeID), func(tx *store.Tx) error {
		return tx.PutHook(id, nodeID, hook.Token)
	})
}
