package web

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/weirflow/weir/internal/clients/outbound"
	"github.com/weirflow/weir/internal/lang"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

const (
	defaultMaxPages = 100
	// mostPagedBytes bounds the bodies of all pages, whose items the run holds.
	mostPagedBytes = 64 << 20
)

type paging struct {
	Paginate   string `json:"paginate" extends:"url" node:"setting" group:"advanced" enum:"link,cursor,page,offset" doc:"Fetch every page: by the Link header, by a cursor in the body, by a page's number or by an offset."`
	ItemsPath  string `json:"items_path" extends:"url" node:"setting,verbatim" group:"advanced" doc:"Where a page's JSON has its list, such as data or $.result.items. Empty if it is the list."`
	CursorPath string `json:"cursor_path" extends:"url" node:"setting,verbatim" group:"advanced" doc:"Where a page's JSON has the next cursor, or the next page's URL."`
	Parameter  string `json:"page_parameter" extends:"url" node:"setting" group:"advanced" doc:"The parameter that takes the cursor, the number or the offset. It defaults to cursor, page or offset."`
	InBody     bool   `json:"page_in_body" extends:"url" node:"setting" group:"advanced" doc:"That parameter is a field of the body, and not of the query."`
	MaxPages   int    `json:"max_pages" extends:"url" node:"setting" group:"advanced" min:"1" max:"10000" doc:"More pages than this fail the node. It defaults to 100."`
}

// page is what is kept of one as a step, so that a retry or a resumed run goes on after it (H8).
type page struct {
	Items []any `json:"items"`
	Bytes int   `json:"bytes"`
	// NextURL or Position leads to the next page. The last has neither, and its response instead.
	NextURL  string    `json:"next_url,omitzero"`
	Position any       `json:"position,omitzero"`
	Last     *Response `json:"last,omitzero"`
}

func (p paging) counts() bool { return p.Paginate == "page" || p.Paginate == "offset" }

func (p paging) parameter() string { return cmp.Or(p.Parameter, p.Paginate) }

func (p paging) check(request Request) error {
	_, hasFields := fieldsOf(request.Body)
	switch {
	case request.ResponseType == BodyFile:
		return node.Invalid("Pages are read as JSON, so the response type cannot be file.")
	case p.Paginate == "cursor" && p.CursorPath == "":
		return node.Invalid("Paging by a cursor needs the cursor's path, such as meta.next_cursor.")
	case p.InBody && (request.Method == http.MethodGet || !hasFields && value.Text(request.Body) != ""):
		return node.Invalid("The page's parameter is to go in the body, which needs a method such as POST and an object as the body.")
	}
	return nil
}

func (p paging) fetchAll(ctx context.Context, request Request) (requestOut, error) {
	if err := p.check(request); err != nil {
		return requestOut{}, err
	}
	out, first := requestOut{Items: []any{}}, strings.TrimSpace(request.URL)
	limit, size, seen := cmp.Or(p.MaxPages, defaultMaxPages), 0, map[[sha256.Size]byte]bool{}
	for number := 1; ; number++ {
		got, err := node.Step(ctx, "page "+strconv.Itoa(number), func() (page, error) { return p.fetch(ctx, request, number) })
		if err != nil {
			return requestOut{}, err
		}
		out.Items, size = append(out.Items, got.Items...), size+got.Bytes
		if got.Last != nil {
			out.Response, out.Pages = *got.Last, number
			out.URL = first
			return out, nil
		}
		// A count always moves on, so there it is the items that show a server which ignores it.
		mark, repeated := value.JSON([]any{got.NextURL, got.Position}), "leads to the same next page as an earlier one"
		if p.counts() {
			mark, repeated = value.JSON(got.Items), fmt.Sprintf("has the same items as an earlier one, so the server may not know the parameter %q", p.parameter())
		}
		switch sum := sha256.Sum256([]byte(mark)); {
		case seen[sum]:
			return requestOut{}, pagingFailure("pagination_stuck", "Page %d %s.", number, repeated)
		case number > limit || number == limit && !p.counts(): // A count ends only with an empty page.
			return requestOut{}, pagingFailure("too_many_pages", "There are more than %d pages. Raise max_pages, or ask for fewer items.", limit)
		case size > mostPagedBytes:
			return requestOut{}, pagingFailure("response_too_large", "The first %d pages are together larger than the limit of %d MiB.", number, mostPagedBytes>>20)
		default:
			seen[sum] = true
		}
		request = p.moved(request, got)
	}
}

