package service

import (
	"context"
	"slices"
	"strconv"
	"strings"
)

// Actor is who is calling.
type Actor struct {
	ID, Name, Email string
	Roles           []string
	// Permissions are those of the roles, within the scopes of the token, if any (DUR-20).
	Permissions []Permission
	// OIDC is for a user who signs in through the provider.
	OIDC bool
	// session is the id of the one that the call came by, if any.
	session string
}

// System is the server itself, and whoever holds the admin token.
var System = &Actor{ID: "system", Name: "system", Permissions: []Permission{Administer}}

type actorKey struct{}

// As returns a context whose calls are made by the actor.
func As(ctx context.Context, actor *Actor) context.Context {
	return context.WithValue(ctx, actorKey{}, actor)
}

// ActorOf returns nil for a caller with no identity.
func ActorOf(ctx context.Context) *Actor {
	actor, _ := ctx.Value(actorKey{}).(*Actor)
	return actor
}

// May reports whether the actor holds a permission.
func (a *Actor) May(p Permission) bool {
	return a != nil && (slices.Contains(a.Permissions, Administer) || slices.Contains(a.Permissions, p))
}

// mayOn decides for one row, by the permissions for any row and for one's own.
func (a *Actor) mayOn(ownerID string, anyRow, ownRow Permission) bool {
	return a.May(anyRow) || a.May(ownRow) && ownerID == a.ID
}

// Allow returns the caller, if it has an identity and, unless none is given, one
// of these permissions.
func Allow(ctx context.Context, need ...Permission) (*Actor, error) {
	actor := ActorOf(ctx)
	if actor == nil {
		return nil, Refuse(Unauthenticated, "UNAUTHENTICATED", "Sign in, or send a token.")
	} else if len(need) > 0 && !slices.ContainsFunc(need, actor.May) {
		return nil, forbidden(need...)
	}
	return actor, nil
}

func forbidden(need ...Permission) *Refusal {
	names := make([]string, len(need))
	for i, p := range need {
		names[i] = strconv.Quote(string(p))
	}
	return Refuse(Forbidden, "FORBIDDEN", "That needs the permission %s.", strings.Join(names, " or "))
}
