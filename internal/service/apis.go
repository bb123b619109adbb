package service

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/weirflow/weir/internal/document"
	"github.com/weirflow/weir/internal/nodes/openapi"
	"github.com/weirflow/weir/internal/store"
	"github.com/weirflow/weir/value"
)

const kindAPI store.Kind = "api"

// API is one that the site has imported from an OpenAPI document. Its operations are node types.
type API struct {
	openapi.API
	ChangedAt store.Time
}

func noAPI(id string) *Refusal { return Refuse(NotFound, "API_NOT_FOUND", "There is no API %q.", id) }

func invalidAPI(fault error) *Refusal { return Refuse(Unprocessable, "OPENAPI_INVALID", "%v", fault) }

func apiOf(d store.Document) (*API, error) {
	api := &API{ChangedAt: d.ChangedAt}
	return api, value.Decode(d.Body, &api.API)
}

// APIs lists them by id.
func (s *Service) APIs(ctx context.Context) ([]*API, error) {
	if _, err := Allow(ctx, AdministerNodeTypes); err != nil {
		return nil, err
	}
	documents, err := s.store.Documents(ctx, kindAPI)
	apis := make([]*API, len(documents))
	for i, d := range documents {
		if apis[i], err = apiOf(d); err != nil {
			return nil, err
		}
	}
	return apis, err
}

// storedAPI is nil if there is none.
func (s *Service) storedAPI(ctx context.Context, id string) (*openapi.API, error) {
	d, err := s.store.Document(ctx, kindAPI, id)
	if errors.Is(err, store.ErrNotFound) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	api, err := apiOf(d)
	return &api.API, err
}

// ReadAPI says what a document offers, and stores nothing.
func (s *Service) ReadAPI(ctx context.Context, file File) (*openapi.Document, error) {
	if _, err := Allow(ctx, AdministerNodeTypes); err != nil {
		return nil, err
	}
	root, err := parseAPI(file.Data)
	if err != nil {
		return nil, err
	}
	offered, err := openapi.Read(file.Name, root)
	if err != nil {
		return nil, invalidAPI(err)
	}
	return offered, nil
}

func parseAPI(data []byte) (*value.Object, error) {
	parsed, err := document.Parse(data)
	if err != nil {
		return nil, Refuse(Unprocessable, "OPENAPI_INVALID", "The document cannot be read: %v", err)
	}
	root, _ := parsed.Value.(*value.Object)
	return root, nil
}

// PutAPI adds or updates one. With no document, it changes the one that is stored.
func (s *Service) PutAPI(ctx context.Context, text []byte, choice openapi.Choice) (*API, Imported, error) {
	var result Imported
	if _, err := Allow(ctx, AdministerNodeTypes); err != nil {
		return nil, result, err
	} else if len(text) > 0 {
		root, err := parseAPI(text)
		if err != nil {
			return nil, result, err
		}
		api, err := s.importAPI(ctx, "", root, choice, &result, func() error { return nil })
		return api, result, err
	}
	earlier, err := s.storedAPI(ctx, choice.ID)
	if err != nil || earlier == nil {
		return nil, result, cmp.Or(err, error(noAPI(choice.ID)))
	}
	api, err := s.saveAPI(ctx, &openapi.Document{Version: earlier.Version, Operations: earlier.Operations}, choice, earlier, &result)
	return api, result, err
}

func (s *Service) importAPI(ctx context.Context, name string, root *value.Object, choice openapi.Choice, result *Imported, claim func() error) (*API, error) {
	if _, err := Allow(ctx, AdministerNodeTypes); err != nil {
		return nil, err
	}
	offered, err := openapi.Read(name, root)
	if err != nil {
		return nil, invalidAPI(err)
	}
	result.ID = cmp.Or(choice.ID, offered.ID)
	earlier, err := s.storedAPI(ctx, result.ID)
	if err = cmp.Or(err, claim()); err != nil {
		return nil, err
	}
	return s.saveAPI(ctx, offered, choice, earlier, result)
}

func (s *Service) saveAPI(ctx context.Context, offered *openapi.Document, choice openapi.Choice, earlier *openapi.API, result *Imported) (*API, error) {
	api, err := offered.Take(choice, earlier)
	if err != nil {
		return nil, invalidAPI(err)
	} else if _, err := s.config.Catalog.WithProcessors(api.Processors()...); err != nil {
		return nil, Refuse(Unprocessable, "OPENAPI_INVALID", "The operations cannot be node types: %v", err)
	}
	body, err := documentOf(api)
	if err != nil {
		return nil, err
	}
	before, err := documentOf(earlier)
	if err != nil {
		return nil, err
	}
	result.Kind, result.ID, result.Changed = string(kindAPI), api.ID, before.String() != body.String()
	result.reportAPI(offered, api, cmp.Or(earlier, &openapi.API{}))
	if result.Changed {
		detail := value.ObjectOf("operations", len(api.Operations), "base_url", api.BaseURL, "credential", api.Credential)
		err = s.audited(ctx, "api.save", api.ID, detail, func(tx *store.Tx) error { return tx.PutDocument(kindAPI, api.ID, body) })
		if st := stageOf(ctx); st != nil && err == nil {
			s.diffItems(ctx, result, kindAPI, before, body)
			err = st.putAPI(api, earlier)
		}
	}
	return &API{*api, store.Now()}, err
}

func (r *Imported) reportAPI(offered *openapi.Document, api, earlier *openapi.API) {
	for i := range api.Operations {
		r.NodeTypes = append(r.NodeTypes, api.TypeID(&api.Operations[i]))
	}
	for _, skipped := range offered.Skipped {
		if !api.Chosen || slices.ContainsFunc(earlier.Operations, func(o openapi.Operation) bool { return o.ID == skipped.ID }) {
			r.warn("%s", skipped)
		}
	}
	for _, o := range earlier.Operations {
		if id := api.TypeID(&o); !slices.Contains(r.NodeTypes, id) {
			r.warn("The node type %s is gone, so a workflow that uses it can no longer start.", id)
		}
	}
	if api.BaseURL == "" && slices.ContainsFunc(api.Operations, func(o openapi.Operation) bool { return o.Server == "" }) {
		r.warn("The document does not give its server's whole address. Give the API a base URL, or else each node a base_url.")
	}
}

// DeleteAPI removes one, with its node types. Runs that have begun keep them.
func (s *Service) DeleteAPI(ctx context.Context, id string) error {
	if _, err := Allow(ctx, AdministerNodeTypes); err != nil {
		return err
	}
	return s.audited(ctx, "api.delete", id, nil, func(tx *store.Tx) error {
		return instead(tx.DeleteDocument(kindAPI, id), store.ErrNotFound, noAPI(id))
	})
}
