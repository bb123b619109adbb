package v1

import (
	"context"

	"github.com/weirflow/weir/internal/api"
	"github.com/weirflow/weir/internal/service"
)

// Role is a named set of permissions.
type Role struct {
	ID          string               `json:"id"`
	Label       string               `json:"label"`
	Description string               `json:"description"`
	Permissions []service.Permission `json:"permissions"`
	BuiltIn     bool                 `json:"built_in" doc:"Such a role cannot be changed."`
}

// RoleList has the built-in roles first.
type RoleList struct {
	Items []Role `json:"items"`
}

// RoleChange is the whole of a custom role.
type RoleChange struct {
	Label       string               `json:"label,omitzero" maxLength:"255"`
	Description string               `json:"description,omitzero" maxLength:"2000"`
	Permissions []service.Permission `json:"permissions"`
}

// Grant is a permission that a role or a token can be given.
type Grant struct {
	Permission  service.Permission `json:"id"`
	Group       string             `json:"group"`
	Description string             `json:"description"`
}

// GrantList is in the order of its groups.
type GrantList struct {
	Items []Grant `json:"items"`
}

func (d *doors) roles() {
	add(d, door{route: "GET /permissions", id: "listPermissions", summary: "List every permission"},
		func(ctx context.Context, _ *nothing) (*GrantList, error) {
			grants, err := d.Grants(ctx)
			return &GrantList{api.Project(grants, func(g service.Grant) Grant { return Grant(g) })}, err
		})
	add(d, door{route: "GET /roles", id: "listRoles", summary: "List roles", need: service.Need{service.AdministerUsers, service.EditWorkflows}},
		func(ctx context.Context, _ *nothing) (*RoleList, error) {
			roles, err := d.Roles(ctx)
			return &RoleList{api.Project(roles, func(r service.Role) Role { return Role(r) })}, err
		})
	add(d, door{route: "PUT /roles/{id}", id: "putRole", summary: "Create or replace a custom role", need: administerUsers},
		func(ctx context.Context, in *struct {
			ByID
			Body RoleChange
		},
		) (*Role, error) {
			role, err := d.PutRole(ctx, service.Role{ID: in.ID, Label: in.Body.Label, Description: in.Body.Description, Permissions: in.Body.Permissions})
			return (*Role)(role), err
		})
	addWhole(d, door{route: "DELETE /roles/{id}", id: "deleteRole", summary: "Delete a custom role that nobody has", need: administerUsers},
		func(ctx context.Context, in *ByID) (*nothing, error) { return nil, d.DeleteRole(ctx, in.ID) })
}
