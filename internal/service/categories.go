package service

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/weirflow/weir/value"
)

// Category is a group of node types in the editor's palette. Its JSON form is a stored format.
type Category struct {
	ID          string `json:"id"`
	Label       string `json:"label"`
	Icon        string `json:"icon" required:"false"`
	Color       string `json:"color" required:"false"`
	Description string `json:"description" required:"false"`
	// Weight orders the list, lightest first.
	Weight  int  `json:"weight" required:"false"`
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
	{ID: "ai", Label: "Models", Icon: "mdi:creation", Color: "#7c3aed", Description: "Calls to a model, and the documents that it can draw on."},
	{ID: "agents", Label: "Agents", Icon: "mdi:robot-outline", Color: "#c026d3", Description: "Models that use tools, and the parts of their loop."},
	{ID: "memories", Label: "Conversation", Icon: "mdi:forum-outline", Color: "#a16207", Description: "What has been said so far."},
	{ID: "memory", Label: "Memory", Icon: "mdi:database-outline", Color: "#b45309", Description: "What is kept between steps, runs and turns."},
	{ID: "forms", Label: "Forms", Icon: "mdi:form-select", Color: "#059669", Description: "Forms' entries, and what happens to them."},
	{ID: "tools", Label: "Tools", Icon: "mdi:wrench", Color: "#2563eb", Description: "Calls to other systems."},
	{ID: "coding", Label: "Coding", Icon: "mdi:source-branch", Color: "#475569", Description: "Programs, git worktrees, coding agents and their gates."},
	{ID: "connectors", Label: "Connectors", Icon: "mdi:power-plug-outline", Color: "#0f766e", Description: "Slack, GitHub, Telegram and Google Sheets."},
	{ID: "apis", Label: "APIs", Icon: "mdi:api", Color: "#1d4ed8", Description: "The operations of the APIs that are imported."},
	{ID: "mcp", Label: "MCP", Icon: "mdi:connection", Color: "#0369a1", Description: "The tools of the MCP servers that are set up."},
	{ID: "human_in_loop", Label: "People", Icon: "mdi:account-question", Color: "#dc2626", Description: "Questions and approvals."},
	{ID: "timing", Label: "Timing", Icon: "mdi:timer-sand", Color: "#4f46e5", Description: "Delays, schedules and rate limits."},
	{ID: "helpers", Label: "Helpers", Icon: "mdi:puzzle", Color: "#64748b", Description: "Notes, logs and other small things."},
}

// Categories are the built-in ones and the site's own.
var Categories = &ItemKind[Category]{
	kind: kindCategory, noun: "category", code: "CATEGORY", filePrefix: "flowdrop_node_category.flowdrop_node_category.",
	View: ViewCategories, Change: AdministerCategories,
	builtIn: func(*site) (map[string]*value.Object, error) {
		categories := slices.Clone(builtInCategories)
		for i := range categories {
			categories[i].Weight, categories[i].Enabled = 10*i, true
		}
		return documentsByID(categories)
	},
	admit: func(_ context.Context, _ *Service, c *itemChange[Category]) error {
		if c.after != nil && strings.TrimSpace(c.after.Label) == "" {
			return Refuse(Unprocessable, "CATEGORY_INVALID", "A category needs a label.")
		}
		return nil
	},
	fromExport: func(document *value.Object, _ func(string, ...any)) { foldStatus(document) },
}

// Categories lists them in the palette's order, with one made up for each that
// a node type names and nobody has defined.
func (s *Service) Categories(ctx context.Context) ([]Category, error) {
	items, err := Categories.On(s).List(ctx)
	if err != nil {
		return nil, err
	}
	current, err := s.site(ctx)
	if err != nil {
		return nil, err
	}
	var categories []Category
	for _, item := range items {
		categories = append(categories, item.Definition)
	}
	for _, t := range current.catalog.Offered() {
		words := []rune(strings.ReplaceAll(t.Category, "_", " "))
		if len(words) > 0 && !slices.ContainsFunc(categories, func(c Category) bool { return c.ID == t.Category }) {
			label := strings.ToUpper(string(words[0])) + string(words[1:])
			categories = append(categories, Category{ID: t.Category, Label: label, Icon: "mdi:shape", Color: "#64748b", Weight: 10 * len(builtInCategories), Enabled: true})
		}
	}
	slices.SortFunc(categories, func(a, b Category) int { return cmp.Or(cmp.Compare(a.Weight, b.Weight), cmp.Compare(a.ID, b.ID)) })
	return categories, nil
}
