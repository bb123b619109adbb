package pcre

import (
	"context"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// Match is one place where a pattern matched.
type Match struct {
	// Groups holds the groups by number. Group 0 is the whole match.
	Groups []Group
}

// Group is what one pair of parentheses captured.
type Group struct {
	Name string // Empty unless the pattern names the group.
	Text string
	// Start and End are byte offsets. Both are -1 unless Matched.
	Start, End int
	Matched    bool
}

// Text returns the whole match.
func (m Match) Text() string { return m.Groups[0].Text }

// Named returns the group with that name, and whether the pattern has one.
func (m Match) Named(name string) (Group, bool) {
	for _, group := range m.Groups {
		if name != "" && group.Name == name {
			return group, true
		}
	}
	return Group{}, false
}

// Match reports whether the pattern matches anywhere in text.
func (p *Pattern) Match(text string) (bool, error) {
	found, err := p.re.MatchString(text)
	if err != nil {
		return false, ErrTimeout
	}
	return found, nil
}

// FindAll returns the first limit matches, or all if limit is negative.
func (p *Pattern) FindAll(ctx context.Context, text string, limit int) ([]Match, error) {
	var matches []Match
	err := p.each(ctx, text, limit, func(m Match) error {
		matches = append(matches, m)
		return nil
	})
	return matches, err
}

func (p *Pattern) each(ctx context.Context, text string, limit int, visit func(Match) error) error {
	if limit == 0 {
		return nil
	}
	found, err := p.re.FindStringMatch(text)
	for ; found != nil && err == nil; found, err = p.re.FindNextMatch(found) {
		if err := ctx.Err(); err != nil {
			return err
		}
		groups := make([]Group, len(p.names))
		for i, captured := range found.Groups() {
			groups[i] = Group{Name: p.names[i], Start: -1, End: -1}
			if len(captured.Captures) > 0 {
				start, length := captured.ByteRange()
				groups[i] = Group{p.names[i], text[start : start+length], start, start + length, true}
			}
		}
		if err := visit(Match{groups}); err != nil {
			return err
		}
		if limit--; limit == 0 {
			return nil
		}
	}
	if err != nil {
		return ErrTimeout
	}
	return nil
}

var reference = regexp.MustCompile(`\\[\\$]|[\\$](\d\d?)|\$\{(\w+)\}`)

// Replace rewrites the first limit matches, or all if limit is negative, and
// counts them. In the replacement $1, \1 and ${1} stand for a group, ${name}
// for a named one, and \$ and \\ for those characters.
func (p *Pattern) Replace(ctx context.Context, text, replacement string, limit int) (replaced string, count int, err error) {
	references := reference.FindAllStringIndex(replacement, -1)
	var out strings.Builder
	copied := 0
	err = p.each(ctx, text, limit, func(m Match) error {
		out.WriteString(text[copied:m.Groups[0].Start])
		copied = m.Groups[0].End
		count++
		from := 0
		for _, at := range references {
			out.WriteString(replacement[from:at[0]])
			out.WriteString(m.expand(replacement[at[0]:at[1]]))
			if from = at[1]; out.Len() > MaxOutput {
				break
			}
		}
		out.WriteString(replacement[from:])
		if out.Len() > MaxOutput {
			return fmt.Errorf("the text after replacing is longer than %d MiB", MaxOutput>>20)
		}
		return nil
	})
	if err != nil {
		return "", 0, err
	}
	return out.String() + text[copied:], count, nil
}

func (m Match) expand(reference string) string {
	name := strings.Trim(reference[1:], "{}")
	if number, err := strconv.Atoi(name); err == nil {
		if number < len(m.Groups) {
			return m.Groups[number].Text
		}
		return ""
	}
	if reference[0] == '\\' {
		return name
	}
	if group, ok := m.Named(name); ok {
		return group.Text
	}
	return reference
}

// Split cuts text at each match. If limit is positive there are that many
// pieces at most, and the last holds the rest.
func (p *Pattern) Split(ctx context.Context, text string, limit int) ([]string, error) {
	var pieces []string
	from := 0
	err := p.each(ctx, text, max(limit, 0)-1, func(m Match) error {
		pieces = append(pieces, text[from:m.Groups[0].Start])
		from = m.Groups[0].End
		return nil
	})
	if err != nil {
		return nil, err
	}
	return append(pieces, text[from:]), nil
}
