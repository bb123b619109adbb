package node

import (
	"context"
	"fmt"

	"github.com/weirflow/weir/value"
)

const (
	// FindsRows is the capability of a processor with a [ProvidesCollection].
	FindsRows Capability = "provides_collection"
	// ConsumesCollection marks a node that calls [RowsFrom], and so needs a provider upstream.
	ConsumesCollection Capability = "consumes_collection"

	// OutputCollection holds a provider's [Collection].
	OutputCollection = "collection"
	// MostIncluded is the largest number of rows that a provider gives as one list.
	MostIncluded = 10_000
)

// Collection stands for many rows, without holding them.
type Collection struct {
	Count int `json:"count"`
	// Handle is all that the provider needs in order to load a row by its position.
	Handle any `json:"handle"`
}

// ProvidesCollection marks a node that gives a [Collection] in its output
// "collection", and loads one row of it. The node gets the settings "limit" and
// "include_data", and the outputs "count" and "items", and need not heed them itself.
type ProvidesCollection func(ctx context.Context, handle any, index int) (row any, found bool, err error)

func (f ProvidesCollection) apply(p *Processor) {
	p.loadRow = f
	FindsRows.apply(p)
}

// Rows is a collection, ready to be read.
type Rows struct {
	Count int
	// At loads a row as it is now. One that has gone since is not found.
	At func(index int) (row any, found bool, err error)
}

// Rows opens the output "collection" of a processor with a [ProvidesCollection].
func (p *Processor) Rows(ctx context.Context, collection *value.Object) *Rows {
	count, _ := collection.Get("count").(int64)
	return &Rows{int(count), func(index int) (any, bool, error) {
		row, found, err := p.loadRow(ctx, collection.Get("handle"), index)
		if found && err == nil {
			row, err = value.From(row)
		}
		return row, found, err
	}}
}

// Collector finds the collection that a job reads. Nodes use it through [RowsFrom].
type Collector interface {
	Rows(ctx context.Context) (*Rows, error)
}

// RowsFrom returns the collection that is wired into the node, or else the
// nearest upstream. It is nil for a node that iterates, and has a list of its own.
func RowsFrom(ctx context.Context) (*Rows, error) {
	if collector := JobFrom(ctx).Collector; collector != nil {
		return collector.Rows(ctx)
	}
	return nil, nil
}

func (p *Processor) injectCollection() {
	if p.loadRow == nil {
		return
	}
	setting := func(keywords ...any) *value.Object {
		return value.ObjectOf(append(keywords, "configurable", true, "connectable", true, "x-exposed-by-default", false)...)
	}
	p.parameters = withProperty(p.parameters, "limit", setting("type", "integer", "title", "Limit", "minimum", 0, "default", 0,
		"description", "The most rows to take, or 0 for all."))
	p.parameters = withProperty(p.parameters, "include_data", setting("type", "boolean", "title", "Include data", "default", false, "x-tool-default", true,
		"description", fmt.Sprintf("Also give the rows as one list, of at most %d. A tool does, unless this is set.", MostIncluded)))
	p.outputs = withProperty(p.outputs, "count", value.ObjectOf("type", "integer", "title", "Count", "description", "The number of rows."))
	p.outputs = withProperty(p.outputs, "items", value.ObjectOf("type", "array", "title", "Items", "description", "The rows, with include_data."))
	find := p.run
	p.run = func(ctx context.Context, params *value.Object) (*value.Object, error) {
		outputs, err := find(ctx, params)
		if err != nil {
			return outputs, err
		}
		return outputs, p.completeCollection(ctx, params, outputs)
	}
}

func (p *Processor) completeCollection(ctx context.Context, params, outputs *value.Object) error {
	collection := outputs.Object(OutputCollection).Clone()
	if limit, _ := params.Get("limit").(int64); limit > 0 && limit < int64(p.Rows(ctx, collection).Count) {
		collection.Set("count", limit)
	}
	rows := p.Rows(ctx, collection)
	outputs.Set(OutputCollection, collection)
	outputs.Set("count", int64(rows.Count))
	if params.Get("include_data") != true {
		return nil
	} else if rows.Count > MostIncluded {
		return &Error{Code: "too_many_rows", Message: fmt.Sprintf(
			"There are %d rows, and include_data gives at most %d. Set a limit, or go through the collection with a ForEach.", rows.Count, MostIncluded)}
	}
	items := make([]any, 0, rows.Count)
	for i := range rows.Count {
		if row, found, err := rows.At(i); err != nil {
			return err
		} else if found {
			items = append(items, row)
		}
	}
	outputs.Set("items", items)
	return nil
}
