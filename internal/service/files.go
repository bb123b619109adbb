package service

import (
	"bytes"
	"context"

	"github.com/weirflow/weir/internal/graph"
	"github.com/weirflow/weir/internal/graph/catalog"
	"github.com/weirflow/weir/internal/graph/manifest"
	"github.com/weirflow/weir/internal/graph/plan"
	"github.com/weirflow/weir/workflow"
)

// Checked is a workflow with all that is wrong with it.
type Checked struct {
	Document *workflow.Workflow
	Problems workflow.Problems
	// Plan is nil if any problem is an error.
	Plan *plan.Plan
}

// Catalog returns the node types as they stand.
func (s *Service) Catalog(ctx context.Context) (*catalog.Catalog, error) {
	if _, err := Allow(ctx, ViewNodeTypes, ViewWorkflows, ViewSchemas); err != nil {
		return nil, err
	}
	current, err := s.site(ctx)
	if err != nil {
		return nil, err
	}
	return current.catalog, nil
}

// Check validates a document exactly as publishing it would.
func (s *Service) Check(ctx context.Context, document *workflow.Workflow) (*Checked, error) {
	c, err := s.Catalog(ctx)
	if err != nil {
		return nil, err
	}
	compiled, problems := plan.Compile(document, c, s.engine.Expressions)
	return &Checked{document, problems, compiled}, nil
}

// Read turns a file in any format into a document, with its problems located in the file.
func (s *Service) Read(ctx context.Context, name string, data []byte) (*Checked, error) {
	c, err := s.Catalog(ctx)
	if err != nil {
		return nil, err
	}
	return s.read(c, name, data)
}

func (s *Service) read(c *catalog.Catalog, name string, data []byte) (*Checked, error) {
	parsed, err := workflow.Parse(name, data)
	if err != nil {
		return nil, err
	}
	return s.load(c, parsed), nil
}

func (s *Service) load(c *catalog.Catalog, parsed *workflow.Workflow) *Checked {
	loaded, compiled, problems := plan.Load(parsed, c, s.engine.Expressions)
	return &Checked{loaded, problems, compiled}
}

// Write returns a document as a file that behaves the same.
func (s *Service) Write(ctx context.Context, document *workflow.Workflow, format workflow.Format) ([]byte, error) {
	c, err := s.Catalog(ctx)
	if err != nil {
		return nil, err
	}
	return s.format(c, document, format)
}

// sameInShort reports whether two documents give one short file.
func (s *Service) sameInShort(c *catalog.Catalog, a, b *workflow.Workflow) bool {
	var texts [2][]byte
	for i, w := range []*workflow.Workflow{a, b} {
		stored, err := decode(encode(w)) // As an export would find it, whichever format it was read from.
		if err == nil {
			texts[i], err = s.format(c, stored, workflow.Short)
		}
		if err != nil {
			return false
		}
	}
	return bytes.Equal(texts[0], texts[1])
}

func (s *Service) format(c *catalog.Catalog, document *workflow.Workflow, format workflow.Format) ([]byte, error) {
	// People edit the short format, and an import would keep a snapshot that their edits had outdated.
	if format == workflow.Short && !interfaceDrifted(document, graph.Bind(document, c)) {
		document = document.Clone()
		manifest.Forget(document)
	}
	data, err := plan.Convert(document, c, s.engine.Expressions, format)
	if err != nil {
		return nil, Refuse(Unprocessable, "CANNOT_CONVERT", "The workflow cannot be written in that format: %v", err)
	}
	return data, nil
}
