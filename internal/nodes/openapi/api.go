// Package openapi makes node types of the operations in an OpenAPI document.
// [Read] reduces a document to what its calls need, and that is all that is
// stored, pinned or shipped. A call never sees the document.
package openapi

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/weirflow/weir/internal/suggest"
	"github.com/weirflow/weir/value"
)

// API is a service, with the operations that are node types. Its JSON form is a stored format.
type API struct {
	ID    string `json:"id"`
	Label string `json:"label"`
	// Version is the document's own.
	Version string `json:"version,omitzero"`
	// BaseURL, if somebody has set it, replaces the document's servers.
	BaseURL    string `json:"base_url,omitzero"`
	Credential string `json:"credential,omitzero"`
	// Chosen is false if all operations were taken, as a later document's will be.
	Chosen     bool        `json:"chosen,omitzero"`
	Operations []Operation `json:"operations"`
}

// Operation is one method on one path.
type Operation struct {
	// ID ends that of its node type.
	ID string `json:"id"`
	// Name is the document's operationId.
	Name        string `json:"name,omitzero"`
	Method      string `json:"method"`
	Path        string `json:"path"`
	Summary     string `json:"summary,omitzero"`
	Description string `json:"description,omitzero"`
	// Server is the first that the document gives in full.
	Server     string      `json:"server,omitzero"`
	Parameters []Parameter `json:"parameters,omitzero"`
	Body       *Body       `json:"body,omitzero"`
	// Accept is the media type of a successful response, and Results the members of its JSON.
	Accept  string      `json:"accept,omitzero"`
	Results []Parameter `json:"results,omitzero"`
}

// Body says how a request's is written.
type Body struct {
	// Kind is one of package web's.
	Kind      string `json:"kind"`
	MediaType string `json:"media_type,omitzero"`
	Required  bool   `json:"required,omitzero"`
}

// Where a parameter goes, besides a path, a query, a header or a cookie.
const (
	inMember = "body"
	inWhole  = "whole_body"
	inExtra  = "extra_body"
)

// styleJSON joins OpenAPI's styles, for a value that is sent as JSON text.
const styleJSON = "json"

// Parameter is a port, and the place in a request or a response that it stands for.
type Parameter struct {
	Port     string        `json:"port"`
	Name     string        `json:"name,omitzero"`
	In       string        `json:"in,omitzero"`
	Required bool          `json:"required,omitzero"`
	Style    string        `json:"style,omitzero"`
	Explode  bool          `json:"explode,omitzero"`
	Schema   *value.Object `json:"schema"`
}

const (
	// MostOperations is how many one API may have as node types.
	MostOperations = 1000
	longestID      = 32
)

// Changes reports whether the operation has side effects.
func (o *Operation) Changes() bool {
	return !slices.Contains([]string{http.MethodGet, http.MethodHead, http.MethodOptions}, o.Method)
}

// TypeID is that of an operation's node type.
func (a *API) TypeID(o *Operation) string { return "api_" + a.ID + "__" + o.ID }

// Choice is what somebody decides at an import. What it leaves out stays as it was.
type Choice struct {
	ID         string   `json:"id,omitzero" doc:"Its node types begin with api_ID__. The default is made of the document's title."`
	Label      string   `json:"label,omitzero" maxLength:"100"`
	BaseURL    *string  `json:"base_url,omitzero" doc:"Replaces the document's servers, unless empty. It may name a variable."`
	Credential *string  `json:"credential,omitzero" doc:"The one that its nodes use unless they name another."`
	Operations []string `json:"operations,omitzero" doc:"Those to take, by id or operationId. The default is those chosen before, or else all."`
	All        bool     `json:"all_operations,omitzero" doc:"Take all, whichever were chosen before."`
}

var validID = regexp.MustCompile(`^[a-z][a-z0-9]*(_[a-z0-9]+)*$`)

// Take returns the API that a choice makes of the document. The earlier one of its id may be nil.
func (d *Document) Take(choice Choice, earlier *API) (*API, error) {
	a := API{ID: cmp.Or(choice.ID, d.ID)}
	if earlier != nil {
		a = *earlier
	}
	a.Label, a.Version = cmp.Or(strings.TrimSpace(choice.Label), a.Label, d.Title, a.ID), d.Version
	a.BaseURL, a.Credential = strings.TrimSpace(*cmp.Or(choice.BaseURL, &a.BaseURL)), strings.TrimSpace(*cmp.Or(choice.Credential, &a.Credential))
	switch {
	case a.ID == "":
		return nil, Fault("The document has no title with Latin letters to make an id of. Give it one, or name the API's id.")
	case !validID.MatchString(a.ID) || len(a.ID) > longestID:
		return nil, Fault(fmt.Sprintf("An API's id has up to %d lower-case letters, digits and single underscores, and starts with a letter.", longestID))
	case a.BaseURL != "" && !strings.Contains(a.BaseURL, "${{") && !isAddress(a.BaseURL):
		return nil, Fault("The base URL must be a whole address, such as https://api.example.com/v1.")
	}
	wanted := map[string]bool{}
	for _, name := range choice.Operations {
		id, err := d.find(strings.TrimSpace(name))
		if err != nil {
			return nil, err
		}
		wanted[id] = true
	}
	if choice.Operations == nil {
		for _, o := range a.Operations {
			wanted[o.ID] = true
		}
	}
	a.Chosen = !choice.All && (a.Chosen || choice.Operations != nil)
	a.Operations = slices.DeleteFunc(slices.Clone(d.Operations), func(o Operation) bool { return a.Chosen && !wanted[o.ID] })
	switch n := len(a.Operations); {
	case n > MostOperations:
		return nil, Fault(fmt.Sprintf("That is %d operations, and an API may have %d. Choose those that you need.", n, MostOperations))
	case len(d.Operations) == 0 && len(d.Skipped) > 0:
		return nil, Fault("No operation can be imported. " + d.Skipped[0].String())
	case len(d.Operations) == 0:
		return nil, Fault("The document has no operations.")
	case n == 0:
		return nil, Fault("Choose at least one of the document's operations.")
	}
	return &a, nil
}

func (d *Document) find(name string) (id string, err error) {
	var ids []string
	for _, o := range d.Operations {
		if name != "" && (o.ID == name || o.Name == name) {
			return o.ID, nil
		}
		ids = append(ids, o.ID)
	}
	for _, s := range d.Skipped {
		if s.ID == name || s.ID == snake(name) {
			return "", Fault(s.String())
		}
	}
	return "", Fault(strings.TrimSpace(fmt.Sprintf("The document has no operation %.100q. %s", name, suggest.Hint(name, ids))))
}

// isAddress refuses braces, so that no document can name a secret in its server's URL.
func isAddress(text string) bool {
	u, err := url.Parse(text)
	return err == nil && (u.Scheme == "http" || u.Scheme == "https") && u.Host != "" && !strings.ContainsAny(text, "{}")
}

// Fault is a sentence on what is wrong with a document or a choice.
type Fault string

func (f Fault) Error() string { return string(f) }
