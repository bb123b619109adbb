package service

import (
	"context"
	"slices"
	"strings"

	"github.com/weirflow/weir/internal/suggest"
)

// Grant is a permission that a role or a token can be given.
type Grant struct {
	Permission  Permission
	Group       string
	Description string
}

var builtInGrants = []Grant{
	{Administer, "Administration", "Do everything."},
	{AdministerUsers, "Administration", "Manage users, roles and other people's tokens, within one's own permissions."},
	{AdministerSecrets, "Administration", "Set and delete secrets and variables."},
	{AdministerProviders, "Administration", "Set up model providers, at any address, and choose the default models."},
	{AdministerWorkshop, "Administration", "Register the repositories that runs may merge into, and the coding agents that they may start."},
	{AdministerMail, "Administration", "Set up the SMTP server, at any address. All mail passes through it, with the links that answer questions."},
	{AdministerPublishers, "Administration", "Choose whose bundles are trusted, and confirm the import of one that is not."},
	{ViewAuditLog, "Administration", "Read the audit log."},
	{ViewMetrics, "Administration", "Scrape /metrics, and see the charts and the workers. They name all workflows and hosts."},

	{ViewWorkflows, "Workflows", "Read and export workflows."},
	{CreateWorkflows, "Workflows", "Create workflows."},
	{EditWorkflows, "Workflows", "Change drafts, and test them."},
	{PublishWorkflows, "Workflows", "Publish, unpublish and import."},
	{DeleteWorkflows, "Workflows", "Delete workflows."},
	{ExecuteWorkflows, "Workflows", "Start runs."},
	{ViewSchemas, "Workflows", "Read a workflow's inputs and outputs."},
	{ViewTriggers, "Workflows", "Read FlowDrop's trigger configurations, and their history."},
	{AdministerTriggers, "Workflows", "Change, import and delete those. They start published workflows in their owners' names."},
	{InvokeWorkflows, "Workflows", "As an outside platform, start the workflows that offer it, and read the results of all such runs."},

	{ViewAnyRun, "Runs", "See every run, with its inputs and outputs."},
	{ViewOwnRun, "Runs", "See the runs that one started."},
	{ViewAnyJob, "Runs", "See what each step of every run read and wrote."},
	{ViewOwnJob, "Runs", "See what each step of one's own runs read and wrote."},
	{CancelAnyRun, "Runs", "Cancel every run."},
	{CancelOwnRun, "Runs", "Cancel one's own runs."},
	{PauseAnyRun, "Runs", "Pause and resume every run."},
	{PauseOwnRun, "Runs", "Pause and resume one's own runs."},

	{AnswerAny, "Questions", "Answer the questions that name one, and those that name nobody."},
	{AnswerOwn, "Questions", "Answer the questions that name one, and those of one's own runs that name nobody."},
	{AnswerCallback, "Questions", "Answer an outbound call's wait, as another system."},

	{AdministerSessions, "Chat", "Do everything with every session."},
	{CreateSessions, "Chat", "Begin sessions."},
	{TakeTurns, "Chat", "Chat in one's own sessions, which runs their workflows."},
	{EditAnySession, "Chat", "Chat in, stop and rename every session, as its owner, if one may chat at all."},
	{ViewAnySession, "Chat", "See every session."},
	{ViewOwnSession, "Chat", "See one's own sessions."},
	{ViewAnyMessage, "Chat", "Read the messages of every session that one may see."},
	{ViewOwnMessage, "Chat", "Read the messages of one's own sessions."},
	{DeleteAnySession, "Chat", "Delete every session."},
	{DeleteOwnSession, "Chat", "Delete one's own sessions."},
	{ViewMemory, "Chat", "Read all that workflows remember, of every user and session."},
	{EditMemory, "Chat", "Read, change and delete all that workflows remember."},

	{AdministerForms, "Forms", "Create, change and delete forms, with their public pages, feeds and notifications."},
	{ViewEntries, "Forms", "Read and export every form's entries."},
	{EditEntries, "Forms", "Read, add, change and delete entries, which may start workflows."},

	{ViewNodeTypes, "Catalogue", "Read node types."},
	{AdministerNodeTypes, "Catalogue", "Change node types, port shapes and MCP servers."},
	{AdministerConfirmation, "Catalogue", "Change which node types ask for confirmation."},
	{ViewCategories, "Catalogue", "Read the palette's groups."},
	{AdministerCategories, "Catalogue", "Change the palette's groups."},
}

// grants adds those that the binary's nodes need.
func (s *Service) grants() []Grant {
	grants := slices.Clone(builtInGrants)
	for _, id := range s.config.Catalog.IDs() {
		if t := s.config.Catalog.Type(id); t.Processor != nil {
			needed := Permission(t.Processor.Needs().Permission)
			if needed != "" && !slices.ContainsFunc(grants, func(g Grant) bool { return g.Permission == needed }) {
				grants = append(grants, Grant{needed, "Nodes", "Add and change nodes such as " + t.Label + ", which have no sandbox."})
			}
		}
	}
	return grants
}

// Grants lists every permission.
func (s *Service) Grants(ctx context.Context) ([]Grant, error) {
	if _, err := Allow(ctx); err != nil {
		return nil, err
	}
	return s.grants(), nil
}

// Held lists all that an actor may do, with what [Administer] implies.
func (s *Service) Held(actor *Actor) (held []Permission) {
	for _, g := range s.grants() {
		if actor.May(g.Permission) {
			held = append(held, g.Permission)
		}
	}
	return held
}

// checkKnown returns the permissions sorted, each once.
func (s *Service) checkKnown(permissions []Permission) ([]Permission, error) {
	known := converted[string](s.Held(System))
	for _, p := range permissions {
		if !slices.Contains(known, string(p)) {
			return nil, Refuse(Invalid, "UNKNOWN_PERMISSION", "%s", strings.TrimSpace("There is no permission \""+string(p)+"\". "+suggest.Hint(string(p), known)))
		}
	}
	return distinct(permissions), nil
}

// mustHold keeps an actor from giving a permission that it lacks, and from
// changing a user or a role that has one.
func (a *Actor) mustHold(permissions []Permission) error {
	for _, p := range permissions {
		if !a.May(p) {
			return Refuse(Forbidden, "PERMISSION_NOT_HELD", "That involves the permission %q, which you do not hold.", p)
		}
	}
	return nil
}

func distinct[T ~string](names []T) []T { return slices.Compact(slices.Sorted(slices.Values(names))) }

func converted[To, From ~string](names []From) []To {
	list := make([]To, len(names))
	for i, name := range names {
		list[i] = To(name)
	}
	return list
}
