package v1

import (
	"context"
	"net/http"
	"time"

	"github.com/weirflow/weir/internal/api"
	"github.com/weirflow/weir/internal/service"
)

// Token is an API token, without its secret.
type Token struct {
	ID         string    `json:"id"`
	UserID     string    `json:"user_id"`
	Name       string    `json:"name"`
	Scopes     []string  `json:"scopes,omitempty" doc:"Absent for all that its user holds."`
	CreatedAt  time.Time `json:"created_at"`
	ExpiresAt  time.Time `json:"expires_at,omitzero"`
	LastUsedAt time.Time `json:"last_used_at,omitzero" doc:"To within an hour."`
}

// TokenList is newest first.
type TokenList struct {
	Items []Token `json:"items"`
}

// NewToken asks for an API token.
type NewToken struct {
	UserID    string               `json:"user_id,omitzero" doc:"Another user, for a caller who administers users."`
	Name      string               `json:"name" maxLength:"255"`
	Scopes    []service.Permission `json:"scopes,omitzero" minItems:"1" nullable:"false" doc:"Leave it out for whatever the user holds at the time of each call."`
	ExpiresAt time.Time            `json:"expires_at,omitzero"`
}

// CreatedToken is the only reply that has a token's secret.
type CreatedToken struct {
	Token
	Secret string `json:"token"`
}

func tokenOf(t *service.Token) Token {
	return Token{t.ID, t.UserID, t.Name, t.Scopes, t.CreatedAt.Time(), timeOf(t.ExpiresAt), timeOf(t.UsedAt)}
}

// A user who is signed in manages their own tokens, so these name no permission.
func (d *doors) tokens() {
	add(d, door{route: "GET /tokens", id: "listTokens", summary: "List one's API tokens, or others'"},
		func(ctx context.Context, in *struct {
			User string `query:"user" doc:"Another user's id, for a caller who administers users."`
			All  bool   `query:"all" doc:"List everybody's, for a caller who administers users."`
		},
		) (*TokenList, error) {
			tokens, err := d.Tokens(ctx, in.User, in.All)
			return &TokenList{api.Project(tokens, tokenOf)}, err
		})
	add(d, door{route: "POST /tokens", id: "createToken", summary: "Create an API token, which is shown once", status: http.StatusCreated},
		func(ctx context.Context, in *struct{ Body NewToken }) (*CreatedToken, error) {
			token, secret, err := d.CreateToken(ctx, service.NewToken(in.Body))
			if err != nil {
				return nil, err
			}
			return &CreatedToken{tokenOf(token), secret}, nil
		})
	addWhole(d, door{route: "DELETE /tokens/{id}", id: "revokeToken", summary: "Revoke an API token"},
		func(ctx context.Context, in *ByID) (*nothing, error) { return nil, d.RevokeToken(ctx, in.ID) })
}
