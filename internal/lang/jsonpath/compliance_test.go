package jsonpath_test

import (
	"os"
	"slices"
	"testing"

	"github.com/weirflow/weir/internal/lang/jsonpath"
	"github.com/weirflow/weir/internal/testkit"
	"github.com/weirflow/weir/value"
)

func TestComplianceSuite(t *testing.T) {
	file, err := os.ReadFile(testkit.Shared(t, "expressions/jsonpath-cts.json"))
	if err != nil {
		t.Fatal(err)
	}
	suite, err := value.ParseJSON(file)
	if err != nil {
		t.Fatal(err)
	}
	cases := suite.(*value.Object).List("tests")
	if len(cases) != 703 {
		t.Fatalf("the suite has %d cases", len(cases))
	}
	for _, item := range cases {
		c := item.(*value.Object)
		query, err := jsonpath.ParseStrict(c.Text("selector"))
		if (err != nil) != c.Has("invalid_selector") {
			t.Errorf("%s: parsing %s gave the error %v", c.Text("name"), c.Text("selector"), err)
		}
		if err != nil {
			continue
		}
		allowed := c.List("results")
		if c.Has("result") {
			allowed = []any{c.Get("result")}
		}
		got, err := query.Select(t.Context(), c.Get("document"))
		if err != nil || !slices.ContainsFunc(allowed, func(want any) bool { return value.Equal(got, want) }) {
			t.Errorf("%s: %s gave %s, %v; want one of %s", c.Text("name"), c.Text("selector"), value.JSON(got), err, value.JSON(allowed))
		}
	}
}
