package service

import (
	"cmp"
	"context"
	"regexp"
	"slices"

	"github.com/weirflow/weir/internal/store"
	"github.com/weirflow/weir/value"
)

const kindRole store.Kind = "role"

const roleAdmin = "admin"

// Role is a named set of permissions. Its JSON form is a stored format.
type Role struct {
	ID          string       `json:"id"`
	Label       string       `json:"label"`
	Description string       `json:"description"`
	Permissions []Permission `json:"permissions"`
	BuiltIn     bool         `json:"-"`
}

var viewing = []Permission{ViewWorkflows, ViewSchemas, ViewNodeTypes, ViewCategories, ViewAnyRun, ViewOwnRun, ViewAnyJob, ViewOwnJob,
	ViewAnySession, ViewOwnSession, ViewAnyMessage, ViewOwnMessage, ViewMemory, ViewEntries, ViewTriggers}

// chatting is all that it takes to have conversations of one's own.
var chatting = []Permission{CreateSessions, TakeTurns, ViewOwnSession, ViewOwnMessage, DeleteOwnSession}

var builtInRoles = roles{
	{roleAdmin, "Admin", "Does everything.", []Permission{Administer}, true},
	{"editor", "Editor", "Writes, publishes and runs workflows.", slices.Concat(viewing, chatting, []Permission{
		CreateWorkflows, EditWorkflows, PublishWorkflows, DeleteWorkflows, ExecuteWorkflows, CancelOwnRun, PauseOwnRun, AnswerOwn, EditMemory, AdministerForms, EditEntries, AdministerTriggers,
	}), true},
	{"operator", "Operator", "Starts, pauses and cancels runs, and answers their questions.", slices.Concat(viewing, chatting, []Permission{
		ExecuteWorkflows, CancelAnyRun, CancelOwnRun, PauseAnyRun, PauseOwnRun, AnswerAny, AnswerOwn, EditEntries, ViewMetrics,
	}), true},
	{"viewer", "Viewer", "Reads workflows and runs.", viewing, true},
	{"approver", "Approver", "Sees only an inbox.", []Permission{AnswerAny, AnswerOwn}, true},
}

type roles []Role

func readRoles(ctx context.Context, q store.Queries) (roles, error) {
	documents, err := q.Documents(ctx, kindRole)
	if err != nil {
		return nil, err
	}
	custom := make(roles, len(documents))
	for i, document := range documents {
		if err := value.Decode(document.Body, &custom[i]); err != nil {
			return nil, err
		}
	}
	return slices.Concat(builtInRoles, custom), nil
}

func (r roles) find(id string) *Role {
	if i := slices.IndexFunc(r, func(role Role) bool { return role.ID == id }); i >= 0 {
		return &r[i]
	}
	return nil
}

// permissions returns all that these roles give.
func (r roles) permissions(ids []string) (given []Permission) {
	for _, role := range r {
		if slices.Contains(ids, role.ID) {
			given = append(given, role.Permissions...)
		}
	}
	return distinct(given)
}

// Roles lists the built-in ones, and then the others by id. Editors name them as approvers.
func (s *Service) Roles(ctx context.Context) ([]Role, error) {
	if _, err := Allow(ctx, AdministerUsers, EditWorkflows); err != nil {
		return nil, err
	}
	return readRoles(ctx, s.store.Queries)
}

var roleID = regexp.MustCompile(`^[a-z0-9][a-z0-9_-]{0,63}$`)

// PutRole adds or replaces a custom role.
func (s *Service) PutRole(ctx context.Context, role Role) (*Role, error) {
	actor, err := Allow(ctx, AdministerUsers)
	if err != nil {
		return nil, err
	} else if !roleID.MatchString(role.ID) {
		return nil, Refuse(Invalid, "INVALID_ID", "A role's id has up to 64 lower-case letters, digits, dashes and underscores.")
	} else if role.Permissions, err = s.checkKnown(role.Permissions); err != nil {
		return nil, err
	}
	role.Label = cmp.Or(role.Label, role.ID)
	body, err := value.From(role)
	if err != nil {
		return nil, err
	}
	return &role, s.changeAccess(ctx, "role.save", role.ID, value.ObjectOf("permissions", role.Permissions), func(tx *store.Tx, a *access) error {
		if err := cmp.Or(a.mayChangeRole(actor, role.ID), actor.mustHold(role.Permissions)); err != nil {
			return err
		}
		return tx.PutDocument(kindRole, role.ID, body.(*value.Object))
	})
}

// DeleteRole removes a custom role that nobody has.
func (s *Service) DeleteRole(ctx context.Context, id string) error {
	actor, err := Allow(ctx, AdministerUsers)
	if err != nil {
		return err
	}
	return s.changeAccess(ctx, "role.delete", id, nil, func(tx *store.Tx, a *access) error {
		if err := a.mayChangeRole(actor, id); err != nil {
			return err
		}
		for _, user := range a.users {
			if slices.Contains(user.Roles, id) {
				return Refuse(Conflict, "ROLE_IN_USE", "The user %q still has the role %q.", user.Name, id)
			}
		}
		return instead(tx.DeleteDocument(kindRole, id), store.ErrNotFound, Refuse(NotFound, "ROLE_NOT_FOUND", "There is no role %q.", id))
	})
}

func (a *access) mayChangeRole(actor *Actor, id string) error {
	if builtInRoles.find(id) != nil {
		return Refuse(Conflict, "ROLE_BUILT_IN", "The role %q is built in. Make one of your own.", id)
	}
	return actor.mustHold(a.roles.permissions([]string{id}))
}
