package files

import (
	"cmp"
	"context"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"

	"github.com/weirflow/weir/internal/nodes/size"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

type htmlExtractIn struct {
	Source
	Selector string        `json:"selector" default:"html" doc:"A CSS selector. Each element that it matches is a row."`
	Fields   *value.Object `json:"fields" doc:"By name, a selector inside the row, which gives its first match's text. Add @href for an attribute, @html for the markup, and [] for a list of all matches. An empty selector is the row itself. With none, a row has its text."`
	BaseURL  string        `json:"base_url" title:"Base URL" node:"hidden" doc:"The page's address. With it, href and src are whole addresses."`
}

type htmlExtractOut struct {
	Rows []any `json:"rows" doc:"An object for each match. A field that matches nothing is null."`
}

// field is one entry of "fields". Its selector is nil for the row itself.
type field struct {
	name, attribute string
	selector        cascadia.Matcher
	isList          bool
}

var fieldSyntax = regexp.MustCompile(`(?s)^(.*?)\s*(?:@([\w:.-]+))?\s*(\[])?\s*$`)

func htmlExtract() *node.Processor {
	return node.New("weir:html_extract", extractHTML, node.ResolvesFlowTags, node.ValidatesSettings(checkSelectors),
		describe("Extract from HTML", "mdi:language-html5", "Picks rows and fields out of a page, by CSS selector."))
}

func checkSelectors(settings *value.Object, _ node.Expressions) (findings []node.Finding) {
	if _, err := parseSelector(settings.Text("selector")); err != nil && settings.Text("selector") != "" {
		findings = append(findings, node.Finding{Setting: "selector", Message: err.Error(), Warning: true})
	}
	if _, err := parseFields(settings.Object("fields")); err != nil {
		findings = append(findings, node.Finding{Setting: "fields", Message: err.Error(), Warning: true})
	}
	return findings
}

func parseSelector(text string) (cascadia.Matcher, error) {
	selector, err := cascadia.ParseGroup(text)
	if err != nil {
		return nil, node.Invalid("%.80q is not a CSS selector: %v.", text, err)
	}
	return selector, nil
}

func parseFields(given *value.Object) (fields []field, err error) {
	if given.Len() == 0 {
		return []field{{name: "text"}}, nil
	}
	for name, v := range given.All() {
		text, isText := v.(string)
		if !isText {
			return nil, node.Invalid(`The field %.80q must be a selector, such as "a@href".`, name)
		}
		parts := fieldSyntax.FindStringSubmatch(text)
		f := field{name: name, attribute: strings.ToLower(parts[2]), isList: parts[3] != ""}
		if parts[1] != "" {
			if f.selector, err = parseSelector(parts[1]); err != nil {
				return nil, err
			}
		}
		fields = append(fields, f)
	}
	return fields, nil
}

func extractHTML(ctx context.Context, in htmlExtractIn) (out htmlExtractOut, err error) {
	selector, selectorErr := parseSelector(in.Selector)
	fields, fieldsErr := parseFields(in.Fields)
	text, err := in.read(ctx, htmlCharset)
	if err = cmp.Or(selectorErr, fieldsErr, err, checkTags(text)); err != nil {
		return out, err
	}
	page, err := html.Parse(strings.NewReader(text))
	if err != nil {
		return out, unreadable("It cannot be read as HTML: %v.", err)
	}
	base, err := baseOf(page, in.BaseURL)
	if err != nil {
		return out, err
	}
	var tally size.Tally
	for _, element := range cascadia.QueryAll(page, selector) {
		row := value.NewObject(len(fields))
		for _, f := range fields {
			v, err := f.read(element, base, &tally)
			if err = cmp.Or(err, ctx.Err()); err != nil {
				return out, err
			}
			row.Set(f.name, v)
		}
		out.Rows = append(out.Rows, row)
	}
	if out.Rows == nil {
		warn(ctx, "Nothing matches %.80q. What a page's scripts would add is not there.", in.Selector)
	}
	return out, nil
}

// baseOf is nil if no address is given. It heeds the page's own <base>.
func baseOf(page *html.Node, address string) (*url.URL, error) {
	if address == "" {
		return nil, nil
	}
	base, err := url.Parse(address)
	if err != nil || base.Host == "" {
		return nil, node.Invalid(`"base_url" must be a whole address, such as https://example.com/news/.`)
	}
	if element := cascadia.Query(page, cascadia.MustCompile("base[href]")); element != nil {
		if own, err := base.Parse(value.Text(field{attribute: "href"}.of(element, nil))); err == nil {
			return own, nil
		}
	}
	return base, nil
}

func (f field) read(row *html.Node, base *url.URL, tally *size.Tally) (any, error) {
	matches := []*html.Node{row}
	if f.selector != nil && f.isList {
		matches = cascadia.QueryAll(row, f.selector)
	} else if f.selector != nil {
		if matches[0] = cascadia.Query(row, f.selector); matches[0] == nil {
			return nil, nil
		}
	}
	values := make([]any, len(matches))
	for i, match := range matches {
		values[i] = f.of(match, base)
		if err := tally.Add(values[i]); err != nil {
			return nil, err
		}
	}
	if f.isList {
		return values, nil
	}
	return values[0], nil
}

func (f field) of(element *html.Node, base *url.URL) any {
	var text strings.Builder
	switch f.attribute {
	case "", "text":
		writeText(&text, element)
		return strings.Join(strings.Fields(text.String()), " ")
	case "html":
		for child := range element.ChildNodes() {
			_ = html.Render(&text, child) // What was parsed can be written.
		}
		return text.String()
	}
	i := slices.IndexFunc(element.Attr, func(a html.Attribute) bool { return strings.EqualFold(a.Key, f.attribute) })
	if i < 0 {
		return nil
	} else if base != nil && (f.attribute == "href" || f.attribute == "src") {
		if address, err := base.Parse(strings.TrimSpace(element.Attr[i].Val)); err == nil {
			return address.String()
		}
	}
	return element.Attr[i].Val
}

var (
	unseen = strings.Fields("script style template noscript")
	blocks = strings.Fields("address article aside blockquote br dd div dl dt figcaption footer h1 h2 h3 h4 h5 h6 header hr li main nav option p pre section td th title tr")
)

// writeText writes what a reader would see, with the blocks kept apart.
func writeText(text *strings.Builder, element *html.Node) {
	for child := range element.ChildNodes() {
		switch {
		case child.Type == html.TextNode:
			text.WriteString(child.Data)
		case slices.Contains(unseen, child.Data):
		case slices.Contains(blocks, child.Data):
			text.WriteByte(' ')
			writeText(text, child)
			text.WriteByte(' ')
		default:
			writeText(text, child)
		}
	}
}
