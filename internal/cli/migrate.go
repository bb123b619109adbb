package cli

import (
	"fmt"
	"io"
	"net/http"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	v1 "github.com/weirflow/weir/internal/api/v1"
	"github.com/weirflow/weir/internal/graph/edit"
	"github.com/weirflow/weir/internal/graph/migrate"
	"github.com/weirflow/weir/internal/local"
	"github.com/weirflow/weir/value"
	"github.com/weirflow/weir/workflow"
)

const migrateHelp = `MIGRATION is a YAML file with a list of "operations". Each workflow takes all of them or none,
and only if the result is valid. Running it again changes nothing.

  operations:
    - {op: replace_node_type, of_type: old, type: new, outputs: {body: text}}
    - {op: insert_node_between, node: m, type: new, from: a.x, to: b.y, input: in, output: out}
    - {op: remove_node, node: a}
    - {op: set_setting, node: a, setting: timeout, value: 10}
    - {op: rename_setting, node: a, setting: old, name: new}
    - {op: remove_setting, node: a, setting: old}
    - {op: set_run_setting, setting: timeout, value: 60}
    - {op: rename_port, node: a, side: outputs, port: old, name: new}
    - {op: expose_port, node: a, side: outputs, port: error}
    - {op: add_edge, from: a.x, to: b.y}
    - {op: rewire, from: a.x, to: b.y, new_to: c.y}
    - {op: remove_edge, from: a.x, to: b.y}

With --workflow or --all it migrates a server's workflows, and not files.
With --all, one that is refused stops them all.`

type migrateFlags struct {
	catalogFlags
	ids         []string
	all, dryRun bool
}

// migrated is what became of a file, or of a server's workflow.
type migrated struct {
	File string `json:"file,omitzero"`
	migrate.Report
}

func migrateCommand(options local.Options) *cobra.Command {
	f := &migrateFlags{catalogFlags: catalogFlags{options: options}}
	cmd := talking(withJSON(&cobra.Command{
		Use: "migrate MIGRATION (PATH... | --workflow ID | --all)", Short: "Make a batch of edits to workflows", Long: migrateHelp,
	}), cobra.MinimumNArgs(1), f.onServer)
	onServer := cmd.RunE
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if hasFiles := len(args) > 1; hasFiles == (f.all || f.ids != nil) {
			return fmt.Errorf("usage: %s", cmd.UseLine())
		} else if hasFiles {
			return f.onFiles(cmd, args[0], args[1:])
		}
		return onServer(cmd, args)
	}
	f.register(cmd)
	cmd.Flags().StringArrayVar(&f.ids, "workflow", nil, "migrate the server's workflow with this `ID`; may repeat")
	cmd.Flags().BoolVar(&f.all, "all", false, "migrate all of the server's workflows")
	cmd.Flags().BoolVar(&f.dryRun, "dry-run", false, "say what would happen, and change nothing")
	cmd.MarkFlagsMutuallyExclusive("workflow", "all")
	return cmd
}

func readMigration(path string) (written v1.Migration, ops []edit.Op, err error) {
	v, err := readDocument(path)
	if err != nil {
		return written, nil, err
	}
	top, _ := v.(*value.Object)
	if !isMigration(top) || slices.ContainsFunc(top.Keys(), func(key string) bool { return key != "operations" && key != "note" }) {
		return written, nil, fmt.Errorf(`%s is not a migration: that has a list of "operations", perhaps a "note", and nothing else`, path)
	} else if ops, err = migrate.Read(top.List("operations")); err != nil {
		return written, nil, fmt.Errorf("%s: %w", path, err)
	}
	if written.Operations = top.List("operations"); top.Get("note") != nil {
		written.Note = value.Text(top.Get("note"))
	}
	return written, ops, nil
}

func refusedFor(id, code string, cause error) migrate.Report {
	return migrate.Report{Workflow: id, Outcome: migrate.Refused, Problems: workflow.Problems{{
		Code: code, Severity: workflow.Error, Locator: "workflow", Message: cause.Error(),
	}}}
}

