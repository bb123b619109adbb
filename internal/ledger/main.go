// Command ledger reads the output of `go test -json`, and reports which rules and hard cases are proved by a
// test that ran and passed. Its last line is "rules: COVERED/TOTAL". It fails if a test did, or if anything is not proved.
package main

import (
	_ "embed"
	"errors"
	"fmt"
	"io"
	"os"
)

var (
	//go:embed rules.tsv
	ruleList string
	// hardCaseList leaves out the two that only a browser can prove.
	//
	//go:embed hard_cases.tsv
	hardCaseList string
)

func main() {
	if !newBook(ruleList+hardCaseList).audit(os.Stdin, os.Stdout, os.Stderr) {
		os.Exit(1)
	}
}

// audit reports whether all is well. It complains first, so that the count is the last line on a terminal too.
func (b *book) audit(events io.Reader, report, progress io.Writer) bool {
	err := b.read(events, progress)
	if missing := len(unproved(b.rules)); missing > 0 {
		err = errors.Join(err, fmt.Errorf("no passing test names the %d listed below; some tests skip without Postgres or ../shared", missing))
	}
	if err != nil {
		fmt.Fprintln(progress, "ledger:", err)
	}
	b.print(report)
	return err == nil
}
