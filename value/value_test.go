package value_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/weirflow/weir/value"
)

func TestJSONKeepsDigitsOrderAndTypes(t *testing.T) {
	for _, text := range []string{
		`{"id":9007199254740993}`,
		`{"z":1,"a":2,"10":3,"2":4}`,
		`[10,10.0,-0.5,1e+21,1e-07,-9223372036854775808]`,
		`{"a":null,"b":{},"c":[],"d":"q\"\\\n<é>"}`,
	} {
		v, err := value.ParseJSON([]byte(text))
		if err != nil {
			t.Fatalf("%s: %v", text, err)
		}
		if got := value.JSON(v); got != text {
			t.Errorf("got %s, want %s", got, text)
		}
	}
}

func TestParseJSONRefusals(t *testing.T) {
	for text, want := range map[string]string{
		"":                         "no JSON value",
		"1 2":                      "more text follows",
		`{"a":`:                    "unexpected EOF",
		"1e999":                    "too large",
		strings.Repeat("[", 10000): "nested more than",
	} {
		if _, err := value.ParseJSON([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20q: got %v, want %q", text, err, want)
		}
	}
}

func TestObjectKeepsOrderAtAnySize(t *testing.T) {
	for _, size := range []int{3, 16, 100} {
		o := &value.Object{}
		for i := range size {
			o.Set(fmt.Sprint(size-i), int64(i))
		}
		changed := o.Clone()
		changed.Set("1", "again")
		changed.Delete(fmt.Sprint(size))
		keys := changed.Keys()
		if len(keys) != size-1 || keys[0] != fmt.Sprint(size-1) || keys[size-2] != "1" || changed.Text("1") != "again" {
			t.Errorf("size %d: got %v", size, changed)
		}
		if o.Len() != size || o.Get("1") != int64(size-1) {
			t.Errorf("size %d: the clone changed its original: %v", size, o)
		}
	}
}

func TestEqual(t *testing.T) {
	if !value.Equal(value.ObjectOf("a", 1, "b", []any{nil}), value.ObjectOf("b", []any{nil}, "a", 1)) {
		t.Error("key order counted")
	}
	for _, pair := range [][2]any{
		{int64(1), 1.0}, {"1", int64(1)}, {nil, false}, {[]any{}, &value.Object{}},
		{value.ObjectOf("a", nil), value.ObjectOf("b", nil)},
	} {
		if value.Equal(pair[0], pair[1]) {
			t.Errorf("%v equals %v", pair[0], pair[1])
		}
	}
}

func TestFromConvertsGoValues(t *testing.T) {
	type row struct {
		Name  string  `json:"name"`
		Price float64 `json:"price"`
	}
	list := []any{1, row{"a", 2}, map[string]any{"b": uint8(1), "a": value.ObjectOf("z", 1.0, "y", 2)}}
	v, err := value.From(list)
	if want := `[1,{"name":"a","price":2.0},{"a":{"z":1.0,"y":2},"b":1}]`; err != nil || value.JSON(v) != want {
		t.Errorf("got %v, %v; want %s", v, err, want)
	}
	if list[0] != 1 {
		t.Error("From changed its argument")
	}
}

func TestFromNamesWhatItRefuses(t *testing.T) {
	cycle := []any{nil}
	cycle[0] = cycle
	for want, given := range map[string]any{
		"at 0.a.b: a Go chan int":       []any{map[string]any{"a": map[string]any{"b": make(chan int)}}},
		"at 1: +Inf":                    []any{1.0, math.Inf(1)},
		"at 0: the text is not valid":   []any{"\xff"},
		"nested more than 512 levels d": cycle,
	} {
		if _, err := value.From(given); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestDecode(t *testing.T) {
	var rows []struct {
		Name string `json:"name"`
		Data any    `json:"data"`
	}
	data := value.ObjectOf("z", 9007199254740993, "a", 1.0)
	if err := value.Decode([]any{value.ObjectOf("name", "x", "data", data)}, &rows); err != nil {
		t.Fatal(err)
	}
	if got, ok := rows[0].Data.(*value.Object); !ok || got.String() != data.String() {
		t.Errorf("got %#v", rows[0].Data)
	}
	err := value.Decode([]any{value.ObjectOf("name", 5)}, &rows)
	if err == nil || err.Error() != "at 0.name: expected text" {
		t.Errorf("got %v", err)
	}
}
