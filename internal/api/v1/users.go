package v1

import (
	"context"
	"net/http"
	"time"

	"github.com/weirflow/weir/internal/api"
	"github.com/weirflow/weir/internal/service"
)

// User is a person's account, or a program's.
type User struct {
	ID          string        `json:"id"`
	Name        string        `json:"name"`
	Email       string        `json:"email,omitzero"`
	Roles       []string      `json:"roles"`
	Disabled    bool          `json:"disabled"`
	HasPassword bool          `json:"has_password" doc:"Without one, a user has only tokens."`
	CreatedAt   time.Time     `json:"created_at"`
	OIDC        *OIDCIdentity `json:"oidc,omitzero" doc:"For a user who signs in through OIDC, whose roles follow the provider's groups."`
}

// OIDCIdentity is who a user is to the provider.
type OIDCIdentity struct {
	Issuer  string    `json:"issuer"`
	Subject string    `json:"subject"`
	SeenAt  time.Time `json:"seen_at" doc:"The last sign-in. The user's tokens work for 30 days from then."`
}

// UserList is by name.
type UserList struct {
	Items []User `json:"items"`
}

// NewUser asks for an account.
type NewUser struct {
	Name     string   `json:"name"`
	Email    string   `json:"email,omitzero"`
	Password string   `json:"password,omitzero" doc:"At least 10 characters. Leave it out for a program's account."`
	Roles    []string `json:"roles,omitzero"`
}

// UserChange leaves alone what is absent.
type UserChange struct {
	Name     *string   `json:"name,omitzero" nullable:"false"`
	Email    *string   `json:"email,omitzero" nullable:"false"`
	Password *string   `json:"password,omitzero" nullable:"false" doc:"Ends the user's sessions. An empty one leaves them only tokens."`
	Roles    *[]string `json:"roles,omitzero"`
	Disabled *bool     `json:"disabled,omitzero" nullable:"false"`
}

// UserName is what an owner_id or a settled_by stands for.
type UserName struct {
	ID   string `json:"id"`
	Name string `json:"name"`
}

// UserNameList has every user, the system and the holder of a signed link.
type UserNameList struct {
	Items []UserName `json:"items"`
}

func userOf(u *service.User) User {
	user := User{u.ID, u.Name, u.Email, u.Roles, u.Disabled, u.Password != "", u.CreatedAt.Time(), nil}
	if i := u.Identity; i != nil {
		user.OIDC = &OIDCIdentity{i.Issuer, i.Subject, i.SeenAt.Time()}
	}
	return user
}

func savedUser(u *service.User, err error) (*User, error) {
	if err != nil {
		return nil, err
	}
	return new(userOf(u)), nil
}

var administerUsers = service.Need{service.AdministerUsers}

func (d *doors) users() {
	add(d, door{route: "GET /users", id: "listUsers", summary: "List users", need: administerUsers},
		func(ctx context.Context, _ *nothing) (*UserList, error) {
			users, err := d.Users(ctx)
			return &UserList{api.Project(users, userOf)}, err
		})
	add(d, door{route: "POST /users", id: "createUser", summary: "Create a user", need: administerUsers, status: http.StatusCreated},
		func(ctx context.Context, in *struct{ Body NewUser }) (*User, error) {
			b := &in.Body
			return savedUser(d.CreateUser(ctx, service.UserChange{Name: &b.Name, Email: &b.Email, Password: &b.Password, Roles: &b.Roles}))
		})
	add(d, door{route: "PATCH /users/{id}", id: "changeUser", summary: "Change a user", need: administerUsers},
		func(ctx context.Context, in *struct {
			ByID
			Body UserChange
		},
		) (*User, error) {
			return savedUser(d.ChangeUser(ctx, in.ID, service.UserChange(in.Body)))
		})
	addWhole(d, door{route: "DELETE /users/{id}", id: "deleteUser", summary: "Delete a user, with their tokens", need: administerUsers},
		func(ctx context.Context, in *ByID) (*nothing, error) { return nil, d.DeleteUser(ctx, in.ID) })
	add(d, door{
		route: "GET /user-names", id: "listUserNames", summary: "List the names that users' ids stand for",
		need: service.Need{service.AdministerUsers, service.EditWorkflows, service.ViewAnyRun},
	}, func(ctx context.Context, _ *nothing) (*UserNameList, error) {
		users, err := d.UserNames(ctx)
		return &UserNameList{api.Project(users, func(u service.User) UserName { return UserName{u.ID, u.Name} })}, err
	})
}
