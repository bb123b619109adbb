package v1

import (
	"context"
	"net/http"
	"time"

	"github.com/weirflow/weir/internal/api"
	"github.com/weirflow/weir/internal/service"
)

// BundleRequest has a bundle as text, so that no client's JSON can alter what was signed.
type BundleRequest struct {
	Text             string `json:"text"`
	ConfirmUntrusted bool   `json:"confirm_untrusted,omitzero" doc:"Take it although no trusted publisher has signed it. That needs administer trusted publishers."`
	DryRun           bool   `json:"dry_run,omitzero" doc:"Judge it, and write nothing."`
}

// BundleReport says what a bundle has brought.
type BundleReport struct {
	ID        string            `json:"id" doc:"That of its main workflow."`
	Signature service.Signature `json:"signature"`
	Items     []Imported        `json:"items"`
}

// Publisher is a site whose bundles are trusted.
type Publisher struct {
	Name      string    `json:"name"`
	PublicKey string    `json:"public_key"`
	ChangedAt time.Time `json:"changed_at"`
}

// PublisherList has them by name.
type PublisherList struct {
	OwnKey string      `json:"own_key" doc:"This site's public key, which it always trusts."`
	Items  []Publisher `json:"items"`
}

// PublisherChange is a publisher's key.
type PublisherChange struct {
	PublicKey string `json:"public_key" doc:"An Ed25519 key, in base64."`
}

// ByPublisher is the input of an operation on one.
type ByPublisher struct {
	Name string `path:"name"`
}

func publisherOf(p service.Publisher) Publisher {
	return Publisher{p.Name, p.PublicKey, timeOf(p.ChangedAt)}
}

func (d *doors) bundles() {
	admin := service.Need{service.AdministerPublishers}
	add(d, door{route: "GET /workflows/{id}/bundle", id: "exportBundle", summary: "Sign a published workflow, with all that it uses", need: service.Need{service.ViewWorkflows}},
		func(ctx context.Context, in *ByID) (*ExportedFile, error) {
			data, notes, err := d.ExportBundle(ctx, in.ID)
			return &ExportedFile{File{in.ID + ".bundle.json", string(data)}, notes}, err
		})
	add(d, door{route: "POST /bundles", id: "importBundle", summary: "Take all of a bundle, or nothing", need: service.Need{service.CreateWorkflows}, inflates: true}, d.importBundle)
	add(d, door{route: "GET /publishers", id: "listPublishers", summary: "List the trusted publishers, and this site's key", need: service.PublishersNeed},
		func(ctx context.Context, _ *nothing) (*PublisherList, error) {
			own, trusted, err := d.Publishers(ctx)
			return &PublisherList{own, api.Project(trusted, publisherOf)}, err
		})
	add(d, door{route: "PUT /publishers/{name}", id: "trustPublisher", summary: "Trust the bundles that a key has signed", need: admin},
		func(ctx context.Context, in *struct {
			ByPublisher
			Body PublisherChange
		},
		) (Publisher, error) {
			publisher, err := d.TrustPublisher(ctx, in.Name, in.Body.PublicKey)
			return publisherOf(publisher), err
		})
	add(d, door{route: "DELETE /publishers/{name}", id: "deletePublisher", summary: "End the trust in a publisher", need: admin, status: http.StatusNoContent},
		func(ctx context.Context, in *ByPublisher) (*nothing, error) {
			return nil, d.DeletePublisher(ctx, in.Name)
		})
}

func (d *doors) importBundle(ctx context.Context, in *struct{ Body BundleRequest }) (*BundleReport, error) {
	envelope, err := service.ReadBundle([]byte(in.Body.Text))
	if err != nil {
		return nil, err
	}
	report, err := d.ImportBundle(ctx, envelope, service.BundleOptions{ConfirmUntrusted: in.Body.ConfirmUntrusted, DryRun: in.Body.DryRun})
	if err != nil {
		return nil, err
	}
	return &BundleReport{report.ID, report.Signature, api.Project(report.Items, ImportedOf)}, nil
}
