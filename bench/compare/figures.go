package main

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// measure is one figure that the driver prints.
type measure struct {
	title   string
	pattern *regexp.Regexp
	// isRate says that more is better.
	isRate bool
}

var (
	one      = measure{"chain10, 1 in flight (runs/s)", regexp.MustCompile(`chain10 +c=1 .*runs/s=([\d.]+)`), true}
	many     = measure{"chain10, 32 (runs/s)", regexp.MustCompile(`chain10 +c=32 .*runs/s=([\d.]+)`), true}
	effects  = measure{"effects3, 32 (runs/s)", regexp.MustCompile(`effects3 +c=32 .*runs/s=([\d.]+)`), true}
	branches = measure{"fanout8 (ms)", regexp.MustCompile(`fanout8 .*p50=([\d.]+)`), false}
	items    = measure{"loop1000 (ms)", regexp.MustCompile(`loop1000 .*p50=([\d.]+)`), false}
	memory   = measure{"Idle (MiB of PSS)", regexp.MustCompile(`idle .*pss=(\d+)`), false}
	resident = measure{"Idle (MiB of RSS)", regexp.MustCompile(`idle rss=(\d+)`), false}
	ready    = measure{"Ready (s)", regexp.MustCompile(`restart=([\d.]+)`), false}

	measures = []measure{one, many, effects, branches, items, resident, memory, ready}
)

// figures holds each round's, by contender and then by measure.
type figures map[[2]string][]float64

func (f figures) read(name, printed string) {
	for _, m := range measures {
		if found := m.pattern.FindStringSubmatch(printed); found != nil {
			n, _ := strconv.ParseFloat(found[1], 64)
			f[[2]string{name, m.title}] = append(f[[2]string{name, m.title}], n)
		}
	}
}

func (f figures) median(name string, m measure) (median float64, measured bool) {
	all := slices.Sorted(slices.Values(f[[2]string{name, m.title}]))
	if len(all) == 0 {
		return 0, false
	}
	return (all[len(all)/2] + all[(len(all)-1)/2]) / 2, true
}

func rounded(n float64) string {
	if n >= 100 {
		return fmt.Sprintf("%.0f", n)
	}
	return fmt.Sprintf("%.3g", n)
}

func (f figures) table(of []contender) string {
	var b strings.Builder
	b.WriteString("| |")
	for _, m := range measures {
		fmt.Fprintf(&b, " %s |", m.title)
	}
	b.WriteString("\n" + strings.Repeat("|---", len(measures)+1) + "|\n")
	for _, c := range of {
		fmt.Fprintf(&b, "| %s |", c.name)
		for _, m := range measures {
			median, _ := f.median(c.name, m)
			fmt.Fprintf(&b, " %s", rounded(median))
			if all := f[[2]string{c.name, m.title}]; m.isRate && len(all) > 1 {
				fmt.Fprintf(&b, " (%s–%s)", rounded(slices.Min(all)), rounded(slices.Max(all)))
			}
			b.WriteString(" |")
		}
		b.WriteString("\n")
	}
	return b.String()
}

// A target without a peer is the most that the figure may be.
var targets = []struct {
	measure
	ours, peer string
	goal       float64
}{
	{many, "weir", "dbos", 15}, {many, "weir", "node-red", 1}, {one, "weir", "dbos", 3},
	{effects, "weir", "dbos", 4}, {effects, "weir", "node-red", 1.5},
	{many, "weir-postgres", "dbos-postgres", 10}, {effects, "weir-postgres", "dbos-postgres", 3},
	{branches, "weir", "", 110}, {items, "weir", "dbos", 6}, {resident, "weir", "", 50}, {ready, "weir", "n8n", 20},
}

func (f figures) ratios() string {
	var b strings.Builder
	b.WriteString("| Measure | Beside | Result | Target | |\n|---|---|---|---|---|\n")
	verdicts := map[bool]string{true: "Met", false: "**Missed**"}
	for _, t := range targets {
		ours, measured := f.median(t.ours, t.measure)
		theirs, compared := f.median(t.peer, t.measure)
		ratio := theirs / ours
		if t.isRate {
			ratio = ours / theirs
		}
		if measured && t.peer == "" {
			fmt.Fprintf(&b, "| %s | | %s | Under %v | %s |\n", t.title, rounded(ours), t.goal, verdicts[ours < t.goal])
		} else if measured && compared {
			fmt.Fprintf(&b, "| %s | %s | %s × | %v × | %s |\n", t.title, t.peer, rounded(ratio), t.goal, verdicts[ratio >= t.goal])
		}
	}
	return b.String()
}
