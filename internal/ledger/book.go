package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

// hardCases is the section that is not counted among the rules.
const hardCases = "hard cases"

type rule struct {
	id, section, summary string
	covered              bool
}

// book is the rules, in the order of their list.
type book struct {
	rules []*rule
	byID  map[string]*rule
}

func newBook(list string) *book {
	b := &book{byID: map[string]*rule{}}
	for line := range strings.Lines(list) {
		if fields := strings.Split(strings.TrimSpace(line), "\t"); len(fields) == 3 {
			r := &rule{id: fields[0], section: fields[1], summary: fields[2]}
			b.rules, b.byID[r.id] = append(b.rules, r), r
		}
	}
	return b
}

type event struct{ Action, Package, ImportPath, Test, Key, Value, Output string }

// read marks the rules that passing tests name, and shows each package's result and the output of what fails.
func (b *book) read(events io.Reader, progress io.Writer) error {
	var faults []error
	named, said := map[string][]*rule{}, map[string]string{}
	for decoder := json.NewDecoder(events); decoder.More(); {
		var e event
		if err := decoder.Decode(&e); err != nil {
			return err
		}
		test := strings.TrimSpace(e.Package + e.ImportPath + " " + e.Test)
		switch e.Action {
		case "attr":
			if r := b.byID[e.Value]; e.Key == "covers" && r == nil {
				faults = append(faults, fmt.Errorf("%s names %q, which is no rule", test, e.Value))
			} else if e.Key == "covers" {
				named[test] = append(named[test], r)
			}
		case "output", "build-output":
			said[test] += e.Output
		case "pass":
			for _, r := range named[test] {
				r.covered = true
			}
			if e.Test == "" {
				fmt.Fprint(progress, strings.TrimPrefix(said[test], "PASS\n"))
			}
		case "fail", "build-fail":
			fmt.Fprint(progress, said[test])
			faults = append(faults, fmt.Errorf("%s failed", test))
		}
	}
	return errors.Join(faults...)
}

func unproved(rules []*rule) []*rule {
	return slices.DeleteFunc(slices.Clone(rules), func(r *rule) bool { return r.covered })
}

func (b *book) print(w io.Writer) {
	var sections []string
	bySection := map[string][]*rule{}
	for _, r := range b.rules {
		if !slices.Contains(sections, r.section) {
			sections = append(sections, r.section)
		}
		bySection[r.section] = append(bySection[r.section], r)
	}
	var covered, total int
	for _, section := range sections {
		all := bySection[section]
		missing := unproved(all)
		fmt.Fprintf(w, "%-10s %d/%d\n", section, len(all)-len(missing), len(all))
		for _, r := range missing {
			fmt.Fprintf(w, "  %-11s %s\n", r.id, r.summary)
		}
		if section != hardCases {
			covered, total = covered+len(all)-len(missing), total+len(all)
		}
	}
	fmt.Fprintf(w, "rules: %d/%d\n", covered, total)
}
