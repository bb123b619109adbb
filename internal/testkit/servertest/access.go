package servertest

import (
	"crypto/rand"
	"net/http"
	"strings"

	"github.com/weirflow/weir/internal/service"
	"github.com/weirflow/weir/value"
)

// User creates a user with no password, and returns a client with a token of theirs.
func (c *Client) User(name string, roles ...string) *Client {
	c.T.Helper()
	id := c.Do("POST /api/v1/users", value.ObjectOf("name", name, "roles", roles)).Is(http.StatusCreated).String("id")
	return c.As(c.Do("POST /api/v1/tokens", value.ObjectOf("user_id", id, "name", "test")).Is(http.StatusCreated).String("token"))
}

// Holding is [Client.User] for one with exactly these permissions.
func (c *Client) Holding(permissions ...service.Permission) *Client {
	c.T.Helper()
	name := strings.ToLower(rand.Text())
	c.Do("PUT /api/v1/roles/"+name, value.ObjectOf("permissions", permissions)).Is(http.StatusOK)
	return c.User(name, name)
}

// ID returns the caller's.
func (c *Client) ID() string {
	c.T.Helper()
	return c.Get("/api/v1/session").String("user.id")
}

// SignIn returns a client with a session's cookie.
func (c *Client) SignIn(name, password string) *Client {
	c.T.Helper()
	reply := c.As("").Do("POST /api/v1/session", value.ObjectOf("name", name, "password", password)).Is(http.StatusOK)
	cookie, _, _ := strings.Cut(reply.Header.Get("Set-Cookie"), ";")
	return c.As("").With("Cookie", cookie)
}
