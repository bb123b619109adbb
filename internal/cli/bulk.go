package cli

import (
	"bufio"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	v1 "github.com/weirflow/weir/internal/api/v1"
	"github.com/weirflow/weir/internal/service"
)

// runFilter is the flags that pick runs.
type runFilter struct {
	workflowID, status, since, waitsFor string
	labels                              []string
}

func (f *runFilter) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.workflowID, "workflow", "", "only those of the workflow `ID`")
	cmd.Flags().StringVar(&f.status, "status", "", "only those with this `STATUS`, such as running, paused or failed")
	cmd.Flags().StringVar(&f.since, "since", "", "only those started since `WHEN`: a duration such as 24h, a date or an RFC 3339 time")
	cmd.Flags().StringArrayVar(&f.labels, "label", nil, "only those with a label, as `NAME=VALUE` or a value alone")
	cmd.Flags().StringVar(&f.waitsFor, "waits-for", "", "only the paused ones that wait for `WHAT`: person or other")
}

func (f *runFilter) query() (url.Values, error) {
	if slices.ContainsFunc(f.labels, func(label string) bool { return strings.TrimSpace(label) == "" }) {
		return nil, errors.New("--label is empty") // As from a variable that is not set. It must not pick all runs.
	}
	earliest, err := earliestStart(f.since)
	query := queryOf("workflow", f.workflowID, "status", f.status, "since", earliest, "waits_for", f.waitsFor)
	query["label"] = f.labels
	return query, err
}

func labelsText(labels map[string]string) string {
	var pairs []string
	for name, text := range labels {
		pairs = append(pairs, name+"="+text)
	}
	slices.Sort(pairs)
	return strings.Join(pairs, ", ")
}

func labelsOf(pairs []string) (map[string]string, error) {
	labels := map[string]string{}
	for _, pair := range pairs {
		name, text, ok := strings.Cut(pair, "=")
		if _, twice := labels[name]; !ok || twice {
			return nil, fmt.Errorf("--label %q must be NAME=VALUE, with a name of its own", pair)
		}
		labels[name] = text
	}
	return labels, nil
}

func retryAllCommand() *cobra.Command {
	var current bool
	cmd := bulkCommand("retry", "Retried", "Retry the failed runs of a filter, each from where it stopped", func(ids []string) any {
		if current {
			return v1.BulkRetry{IDs: ids, Version: "current"}
		}
		return v1.BulkRetry{IDs: ids}
	})
	cmd.Flags().BoolVar(&current, "current", false, "use the version that is published now")
	return cmd
}

func cancelAllCommand() *cobra.Command {
	var reason string
	cmd := bulkCommand("cancel", "Cancelled", "Cancel the runs of a filter", func(ids []string) any { return v1.BulkCancel{IDs: ids, Reason: reason} })
	cmd.Flags().StringVar(&reason, "reason", "", "the `TEXT` for the audit log")
	return cmd
}

func bulkCommand(verb, done, summary string, request func(ids []string) any) *cobra.Command {
	var filter runFilter
	cmd := &cobra.Command{Use: verb + "-all", Short: summary}
	filter.register(cmd)
	limit := cmd.Flags().Uint("limit", 10_000, "act on at most the newest `N`")
	agreed := cmd.Flags().Bool("yes", false, "do not ask first")
	return withJSON(talking(cmd, cobra.NoArgs, func(r *remote, _ []string) error {
		for _, name := range []string{"workflow", "status", "since", "waits-for"} {
			if flag := cmd.Flags().Lookup(name); flag.Changed && strings.TrimSpace(flag.Value.String()) == "" {
				return fmt.Errorf("--%s is empty; leave it out to pick runs of every kind", name) // As from a variable that is not set.
			}
		}
		ids, err := r.selectRuns(verb, &filter, int(*limit)) //nolint:gosec // Nobody types that many digits.
		if err != nil {
			return err
		} else if len(ids) > 0 && !*agreed {
			say(r.stderr, "Runs to %s: %d. Go on? [y/N]", verb, len(ids))
			if answer, _ := bufio.NewReader(cmd.InOrStdin()).ReadString('\n'); !slices.Contains([]string{"y", "yes"}, strings.ToLower(strings.TrimSpace(answer))) {
				return failed(errors.New("nothing was done; answer y, or give --yes"))
			}
		}
		var report v1.BulkReport
		for part := range slices.Chunk(ids, service.MostInBulk) {
			var more v1.BulkReport
			if err = r.call(http.MethodPost, pathOf("bulk", verb), request(part), &more); err != nil {
				break
			}
			report.Done, report.Skipped = append(report.Done, more.Done...), append(report.Skipped, more.Skipped...)
		}
		for _, skipped := range report.Skipped {
			say(r.stderr, "Skipped %s: %s (%s)", skipped.ID, skipped.Message, skipped.Code)
		}
		if say(r.stderr, "%s %d of %d.", done, len(report.Done), len(ids)); r.asJSON {
			err = errors.Join(err, printJSON(r.stdout, report))
		}
		if err == nil && len(report.Skipped) > 0 {
			return exitFailed
		}
		return err
	}))
}

// selectRuns gathers all the ids before any is acted on, so that a retry which fails is not among them.
func (r *remote) selectRuns(verb string, filter *runFilter, limit int) (ids []string, err error) {
	query, err := filter.query()
	for more := true; more && err == nil; {
		var selection v1.Selection
		err = r.get(pathOf("bulk", verb), query, &selection)
		if ids, more = append(ids, selection.IDs...), selection.More; len(ids) > limit {
			say(r.stderr, "There are more than --limit allows, so the older ones are left.")
			return ids[:limit], err
		} else if more {
			query.Set("before", ids[len(ids)-1])
		}
	}
	return ids, err
}
