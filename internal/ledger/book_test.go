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
	b.print(&report)
	if want := "A          1/2\n  A-2         second\nB          0/1\n  B-1         third\nrules: 1/3\n"; report.String() != want || failures.String() != "the cause" {
		t.Errorf("reported %q and %q", &report, &failures)
	}
	if got := fmt.Sprint(err); !strings.Contains(got, `"Z-9", which is no rule`) || !strings.Contains(got, "p Fails failed") {
		t.Errorf("error %q", got)
	}
}

func TestAnAuditFailsUnlessAllIsProved(t *testing.T) {
	for named, want := range map[string]struct {
		last string
		ok   bool
	}{"A-1 H1": {"rules: 1/1\n", true}, "A-1": {"rules: 1/1\n", false}, "H1": {"rules: 0/1\n", false}, "": {"rules: 0/1\n", false}} {
		var events, output strings.Builder
		for id := range strings.FieldsSeq(named) {
			fmt.Fprintf(&events, `{"Action":"attr","Test":"T","Key":"covers","Value":%q} {"Action":"pass","Test":"T"}`, id)
		}
		ok := newBook("A-1\tA\ta rule\nH1\thard cases\ta case\n").audit(strings.NewReader(events.String()), &output, &output)
		if ok != want.ok || !strings.HasSuffix(output.String(), want.last) {
			t.Errorf("with %q proved, it gave %v after %q", named, ok, &output)
		}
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
	for line := range strings.Lines(ruleList + hardCaseList) {
		if fields := strings.Split(line, "\t"); len(fields) != 3 || strings.Trim(fields[2], "? \n") == "" {
			t.Errorf("want an id, a section and a summary: %q", line)
		}
	}
}
