package doctest

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var notInAnchors = regexp.MustCompile(`[^\pL\pN _-]`)

// anchors are made as GitHub makes them.
func (p page) anchors() (anchors []string) {
	seen := map[string]int{}
	for _, heading := range p.headings {
		anchor := strings.ReplaceAll(notInAnchors.ReplaceAllString(strings.ToLower(heading), ""), " ", "-")
		if seen[anchor]++; seen[anchor] > 1 {
			anchor = fmt.Sprint(anchor, "-", seen[anchor]-1)
		}
		anchors = append(anchors, anchor)
	}
	return anchors
}

func TestEveryLinkLeadsSomewhere(t *testing.T) {
	t.Parallel()
	pages, anchors := manual(t), map[string][]string{}
	for _, p := range pages {
		anchors[p.path] = p.anchors()
	}
	for _, p := range pages {
		for _, link := range p.links {
			if strings.Contains(link, "://") {
				continue
			}
			file, anchor, hasAnchor := strings.Cut(link, "#")
			target := p.path
			if file != "" {
				target = filepath.Join(filepath.Dir(p.path), file)
			}
			if _, err := os.Stat(target); err != nil || hasAnchor && !slices.Contains(anchors[target], anchor) {
				t.Errorf("%s: %s leads nowhere", p.name, link)
			}
		}
	}
}

func TestTheIndexHasEveryPage(t *testing.T) {
	t.Parallel()
	index := docsPage(t, "README.md")
	for _, p := range manual(t) {
		if filepath.Dir(p.path) == filepath.Dir(index.path) && p.path != index.path && !slices.Contains(index.links, filepath.Base(p.path)) {
			t.Errorf("%s does not list %s", index.name, p.name)
		}
	}
}
