// Package v1 is Weir's own API. Its OpenAPI document is made from its types.
package v1

import (
	"net/http"
	"sync"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"github.com/weirflow/weir/internal/api"
	"github.com/weirflow/weir/internal/engine"
	"github.com/weirflow/weir/internal/service"
)

// Prefix starts each route's path.
const Prefix = "/api/v1"

// doors adds operations to the route table and to the OpenAPI document.
type doors struct {
	*service.Service
	router     *api.Router
	operations []func(huma.API)
}

// Mount adds the routes.
func Mount(router *api.Router) {
	d := &doors{Service: router.Service, router: router}
	d.workflows()
	d.files()
	d.bundles()
	d.uploads()
	d.catalog()
	d.editor()
	d.doctor()
	d.hooks()
	d.runs()
	d.bulk()
	d.monitoring()
	d.events()
	d.checkpoints()
	d.questions()
	d.sessions()
	d.messages()
	d.memory()
	d.forms()
	d.schedules()
	d.chats()
	d.session()
	d.users()
	d.roles()
	d.tokens()
	d.audit()
	d.secrets()
	d.credentials()
	d.variables()
	d.providers()
	d.mail()
	d.usage()
	d.mcpServers()
	d.workshop()
	d.apis()
	d.assistant()

	description := sync.OnceValue(func() *huma.OpenAPI {
		described := describe(&adapter{}, d.operations...)
		if d.PathPrefix() != "" {
			described.Servers = []*huma.Server{{URL: d.PublicURL()}}
		}
		return described
	})
	router.Add(api.Route{Method: http.MethodGet, Path: Prefix + "/openapi.json", Public: true, Handle: func(w http.ResponseWriter, _ *http.Request) error {
		return api.WriteJSON(w, http.StatusOK, description())
	}})
}

// nothing is the input of an operation that takes none, or the output of one that answers 204.
type nothing = struct{}

// ByID is the input of an operation on one thing.
type ByID struct {
	ID string `path:"id"`
}

// Paged is the part of an input that limits a list.
type Paged struct {
	Limit int `query:"limit" default:"50" minimum:"1" maximum:"500"`
}

// cutPage takes items that were read with a limit of one more. If that one is
// there, next is the cursor of the last that is kept.
func cutPage[Item, Cursor any](items []Item, limit int, cursor func(Item) Cursor) (page []Item, next Cursor) {
	if len(items) <= limit {
		return items, next
	}
	return items[:limit], cursor(items[limit-1])
}

// timeOf gives the zero time for no time.
func timeOf(i engine.Instant) time.Time {
	if i == 0 {
		return time.Time{}
	}
	return i.Time()
}
