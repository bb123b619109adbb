package cli

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	v1 "github.com/weirflow/weir/internal/api/v1"
	"github.com/weirflow/weir/internal/service"
)

// report fails if any file was not taken whole, in a dry run too.
func (f *importFlags) report(r *remote, results []v1.Imported) (err error) {
	out := r.stdout
	if r.asJSON {
		out, err = io.Discard, printJSON(r.stdout, results)
	}
	for _, result := range results {
		if !reportOutcome(out, r.stderr, result, f.dryRun) && err == nil {
			err = exitInvalid
		}
	}
	reportMissing(r.stderr, results)
	if summary := summaryOf(results); f.dryRun {
		say(r.stderr, "Dry run, so nothing was written: %s.", summary)
	} else if len(results) > 1 {
		say(r.stderr, "In all: %s.", summary)
	}
	return err
}

// reportOutcome says what became of a file, and returns whether it was taken.
func reportOutcome(w, faults io.Writer, result v1.Imported, dryRun bool) bool {
	done := result.Outcome
	if result.Outcome == "draft" && result.Changed {
		done = "kept"
	} else if result.Outcome == "draft" {
		done = "unchanged"
	}
	if dryRun && result.Changed {
		done = "would be " + done
	}
	report(faults, result.Problems)
	switch {
	case result.Reason == service.SkippedAsDrupals: // There are hundreds.
	case isSkipped(result):
		say(faults, "%s: skipped: %s", result.File, result.Reason)
	case result.Outcome == "draft":
		say(faults, "%s: %s, as a draft of %s: %s", result.File, done, result.ID, result.Error)
	case result.Error != "":
		say(faults, "%s: refused: %s", result.File, result.Error)
	case result.Version > 0:
		say(w, "%s: %s, as version %d of %s", result.File, done, result.Version, result.ID)
	case result.NodeTypes != nil:
		say(w, "%s: %s, as the API %s, with the node types\n  %s", result.File, done, result.ID, strings.Join(result.NodeTypes, "\n  "))
	default:
		say(w, "%s: %s, as the %s %s", result.File, done, strings.ReplaceAll(result.Kind, "_", " "), result.ID)
	}
	for _, hook := range result.Hooks {
		say(w, "  %s listens at %s", hook.NodeID, hook.URL)
	}
	for line := range strings.Lines(result.Diff) {
		say(w, "  %s", strings.TrimSuffix(line, "\n"))
	}
	return result.Error == ""
}

func reportMissing(w io.Writer, results []v1.Imported) {
	users := map[string][]string{}
	for _, result := range results {
		for _, missing := range result.Missing {
			user := strings.ReplaceAll(result.Kind, "_", " ") + " " + result.ID
			if missing.NodeID != "" {
				user = fmt.Sprintf("%s (node %s)", result.ID, missing.NodeID)
			}
			name := missing.Kind + " " + missing.Name
			users[name] = append(users[name], user)
		}
	}
	if len(users) > 0 {
		say(w, "Missing on this server:")
	}
	for _, name := range slices.Sorted(maps.Keys(users)) {
		say(w, "  %s, for %s", name, strings.Join(users[name], ", "))
	}
}

func summaryOf(results []v1.Imported) string {
	counts := map[string]int{}
	for _, result := range results {
		if counts[result.Outcome]++; result.Repairs != nil {
			counts["repaired"]++
		}
	}
	parts := []string{fmt.Sprintf("%d imported", counts["imported"])}
	for _, outcome := range [][2]string{{"unchanged", "unchanged"}, {"draft", "kept as a draft"}, {"refused", "refused"}, {"skipped", "skipped"}} {
		if n := counts[outcome[0]]; n > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", n, outcome[1]))
		}
	}
	if n := counts["repaired"]; n > 0 {
		return fmt.Sprintf("%s; %d needed a repair", strings.Join(parts, ", "), n)
	}
	return strings.Join(parts, ", ")
}
