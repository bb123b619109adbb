package web

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/weirflow/weir/internal/testkit"
	"github.com/weirflow/weir/value"
)

// pagesAt answers each request, given as its query and body, with a page. After a | comes the Link header.
func pagesAt(t *testing.T, pages map[string]string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		sent, _ := io.ReadAll(r.Body)
		page, known := pages[r.URL.RawQuery+string(sent)]
		if !known {
			t.Errorf("there is no page %q", r.URL.RawQuery+string(sent))
		}
		body, link, _ := strings.Cut(strings.ReplaceAll(page, "HOST", r.Host), "|")
		answer(http.StatusOK, body, "Content-Type", "application/json", "Link", link)(w, r)
	}
}

func TestEachWayToPage(t *testing.T) {
	type pages = map[string]string
	for name, c := range map[string]struct {
		given settings
		pages pages
	}{
		"link": {
			settings{"paginate": "link", "query": settings{"n": 2}, "max_pages": 2},
			pages{"n=2": `[1,2]|</?z>; title="a, rel=next"; rel="last", </?after=2,b>; REL="next other"`, "after=2,b": `[3]|</>; rel=prev`},
		},
		"cursor": {
			settings{"paginate": "cursor", "url": "/?n=2", "items_path": "data", "cursor_path": "meta.next"},
			pages{"n=2": `{"data":[1],"meta":{"next":"a+b"}}`, "n=2&cursor=a%2Bb": `{"data":[],"meta":{"next":0}}`, "n=2&cursor=0": `{"data":[2,3],"meta":{"next":""}}`},
		},
		"the last item as the cursor": {
			settings{"paginate": "cursor", "cursor_path": "$[-1]", "page_parameter": "after"},
			pages{"": `[1,2]`, "after=2": `[3]`, "after=3": `[]`},
		},
		"a URL as the cursor": {
			settings{"paginate": "cursor", "items_path": "$.value", "cursor_path": `$["@odata.nextLink"]`},
			pages{"": `{"value":[1],"@odata.nextLink":"http://HOST/?skip=1"}`, "skip=1": `{"value":[2,3]}`},
		},
		"a cursor in the body": {
			settings{"paginate": "cursor", "method": "POST", "body": `{"q": 1}`, "page_in_body": true, "items_path": "rows", "cursor_path": "next"},
			pages{`{"q": 1}`: `{"rows":[1,2],"next":9007199254740993}`, `{"q":1,"cursor":9007199254740993}`: `{"rows":[3],"next":null}`},
		},
		"page":          {settings{"paginate": "page", "max_pages": 2}, pages{"": `[1,2]`, "page=2": `[3]`, "page=3": `[]`}},
		"pages from 0":  {settings{"paginate": "page", "url": "/?p=0&n=2", "page_parameter": "p"}, pages{"p=0&n=2": `[1,2]`, "n=2&p=1": `[3]`, "n=2&p=2": `[]`}},
		"offset":        {settings{"paginate": "offset", "query": settings{"offset": 10}}, pages{"offset=10": `[1,2]`, "offset=12": `[3]`, "offset=13": `[]`}},
		"an empty last": {settings{"paginate": "page", "items_path": "rows"}, pages{"": `{"rows":[1,2,3]}`, "page=2": `{}`}},
	} {
		t.Run(name, func(t *testing.T) {
			got := fetch(t, c.given, pagesAt(t, c.pages))
			if value.JSON(got.Outputs.Get("items")) != "[1,2,3]" || got.Outputs.Get("pages") != int64(len(c.pages)) || got.Outputs.Get("status_code") != int64(200) {
				t.Errorf("got %v, %v", got.Outputs, got.Err)
			}
		})
	}
}

func TestItemsAreGivenOnlyWithPaging(t *testing.T) {
	empty := answer(http.StatusOK, "[]", "Content-Type", "application/json")
	if got := fetch(t, nil, empty).Outputs; got.Has("items") || got.Has("pages") {
		t.Errorf("got %v", got)
	}
	if got := fetch(t, settings{"paginate": "page"}, empty).Outputs; value.JSON(got.Get("items")) != "[]" {
		t.Errorf("got %v", got)
	}
}

func TestOnlyTheFailedPageIsRetried(t *testing.T) {
	testkit.Covers(t, "H8")
	var asked string
	got := fetch(t, settings{"paginate": "link", "maxRetries": 1, "retryDelay": 0.01}, func(w http.ResponseWriter, r *http.Request) {
		number := cmp.Or(r.URL.RawQuery, "1")
		if asked += number; asked == "123" {
			w.WriteHeader(http.StatusInternalServerError)
			return
		} else if number != "5" {
			w.Header().Set("Link", fmt.Sprintf("<?%c>; rel=next", number[0]+1))
		}
		answer(http.StatusOK, "["+number+"]", "Content-Type", "application/json")(w, r)
	})
	if asked != "123345" || value.JSON(got.Outputs.Get("items")) != "[1,2,3,4,5]" {
		t.Errorf("asked for %s, and got %v, %v", asked, got.Outputs, got.Err)
	}
}

func TestPagingThatCannotEndIsAnError(t *testing.T) {
	testkit.Covers(t, "H8")
	for _, c := range []struct {
		given      settings
		page, code string
		calls      int
	}{
		{settings{"paginate": "cursor", "items_path": "rows", "cursor_path": "next"}, `{"rows":[N],"next":"same"}`, "pagination_stuck", 2},
		{settings{"paginate": "page"}, `[1]`, "pagination_stuck", 2},
		{settings{"paginate": "cursor", "cursor_path": "$[0]", "max_pages": 3}, `[N]`, "too_many_pages", 3},
		{settings{"paginate": "offset", "max_pages": 3}, `[N]`, "too_many_pages", 4},
		{settings{"paginate": "page", "items_path": "rwos"}, `{"rows":[N]}`, "invalid_page", 1},
		{settings{"paginate": "cursor", "cursor_path": "$[0]"}, `["https://elsewhere.test/"]`, "invalid_url", 1},
		{settings{"paginate": "cursor", "cursor_path": "meta..next["}, `[1]`, "invalid_parameter", 1},
		{settings{"paginate": "page", "items_path": "$.rows["}, `[1]`, "invalid_parameter", 1},
		{settings{"paginate": "cursor"}, `[]`, "invalid_parameter", 0},
	} {
		calls := 0
		err := fetch(t, c.given, func(w http.ResponseWriter, r *http.Request) {
			calls++
			answer(http.StatusOK, strings.ReplaceAll(c.page, "N", fmt.Sprint(calls)), "Content-Type", "application/json")(w, r)
		}).Err
		if err == nil || err.Code != c.code || calls != c.calls {
			t.Errorf("%v gave %+v after %d calls", c.given, err, calls)
		}
	}
}
