package lang_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	expressions "github.com/weirflow/weir/internal/lang/el"
	"github.com/weirflow/weir/internal/testkit"
)

const order = `{"count":2,"nil":null,"tags":["b","a","b"],"scores":{"z":3,"a":1},"grid":[[1,2],[3,4]],
	"items":[{"sku":"W","price":9.5,"maker":{"name":"Acme"}},{"sku":"N","price":2}]}`

func TestTheDotReadsKeys(t *testing.T) {
	gives(t, el, "[items[0].maker.name, items.1.sku, grid.1.0, scores.nope, items[1].maker?.name, nil.a.b ?? 'x']", order, `["Acme","N",3,null,null,"x"]`)
	fails(t, el, "items[1].maker.name", order, `cannot read "name" of null; if it may be missing, use ?. or ??`)
	fails(t, el, "items.sku", order, "use pluck")
	fails(t, el, "tags.length", order, "use length")
}

func TestFunctionLibrary(t *testing.T) {
	for source, want := range map[string]string{
		`[upper('é'), lower('É'), title('a b'), capitalize('aB'), trim(' a '), length('né')]`:                `["É","é","A B","Ab","a",2]`,
		`[split('a,b', ','), join(tags, '-'), replace('a.a', 'a', 'bb'), slice('abc', 1, 1)]`:                `[["a","b"],"b-a-b","bb.bb","b"]`,
		`[format('%03d', 7), url_encode('a b'), string(1.5), number_format(1234.5, 2)]`:                      `["007","a%20b","1.5","1,234.50"]`,
		`[json_encode(['é/', 1.0]), json_decode('{"a":{}}')]`:                                                `["[\"é/\",1.0]",{"a":{}}]`,
		`[count(tags) + count, count(nil), first(tags), last(scores), first([]) ?? 'none']`:                  `[5,0,"b",1,"none"]`,
		`[pluck(items, 'maker.name'), sum(pluck(items, 'price')), sum([]), avg(scores), avg([])]`:            `[["Acme",null],11.5,0,2,null]`,
		`[keys(scores), values(scores), unique(tags), unique([1, '1', 1]), reverse([1, 2])]`:                 `[["z","a"],[3,1],["b","a"],[1,"1"],[2,1]]`,
		`[sort(tags), sort(scores), pluck(sort(items, i => i.price), 'sku'), merge([1], [2])]`:               `[["a","b","b"],{"a":1,"z":3},["N","W"],[1,2]]`,
		`[filter(tags, t => t == 'b'), filter(scores, (v, k) => k == 'a'), filter([1], v => false)]`:         `[["b","b"],{"a":1},[]]`,
		`[map(grid, row => map(row, v => v * count)), reduce([1, 2], (s, v) => s + v, 10)]`:                  `[[[2,4],[6,8]],13]`,
		`[find(items, i => i.price < 5).sku, find(items, i => false), default('', 'x'), range(1, 5, 2)]`:     `["N",null,"x",[1,3,5]]`,
		`[any(items, i => i.price > 9), all(items, i => i.price > 9), any([0, '']), all([])]`:                `[true,false,false,true]`,
		`[abs(-2), round(2.5), round(1.005, 2), floor(-1.5), ceil(1.2), int('7.9'), float('2')]`:             `[2,3,1.01,-2,2,7,2.0]`,
		`[now(), date('2024-03-15 23:30', 'D H:i', 'Europe/Berlin'), date(0), timestamp('1970-01-02')]`:      `["2024-03-15T14:30:00+00:00","Sat 00:30","1970-01-01T00:00:00+00:00",86400]`,
		`[date_modify('2024-01-31', '+1 day'), date_diff('2024-03-01', now()), date_diff(7200, 0, 'hours')]`: `["2024-02-01T00:00:00+00:00",14,-2]`,
	} {
		gives(t, el, source, order, want)
	}
	fails(t, el, "sum(tags)", order, `the text "b" is not a number`)
	fails(t, el, "pluck(nil, 'a')", order, `"pluck" needs a list or an object, not null`)
	fails(t, el, "date(nil)", order, `"date" needs a date, not null`)
	fails(t, el, "map(tags, t => t) ~ t", order, `unknown variable "t"`)
}

func readManual(t *testing.T) string {
	t.Helper()
	manual, err := os.ReadFile(filepath.Join(testkit.Root(), "docs", "expressions.md"))
	if err != nil {
		t.Fatal(err)
	}
	return string(manual)
}

func TestTheManualNamesEveryFunction(t *testing.T) {
	manual := readManual(t)
	for _, name := range expressions.Functions() {
		if !strings.Contains(manual, "`"+name+"(") {
			t.Errorf("docs/expressions.md lacks %s", name)
		}
	}
}

func TestTheManualListsEveryChangedCase(t *testing.T) {
	manual := readManual(t)
	for _, changed := range []map[string]string{differences[el], ownDifferences} {
		for source := range changed {
			if !strings.Contains(manual, "`"+strings.ReplaceAll(source, "|", `\|`)+"`") {
				t.Errorf("docs/expressions.md lacks %s", source)
			}
		}
	}
}