func pagingFailure(code, format string, args ...any) error {
	return &node.Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

func (p paging) fetch(ctx context.Context, request Request, number int) (page, error) {
	answer, sent, err := send(ctx, request)
	if err != nil {
		return page{}, err
	}
	got := page{Bytes: len(answer.Body)}
	if answer.StatusCode < http.StatusBadRequest && answer.StatusCode != http.StatusNoContent { // An accepted error ends the list.
		if got.Items, err = p.itemsOf(ctx, answer.JSON, number); err != nil {
			return page{}, err
		} else if got.NextURL, got.Position, err = p.next(ctx, request, answer, len(got.Items)); err != nil {
			return page{}, err
		}
	}
	if got.NextURL != "" {
		next, err := sent.URL.Parse(got.NextURL)
		if err != nil {
			return page{}, pagingFailure("invalid_url", "The address of page %d cannot be read: %v.", number+1, withoutURL(err))
		}
		// The request's headers, which may hold a key, would go there too.
		if asked, _ := url.Parse(strings.TrimSpace(request.URL)); !outbound.SameParty(asked, next) {
			return page{}, pagingFailure("invalid_url", "Page %d is at another origin, %s://%s, so it was not fetched.", number+1, next.Scheme, next.Host)
		}
		got.NextURL = next.String()
	} else if got.Position == nil {
		got.Last = &answer
	}
	return got, nil
}

func compilePath(expressions node.Expressions, path string) (node.Expression, error) {
	engine := lang.PropertyPath
	if path = strings.TrimSpace(path); strings.HasPrefix(path, "$") {
		engine = lang.JSONPath
	}
	compiled, err := lang.Strict(expressions).Compile(engine, path) // A path that finds nothing would end the list.
	if err != nil {
		return nil, node.Invalid("The path %q cannot be read: %v.", path, err)
	}
	return compiled, nil
}

func checkPaths(settings *value.Object, expressions node.Expressions) (findings []node.Finding) {
	for _, setting := range []string{"items_path", "cursor_path"} {
		isUsed := settings.Text("paginate") == "cursor" || settings.Text("paginate") != "" && setting == "items_path"
		if path := settings.Text(setting); isUsed && strings.TrimSpace(path) != "" {
			if _, err := compilePath(expressions, path); err != nil {
				findings = append(findings, node.Finding{Setting: setting, Message: err.Error(), Warning: true})
			}
		}
	}
	return findings
}

func at(ctx context.Context, data any, path string) (any, error) {
	if strings.TrimSpace(path) == "" {
		return data, nil
	}
	compiled, err := compilePath(node.JobFrom(ctx).Expressions, path)
	if err != nil {
		return nil, err
	}
	return compiled.Eval(ctx, data)
}

func (p paging) itemsOf(ctx context.Context, data any, number int) ([]any, error) {
	if data == nil {
		return nil, pagingFailure("invalid_page", "Page %d is not JSON.", number)
	}
	found, err := at(ctx, data, p.ItemsPath)
	if items, isList := found.([]any); isList || err != nil {
		return items, err
	}
	if found == nil { // Some services leave an empty list out, but a mistyped path must not pass for one.
		if number > 1 {
			node.Warn(ctx, fmt.Sprintf("Page %d has nothing at %q, and was read as empty.", number, p.ItemsPath))
			return nil, nil
		} else if !holdsList(data) {
			node.Warn(ctx, fmt.Sprintf("The page has nothing at %q, and was read as empty.", p.ItemsPath))
			return nil, nil
		}
	}
	var keys []string
	object, _ := data.(*value.Object)
	for key := range object.All() {
		keys = append(keys, key)
	}
	return nil, pagingFailure("invalid_page", "Page %d has no list at the items path %q. Its fields are: %.300s.", number, p.ItemsPath, strings.Join(keys, ", "))
}

func holdsList(data any) bool {
	object, _ := data.(*value.Object)
	for _, member := range object.All() {
		if holdsList(member) {
			return true
		}
	}
	list, _ := data.([]any)
	return len(list) > 0
}

func (p paging) next(ctx context.Context, request Request, answer Response, items int) (address string, position any, err error) {
	switch {
	case p.Paginate == "link":
		lines, _ := answer.Headers.Get("Link").([]any)
		return nextLink(lines), nil, nil
	case p.Paginate == "cursor":
		cursor, err := at(ctx, answer.JSON, p.CursorPath)
		text, isText := cursor.(string)
		if list, isList := cursor.([]any); err != nil || cursor == false || isText && text == "" || isList && len(list) == 0 {
			return "", nil, err
		} else if p.Parameter == "" && (strings.HasPrefix(text, "https://") || strings.HasPrefix(text, "http://") || strings.HasPrefix(text, "/")) {
			return text, nil, nil
		}
		return "", cursor, nil
	case items == 0:
		return "", nil, nil
	}
	current, step := int64(0), int64(items)
	if p.Paginate == "page" {
		current, step = 1, 1
	}
	if given := p.positionOf(request); given != "" {
		if current, err = strconv.ParseInt(given, 10, 64); err != nil {
			return "", nil, node.Invalid("The parameter %q is %.40q, which is not a whole number.", p.parameter(), given)
		}
	}
	return "", current + step, nil
}

func (p paging) positionOf(request Request) string {
	if p.InBody {
		fields, _ := fieldsOf(request.Body)
		return value.Text(fields.Get(p.parameter()))
	}
	address, _ := url.Parse(strings.TrimSpace(request.URL)) // It has been called.
	return cmp.Or(value.Text(request.Query.Get(p.parameter())), address.Query().Get(p.parameter()))
}

// moved returns the request for the page after this one.
func (p paging) moved(request Request, got page) Request {
	with := func(fields *value.Object) *value.Object {
		fields = fields.Clone()
		fields.Set(p.parameter(), got.Position)
		return fields
	}
	switch {
	case got.NextURL != "":
		request.URL, request.Query = got.NextURL, nil
	case p.InBody:
		fields, _ := fieldsOf(request.Body)
		request.Body = with(fields)
	default:
		address, _ := url.Parse(strings.TrimSpace(request.URL))
		address.RawQuery = outbound.QueryWithout(address.RawQuery, p.parameter())
		request.URL, request.Query = address.String(), with(request.Query)
	}
	return request
}

var (
	link     = regexp.MustCompile(`<([^>]*)>((?:"[^"]*"|[^",])*)`)
	relation = regexp.MustCompile(`(?i);\s*rel\s*=\s*(?:"([^"]*)"|([^\s;]+))`)
)

// nextLink reads the Link header of RFC 8288.
func nextLink(lines []any) string {
	for _, line := range lines {
		for _, found := range link.FindAllStringSubmatch(value.Text(line), -1) {
			if rel := relation.FindStringSubmatch(found[2]); rel != nil && slices.Contains(strings.Fields(strings.ToLower(rel[1]+rel[2])), "next") {
				return found[1]
			}
		}
	}
	return ""
}
