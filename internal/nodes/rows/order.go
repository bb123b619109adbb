package rows

import (
	"bytes"
	"cmp"
	"slices"

	"golang.org/x/text/collate"
	"golang.org/x/text/language"
)

// SortKey is what each item is sorted by, in the order of the items.
type SortKey struct {
	Values     []any
	Descending bool
}

// Sort returns the items in the order of the first key, then of the next, and
// then in the order they had. Numbers, also those in text, come before other
// text, which is in a dictionary's order. Null is last in either direction.
func Sort(items []any, keys ...SortKey) []any {
	ranks := make([][]rank, len(keys))
	for k, key := range keys {
		ranks[k] = ranksOf(key.Values)
	}
	places := make([]int, len(items))
	for i := range places {
		places[i] = i
	}
	slices.SortFunc(places, func(i, j int) int {
		for k, key := range keys {
			a, b := &ranks[k][i], &ranks[k][j]
			if key.Descending && a.kind != nullKind && b.kind != nullKind {
				a, b = b, a
			}
			if order := a.compare(b); order != 0 {
				return order
			}
		}
		return cmp.Compare(i, j)
	})
	sorted := make([]any, len(items))
	for i, place := range places {
		sorted[i] = items[place]
	}
	return sorted
}

const (
	numberKind = iota
	textKind
	nullKind
)

type rank struct {
	kind   int
	number any
	text   []byte
}

func ranksOf(values []any) []rank {
	ranks := make([]rank, len(values))
	dictionary, buffer := collate.New(language.Und), &collate.Buffer{}
	for i, v := range values {
		switch n, isNumber := Number(v); {
		case isNumber:
			ranks[i] = rank{kind: numberKind, number: n}
		case v == nil:
			ranks[i] = rank{kind: nullKind}
		default:
			ranks[i] = rank{kind: textKind, text: dictionary.KeyFromString(buffer, Text(v))}
		}
	}
	return ranks
}

func (r *rank) compare(other *rank) int {
	if r.kind == numberKind && other.kind == numberKind {
		return CompareNumbers(r.number, other.number)
	}
	return cmp.Or(cmp.Compare(r.kind, other.kind), bytes.Compare(r.text, other.text))
}
