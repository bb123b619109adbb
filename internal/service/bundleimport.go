package service

import (
	"cmp"
	"context"
	"crypto/ed25519"
	"encoding/base64"
	"fmt"
	"slices"

	"github.com/weirflow/weir/internal/document"
	"github.com/weirflow/weir/value"
	"github.com/weirflow/weir/workflow"
)

// BundleOptions says how a bundle is taken.
type BundleOptions struct {
	// ConfirmUntrusted takes one that no trusted publisher has signed, if the caller may say so.
	ConfirmUntrusted bool
	DryRun           bool
}

// Signature says who has signed a bundle.
type Signature struct {
	Status    string `json:"status" enum:"trusted,untrusted,unsigned,invalid"`
	Publisher string `json:"publisher" doc:"The name under which its key is trusted. Otherwise it is only what the bundle claims."`
	PublicKey string `json:"public_key,omitzero"`
}

// Capabilities are the processors that a bundle needs.
type Capabilities struct {
	Required []string `json:"required"`
	Missing  []string `json:"missing"`
}

// BundleRefusal has what FlowDrop's door adds to a refusal (STORE-9).
type BundleRefusal struct {
	*Refusal
	Signature *Signature
	Hint      string
	Manifest  *Capabilities
}

func (r *BundleRefusal) Unwrap() error { return r.Refusal }

// BundleReport says what a bundle has brought.
type BundleReport struct {
	// ID is that of its main workflow.
	ID string
	// Main is nil after a dry run.
	Main      *Workflow
	Signature Signature
	Items     []Imported
}

// because makes a refusal with one detail, since each names its cause (OPEN-19).
func because(reason Reason, code, message, locator, format string, args ...any) *Refusal {
	return &Refusal{Reason: reason, Code: code, Message: message, Problems: workflow.Problems{
		{Code: code, Severity: workflow.Error, Locator: locator, Message: fmt.Sprintf(format, args...)},
	}}
}

func unsupportedBundle(locator, format string, args ...any) *Refusal {
	return because(Unprocessable, "UNSUPPORTED_FORMAT", "Unsupported bundle format", locator, format, args...)
}

// ReadBundle parses a bundle's file.
func ReadBundle(data []byte) (*value.Object, error) {
	parsed, err := document.Parse(data)
	if err != nil {
		return nil, unsupportedBundle("format", "The bundle cannot be read, and may have been cut short: %v", err)
	}
	envelope, _ := parsed.Value.(*value.Object)
	return envelope, nil
}

// ImportBundle passes the gates in STORE-9's order. All its writes are rehearsed first, and then made in one transaction.
func (s *Service) ImportBundle(ctx context.Context, envelope *value.Object, options BundleOptions) (*BundleReport, error) {
	if _, err := Allow(ctx, CreateWorkflows); err != nil {
		return nil, err
	} else if _, err := Allow(ctx, PublishWorkflows); err != nil {
		return nil, err
	}
	payload := envelope.Object("payload")
	if envelope.Get("format") != bundleFormat {
		return nil, unsupportedBundle("format", "A bundle's format is %q, and this one's is %.80q.", bundleFormat, value.Text(envelope.Get("format")))
	} else if payload.Object("flow") == nil {
		return nil, unsupportedBundle("payload.flow", "The bundle holds no workflow.")
	}
	signature, err := s.verify(ctx, envelope)
	if err != nil {
		return nil, err
	} else if err := checkTrust(ActorOf(ctx), signature, options.ConfirmUntrusted); err != nil {
		return nil, err
	}
	staged, st, err := s.newStage(ctx, true)
	if err != nil {
		return nil, err
	}
	b := &unpacker{importer: &importer{Service: s, stage: st, onlyNew: true}}
	if err := b.unpack(staged, payload); err != nil {
		return nil, err
	} else if err := b.take(staged, b.parts); err != nil {
		return nil, err
	} else if err := b.verdict(); err != nil {
		return nil, err
	}
	report := &BundleReport{ID: b.main.ID, Signature: signature}
	if !options.DryRun {
		detail := value.ObjectOf("signature", signature.Status, "publisher", signature.Publisher, "public_key", signature.PublicKey)
		if err := s.audited(ctx, "bundle.import", report.ID, detail, st.perform); err != nil {
			return nil, err
		}
		main, err := s.workflow(ctx, report.ID, Published)
		if report.Main, err = s.shown(ctx, main, err); err != nil {
			return nil, err
		}
	}
	for _, p := range slices.Concat(b.kept, b.parts) {
		if p.kind == kindWorkflow && !options.DryRun { // Only now are there addresses.
			err = cmp.Or(err, s.listHooks(ctx, st.catalog.Catalog, p.workflow, p.Imported))
		}
		report.Items = append(report.Items, *p.Imported)
	}
	return report, err
}

func (s *Service) verify(ctx context.Context, envelope *value.Object) (Signature, error) {
	given, payload := envelope.Object("signature"), envelope.Object("payload")
	found := Signature{Status: "unsigned", Publisher: fmt.Sprintf("%.128s", payload.Text("publisher"))}
	if isHollow(envelope.Get("signature")) {
		return found, nil
	}
	key, keyErr := base64.StdEncoding.DecodeString(given.Text("public_key"))
	signed, err := base64.StdEncoding.DecodeString(given.Text("value"))
	if cmp.Or(keyErr, err) != nil || given.Text("algorithm") != bundleAlgorithm || len(key) != ed25519.PublicKeySize || !ed25519.Verify(key, signedBytes(payload), signed) {
		found.Status = "invalid"
		return found, nil
	}
	found.Status, found.PublicKey = "untrusted", base64.StdEncoding.EncodeToString(key)
	trusted, err := s.publishers(ctx)
	for _, p := range append(trusted, Publisher{Name: "this site", PublicKey: s.publicKey()}) {
		if p.PublicKey == found.PublicKey {
			found.Status, found.Publisher = "trusted", p.Name
		}
	}
	return found, err
}

// checkTrust lets nobody confirm a bundle that was changed after it was signed.
func checkTrust(actor *Actor, signature Signature, confirmed bool) error {
	code, cause := "BUNDLE_UNTRUSTED", "The bundle is not signed."
	hint := "If you know where it comes from, confirm the import."
	switch {
	case signature.Status == "invalid":
		code, cause, hint = "BUNDLE_TAMPERED", "The bundle's signature does not match what it holds.", "It was changed or damaged after it was signed. Export it again."
	case signature.Status == "trusted" || confirmed && actor.May(AdministerPublishers):
		return nil
	case !actor.May(AdministerPublishers):
		hint = fmt.Sprintf("Trusting its publisher, or confirming the import, needs the permission %q.", AdministerPublishers)
	case signature.Status == "untrusted":
		hint = "If you know where it comes from, add that key to the trusted publishers, or confirm the import."
	}
	if signature.Status == "untrusted" {
		cause = fmt.Sprintf("The bundle says that it comes from %q. Its key, %s, is not trusted here.", signature.Publisher, signature.PublicKey)
	}
	refusal := because(Forbidden, code, "Bundle publisher is not trusted", "signature", "%s", cause)
	refusal.Problems[0].Hint = hint
	return &BundleRefusal{Refusal: refusal, Signature: &signature, Hint: hint}
}