func (f *migrateFlags) onFiles(cmd *cobra.Command, migration string, paths []string) error {
	_, ops, err := readMigration(migration)
	if err != nil {
		return err
	}
	isItself := func(path string) bool { return filepath.Clean(path) == filepath.Clean(migration) } // As *.yaml brings along.
	if paths, err = f.workflowFiles(slices.DeleteFunc(paths, isItself)); err != nil {
		return err
	} else if paths == nil {
		return errNoWorkflow
	}
	runner, err := f.open()
	if err != nil {
		return err
	}
	migrator := migrate.Migrator{Catalog: runner.Catalog, Check: func(w *workflow.Workflow) workflow.Problems {
		_, problems := runner.Plan(w)
		return problems
	}}
	var results []migrated
	for _, path := range paths {
		results = append(results, migrated{path, f.onFile(cmd.ErrOrStderr(), migrator, ops, path)})
	}
	asJSON, _ := cmd.Flags().GetBool("json")
	return f.print(cmd.OutOrStdout(), asJSON, results)
}

func (f *migrateFlags) onFile(stderr io.Writer, migrator migrate.Migrator, ops []edit.Op, path string) migrate.Report {
	w, faults := readWorkflow(path)
	if faults != nil {
		return migrate.Report{Outcome: migrate.Refused, Problems: faults}
	}
	next, result := migrator.Run(w, ops)
	if next == nil {
		return result
	}
	_, text, err := rewritten(stderr, path, next)
	if err == nil && !f.dryRun {
		err = replaceFile(path, path, text)
	}
	if err != nil {
		return refusedFor(w.ID, "FILE_UNWRITABLE", err)
	}
	return result
}

func (f *migrateFlags) onServer(r *remote, args []string) error {
	migration, _, err := readMigration(args[0])
	if err != nil {
		return err
	}
	for more := f.all; more; { // All are listed first, since a change moves a workflow in the list.
		var page v1.WorkflowPage
		if err := r.get("/workflows", queryOf("limit", strconv.Itoa(largestPage), "offset", strconv.Itoa(len(f.ids))), &page); err != nil {
			return err
		}
		for _, w := range page.Items {
			f.ids = append(f.ids, w.ID)
		}
		more = len(page.Items) == largestPage
	}
	reports, failures := f.onStored(r, migration)
	var results []migrated
	for _, report := range reports {
		results = append(results, migrated{Report: report})
	}
	if err := f.print(r.stdout, r.asJSON, results); failures == nil {
		return err
	}
	return failures
}

func (f *migrateFlags) onStored(r *remote, migration v1.Migration) ([]migrate.Report, error) {
	stored := migrate.Stored(func(id string, dryRun bool) (*migrate.Report, error) {
		var report migrate.Report
		migration.DryRun = dryRun
		return &report, r.call(http.MethodPost, pathOf("workflows", id, "migrate"), migration, &report)
	})
	ids := slices.Compact(slices.Sorted(slices.Values(f.ids)))
	if !f.all {
		return stored.Each(ids, f.dryRun)
	}
	reports, stopped, failures := stored.All(ids, f.dryRun)
	if stopped {
		say(r.stderr, "No workflow was changed, since not all of them can be migrated. --workflow migrates some alone.")
	}
	return reports, failures
}

func (f *migrateFlags) print(stdout io.Writer, asJSON bool, results []migrated) (err error) {
	if asJSON {
		err = printJSON(stdout, results)
	}
	for _, result := range results {
		if result.Outcome == migrate.Refused && err == nil {
			err = exitInvalid
		}
		if !asJSON {
			f.describe(stdout, result)
		}
	}
	return err
}

func (f *migrateFlags) describe(stdout io.Writer, result migrated) {
	name := result.File
	if name == "" {
		name = result.Workflow
	}
	switch {
	case result.Outcome == migrate.Refused:
		say(stdout, "%s: refused, and left as it was", name)
	case result.Outcome == migrate.Noop:
		say(stdout, "%s: nothing to do", name)
	case f.dryRun || result.Outcome == migrate.Skipped:
		say(stdout, "%s: would be migrated", name)
	case result.Version > 0:
		say(stdout, "%s: migrated, as version %d", name, result.Version)
	default:
		say(stdout, "%s: migrated", name)
	}
	report(stdout, result.Problems)
}
