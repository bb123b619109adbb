package engine

import (
	"cmp"
	"encoding/base64"
	"html"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/weirflow/weir/internal/sched"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

// Masked stands for a secret in all that is shown.
const Masked = "<secret>"

// Mask hides secrets, as they are and in the encodings that a request, a message or a diff
// gives them. A nil mask hides nothing.
type Mask struct {
	replacer *strings.Replacer
	// forms are what it replaces, the longest first.
	forms []string
}

// NewMask returns nil for no secrets.
func NewMask(secrets []Secret) *Mask {
	var forms, pairs []string
	for _, secret := range secrets {
		forms = append(forms, encodings(secret.Value)...)
	}
	// The first match wins, so a secret that holds another must come before it.
	slices.SortFunc(forms, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	forms = slices.DeleteFunc(slices.Compact(forms), func(form string) bool { return len(form) < ShortestSecret })
	for _, form := range forms {
		pairs = append(pairs, form, Masked)
	}
	if pairs == nil {
		return nil
	}
	return &Mask{strings.NewReplacer(pairs...), forms}
}

var percentEscape = regexp.MustCompile(`%[0-9A-F]{2}`)

func encodings(secret string) []string {
	query, quoted, inMessage := url.QueryEscape(secret), value.JSON(secret), strconv.Quote(secret)
	quoted, inMessage = quoted[1:len(quoted)-1], inMessage[1:len(inMessage)-1]
	forms := []string{
		secret, strings.TrimSpace(secret), inMessage, quoted, strings.ReplaceAll(quoted, "/", `\/`), html.EscapeString(secret),
		query, strings.ReplaceAll(query, "+", "%20"), percentEscape.ReplaceAllStringFunc(query, strings.ToLower), url.PathEscape(secret),
	}
	for _, inDiff := range []string{"\n+", "\n-", "\n "} {
		forms = append(forms, strings.ReplaceAll(strings.TrimSpace(secret), "\n", inDiff))
	}
	for _, encoding := range []*base64.Encoding{base64.RawStdEncoding, base64.RawURLEncoding} {
		forms = append(forms, encoding.EncodeToString([]byte(secret)))
		// Inside a longer text, as in "user:secret", it may start at any of three offsets.
		for offset := range 3 {
			encoded := encoding.EncodeToString([]byte(strings.Repeat(" ", offset) + secret))
			forms = append(forms, encoded[min((offset*8+5)/6, (offset+len(secret))*8/6):(offset+len(secret))*8/6])
		}
	}
	return forms
}

// Text masks a text.
func (m *Mask) Text(text string) string {
	if m == nil {
		return text
	}
	return m.replacer.Replace(text)
}

// Value masks any value.
func (m *Mask) Value(v any) any {
	if m == nil {
		return v
	}
	return m.value(v)
}

func (m *Mask) value(v any) any {
	switch v := v.(type) {
	case string:
		return m.Text(v)
	case int64, float64:
		if text := value.Text(v); m.Text(text) != text {
			return m.Text(text)
		}
	case []any:
		return each(v, m.value)
	case *value.Object:
		return m.object(v)
	}
	return v
}

func (m *Mask) object(o *value.Object) *value.Object {
	if o == nil {
		return nil
	}
	hidden := value.NewObject(o.Len())
	for key, v := range o.All() {
		hidden.Set(m.Text(key), m.value(v))
	}
	return hidden
}

// each maps a list, and keeps nil apart from empty.
func each[T any](list []T, change func(T) T) []T {
	changed := slices.Clone(list)
	for i := range changed {
		changed[i] = change(changed[i])
	}
	return changed
}

// edited returns a changed copy, or nil for nil.
func edited[T any](original *T, edit func(*T)) *T {
	if original == nil {
		return nil
	}
	changed := *original
	edit(&changed)
	return &changed
}

// Object masks an object's keys and values.
func (m *Mask) Object(o *value.Object) *value.Object {
	if m == nil {
		return o
	}
	return m.object(o)
}

func (m *Mask) failure(f *Failure) *Failure {
	if m == nil {
		return f
	}
	return edited(f, func(f *Failure) { f.Message, f.Details = m.Text(f.Message), m.object(f.Details) })
}

// Question masks a question.
func (m *Mask) Question(q *Question) *Question {
	if m == nil {
		return q
	}
	return edited(q, func(q *Question) {
		q.Message, q.Placeholder, q.ConfirmLabel, q.CancelLabel = m.Text(q.Message), m.Text(q.Placeholder), m.Text(q.ConfirmLabel), m.Text(q.CancelLabel)
		q.Default, q.Schema, q.Options = m.value(q.Default), m.object(q.Schema), slices.Clone(q.Options)
		for i := range q.Options {
			o := &q.Options[i]
			o.Value, o.Label, o.Description = m.value(o.Value), m.Text(o.Label), m.Text(o.Description)
		}
		q.Changes = each(q.Changes, func(c node.Change) node.Change {
			return node.Change{Field: m.Text(c.Field), Label: m.Text(c.Label), Original: m.value(c.Original), Proposed: m.value(c.Proposed)}
		})
		q.Diff = edited(q.Diff, func(d *node.Diff) {
			d.Patch, d.Files = m.Text(d.Patch), each(d.Files, func(f node.DiffFile) node.DiffFile { f.Path = m.Text(f.Path); return f })
			d.Evidence = each(d.Evidence, func(v node.Evidence) node.Evidence { v.Comments, v.By = m.Text(v.Comments), m.Text(v.By); return v })
		})
		q.Gate = edited(q.Gate, func(g *Gate) { g.Arguments = m.object(g.Arguments) })
	})
}

// Record masks all that a record carries from nodes and callers.
func (m *Mask) Record(record *Record) *Record {
	if m == nil {
		return record
	}
	return edited(record, func(r *Record) {
		r.Secrets, r.Outputs, r.Value, r.Failure = nil, m.object(r.Outputs), m.value(r.Value), m.failure(r.Failure)
		r.Logs = each(r.Logs, m.Text)
		r.Progress = each(r.Progress, func(p node.TranscriptEntry) node.TranscriptEntry {
			p.Text, p.Data = m.Text(p.Text), m.object(p.Data)
			return p
		})
		r.Warnings, r.Replies, r.Step = each(r.Warnings, m.Text), each(r.Replies, m.Text), m.Text(r.Step)
		r.Question, r.Launch, r.Response = m.Question(r.Question), edited(r.Launch, m.launch), m.response(r.Response)
		r.Children = edited(r.Children, func(c *Children) { c.Inputs, c.Kept = each(c.Inputs, m.object), each(c.Kept, m.child) })
		r.Calls, r.Call = each(r.Calls, m.toolCall), m.openCall(r.Call)
		r.Artifacts = each(r.Artifacts, func(a node.Artifact) node.Artifact { a.Payload = m.value(a.Payload); return a })
		r.Child = edited(r.Child, func(c *node.Child) { *c = m.child(*c) })
	})
}

func (m *Mask) toolCall(c ToolCall) ToolCall {
	c.Arguments, c.Refusal = m.object(c.Arguments), m.Text(c.Refusal)
	return c
}

func (m *Mask) openCall(c *ToolCall) *ToolCall {
	return edited(c, func(c *ToolCall) { *c = m.toolCall(*c) })
}

func (m *Mask) child(c node.Child) node.Child {
	c.Outputs, c.Error, c.Warnings = m.Object(c.Outputs), m.Object(c.Error), each(c.Warnings, m.Text)
	return c
}

func (m *Mask) launch(l *Launch) {
	l.Inputs, l.Event, l.State = m.object(l.Inputs), m.object(l.Event), m.object(l.State)
	l.Message = edited(l.Message, func(message *string) { *message = m.Text(*message) })
	l.Labels = each(l.Labels, func(label Label) Label { return Label{label.Name, m.Text(label.Value)} })
	l.Reuse, l.Pinned = nil, nil // Each is shown as its job's outcome.
}

func (m *Mask) summary(s Summary) Summary {
	if m != nil {
		s.Outputs, s.Failure, s.Response = m.object(s.Outputs), m.failure(s.Failure), m.response(s.Response)
		s.Warnings = each(s.Warnings, func(w sched.Warning) sched.Warning { return sched.Warning{Node: w.Node, Message: m.Text(w.Message)} })
		s.Unfinished = each(s.Unfinished, func(j OpenJob) OpenJob { j.Call = m.openCall(j.Call); return j })
		s.Nodes = each(s.Nodes, func(n NodeStats) NodeStats { n.Failure = m.failure(n.Failure); return n })
	}
	return s
}
