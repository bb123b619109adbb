// Command ledger reads the output of `go test -json`, and reports which rules
// are proved by a test that ran and passed. Its last line is "rules: COVERED/TOTAL".
package main

import (
	_ "embed"
	"flag"
	"fmt"
	"os"
)

//go:embed rules.tsv
var ruleList string

func main() {
	missing := flag.Bool("missing", false, "list each rule that is not covered, with its summary")
	flag.Parse()
	book := newBook(ruleList)
	err := book.read(os.Stdin, os.Stderr)
	if err != nil {
		fmt.Fprintln(os.Stderr, "ledger:", err)
	}
	book.print(os.Stdout, *missing)
	if err != nil {
		os.Exit(1)
	}
}
