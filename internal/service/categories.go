package service

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/weirflow/weir/value"
)

// Category is a group of node types in the editor's palette. Its JSON form is a stored format.
type Category struct {
	ID          string `json:"id"`
	Label       string `json:"label"`
	Icon        string `json:"icon"`
	Color       string `json:"color"`
	Description string `json:"description"`
	// Weight orders the list, lightest first.
	Weight  int  `json:"weight"`
	Enabled bool `json:"enabled"`
}

var builtInCategories = []Category{
	{ID: "inputs", Label: "Inputs", Icon: "mdi:import", Color: "#16a34a", Description: "Where a run starts, and what it is given."},
	{ID: "outputs", Label: "Outputs", Icon: "mdi:export", Color: "#0d9488", Description: "What a run gives back."},
	{ID: "logic", Label: "Logic", Icon: "mdi:source-branch", Color: "#9333ea", Description: "Branches, loops and joins."},
	{ID: "data", Label: "Data", Icon: "mdi:code-json", Color: "#ea580c", Description: "Picking and reshaping values."},
	{ID: "lists", Label: "Lists", Icon: "mdi:format-list-bulleted", Color: "#ca8a04", Description: "Filtering, sorting and summing."},
	{ID: "processing", Label: "Processing", Icon: "mdi:cog", Color: "#0891b2", Description: "Text, numbers and dates."},
	{ID: "prompts", Label: "Prompts", Icon: "mdi:text-box-edit", Color: "#db2777", Description: "Text made from templates."},
	{ID: "tools", Label: "Tools", Icon: "mdi:wrench", Color: "#2563eb", Description: "Calls to other systems."},
	{ID: "human_in_loop", Label: "People", Icon: "mdi:account-question", Color: "#dc2626", Description: "Questions and approvals."},
	{ID: "helpers", Label: "Helpers", Icon: "mdi:puzzle", Color: "#64748b", Description: "Notes, logs and other small things."},
}

// Categories lists the built-in ones, those that are stored, and any other that a node type names.
func (s *Service) Categories(ctx context.Context) ([]Category, error) {
	if _, err := Allow(ctx, ViewCategories); err != nil {
		return nil, err
	}
	current, err := s.site(ctx)
	if err != nil {
		return nil, err
	}
	stored, err := s.store.Documents(ctx, kindCategory)
	if err != nil {
		return nil, err
	}
	byID := map[string]Category{}
	for _, t := range current.catalog.Offered() {
		if words := []rune(strings.ReplaceAll(t.Category, "_", " ")); len(words) > 0 {
			label := strings.ToUpper(string(words[0])) + string(words[1:])
			byID[t.Category] = Category{ID: t.Category, Label: label, Icon: "mdi:shape", Color: "#64748b", Weight: 10 * len(builtInCategories), Enabled: true}
		}
	}
	for i, c := range builtInCategories {
		c.Weight, c.Enabled = 10*i, true
		byID[c.ID] = c
	}
	for _, document := range stored {
		var c Category
		if err := value.Decode(document.Body, &c); err != nil {
			return nil, err
		}
		byID[c.ID] = c
	}
	return slices.SortedFunc(maps.Values(byID), func(a, b Category) int {
		return cmp.Or(cmp.Compare(a.Weight, b.Weight), cmp.Compare(a.ID, b.ID))
	}), nil
}
