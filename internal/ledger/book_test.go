package main

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/weirflow/weir/internal/testkit"
)

func TestOnlyPassingTestsCount(t *testing.T) {
	b := newBook("A-1\tA\tfirst\nA-2\tA\tsecond\nB-1\tB\tthird\n")
	var failures, report strings.Builder
	err := b.read(strings.NewReader(`
		{"Action":"attr","Package":"p","Test":"Passes","Key":"covers","Value":"A-1"}
		{"Action":"attr","Package":"p","Test":"Passes","Key":"covers","Value":"Z-9"}
		{"Action":"attr","Package":"q","Test":"Passes","Key":"covers","Value":"A-2"}
		{"Action":"attr","Package":"p","Test":"Fails","Key":"covers","Value":"B-1"}
		{"Action":"output","Package":"p","Test":"Fails","Output":"the cause"}
		{"Action":"pass","Package":"p","Test":"Passes"}
		{"Action":"skip","Package":"q","Test":"Passes"}
		{"Action":"fail","Package":"p","Test":"Fails"}`), &failures)
	b.print(&report, false)
	if want := "A          1/2\nB          0/1\nrules: 1/3\n"; report.String() != want || failures.String() != "the cause" {
		t.Errorf("reported %q and %q", &report, &failures)
	}
	if got := fmt.Sprint(err); !strings.Contains(got, `"Z-9", which is no rule`) || !strings.Contains(got, "p Fails failed") {
		t.Errorf("error %q", got)
	}
}

func TestTheListHasEveryRuleThatApplies(t *testing.T) {
	read := func(name string) string {
		data, err := os.ReadFile(testkit.Shared(t, "rules/"+name))
		if err != nil {
			t.Fatal(err)
		}
		return string(data)
	}
	b, exempt := newBook(ruleList), strings.Split(read("not-applicable.txt"), "\n")
	for line := range strings.Lines(read("ids.tsv")) {
		if id := strings.Fields(line)[0]; (b.byID[id] == nil) != slices.Contains(exempt, id) {
			t.Errorf("%s is missing, or is listed and does not apply", id)
		}
	}
	if len(b.rules) != 387+24 || len(b.byID) != len(b.rules) {
		t.Errorf("%d rules, with %d ids", len(b.rules), len(b.byID))
	}
}

func TestEveryRuleHasASummary(t *testing.T) {
	for line := range strings.Lines(ruleList) {
		if fields := strings.Split(line, "\t"); len(fields) != 3 || strings.Trim(fields[2], "? \n") == "" {
			t.Errorf("want an id, a section and a summary: %q", line)
		}
	}
}
