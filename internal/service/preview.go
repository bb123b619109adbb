package service

import (
	"context"
	"time"

	"github.com/weirflow/weir/internal/lang"
	"github.com/weirflow/weir/internal/lang/tags"
	"github.com/weirflow/weir/value"
)

const previewPatience = 2 * time.Second

// Preview asks what a setting's text would come to, on values that the caller gives.
type Preview struct {
	Text string
	// Engine is empty for a text whose flow tags are to be filled in.
	Engine     string
	Autoescape bool
	// Place is the setting's "x-flow-tags".
	Place string
	// Data is what an expression reads. For tags it has "inputs", "run", "item",
	// and under "node" each node's outputs, by the name that the tag uses.
	Data any
}

// Previewed is a result, or else why there is none.
type Previewed struct {
	Value any
	Fault error
}

// Preview runs no node and reads no secret: one stands for itself, by name.
func (s *Service) Preview(ctx context.Context, p Preview) (*Previewed, error) {
	if _, err := Allow(ctx, EditWorkflows); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, previewPatience)
	defer cancel()
	v, fault := s.fillIn(ctx, p)
	if fault == nil && p.Engine != "" {
		v, fault = evaluatePreview(ctx, p, value.Text(v))
	}
	if fault != nil && ctx.Err() != nil {
		return nil, Refuse(Unprocessable, "PREVIEW_TOO_SLOW", "A preview may take at most %v.", previewPatience)
	}
	return &Previewed{v, fault}, nil
}

func (s *Service) fillIn(ctx context.Context, p Preview) (any, error) {
	options := tags.Options{FlowTags: p.Engine == "", Items: p.Place == string(tags.Item)}
	if !options.Items {
		options.Place = tags.Place(p.Place)
	}
	template := tags.Parse(p.Text, options)
	if template == nil {
		return p.Text, nil
	}
	v, _, err := template.Resolve(func(ref *tags.Ref) (any, bool, error) {
		root := []string{string(ref.Root)}
		switch ref.Root {
		case tags.Secrets:
			return "secrets." + ref.Path[0], true, nil
		case tags.Vars:
			text, err := s.engine.Vault.Var(ctx, ref.Path[0])
			return text, true, err
		case tags.Node:
			root = append(root, ref.Node)
		}
		v, found := tags.Walk(p.Data, append(root, ref.Path...))
		return v, found, nil
	})
	return v, err
}

// evaluatePreview keeps out of the runs' cache, which each keystroke would otherwise enter.
func evaluatePreview(ctx context.Context, p Preview, source string) (any, error) {
	return lang.Evaluate(ctx, p.Engine, source, p.Data, lang.Options{Now: time.Now, Raw: !p.Autoescape})
}
