package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/spf13/cobra"

	"github.com/weirflow/weir/internal/graph/doctor"
	"github.com/weirflow/weir/internal/local"
	"github.com/weirflow/weir/workflow"
)

type doctorFlags struct {
	catalogFlags
	fix, guess, undo, asJSON bool
	problem, remedy, param   string
}

// doctorReport is what --json prints.
type doctorReport struct {
	File     string              `json:"file"`
	Applied  []*doctor.Treatment `json:"applied"`
	Problems []doctor.Finding    `json:"problems"`
}

func doctorCommand(options local.Options) *cobra.Command {
	f := &doctorFlags{catalogFlags: catalogFlags{options: options}}
	cmd := &cobra.Command{
		Use:   "doctor PATH...",
		Short: "Find what is wrong with workflow files, and mend it",
		Long: "Find what is wrong with workflow files, or a folder of them, and mend it. A fix keeps a file's format and comments,\n" +
			"and leaves what it held in FILE" + undoSuffix + ". The exit code is 2 while an error is left.",
		Args: takes(cobra.MinimumNArgs(1)),
		RunE: f.run,
	}
	f.register(cmd)
	flags := cmd.Flags()
	flags.BoolVar(&f.fix, "fix", false, "take the remedies that lose nothing and guess nothing")
	flags.BoolVar(&f.guess, "guess", false, "as --fix, and also take each suggestion that is not destructive")
	flags.StringVar(&f.problem, "problem", "", "mend only the problem with this `ID`")
	flags.StringVar(&f.remedy, "remedy", "", "the `REMEDY` to take for it, destructive or not")
	flags.StringVar(&f.param, "param", "", "the choice that the remedy asks for, as `NAME=VALUE`")
	flags.BoolVar(&f.undo, "undo", false, "take back the last fix")
	flags.BoolVar(&f.asJSON, "json", false, "print what was done and what is left, as a JSON object for each file")
	cmd.MarkFlagsRequiredTogether("problem", "remedy")
	for _, other := range []string{"fix", "guess", "problem"} {
		cmd.MarkFlagsMutuallyExclusive("undo", other)
	}
	return cmd
}

func (f *doctorFlags) run(cmd *cobra.Command, paths []string) error {
	if f.param != "" && (f.remedy == "" || !strings.Contains(f.param, "=")) {
		return errors.New("--param takes NAME=VALUE, and goes with --problem and --remedy")
	}
	paths, err := f.workflowFiles(paths)
	switch {
	case err != nil:
		return err
	case paths == nil:
		return errNoWorkflow
	case len(paths) > 1 && (f.undo || f.problem != ""):
		return errors.New("--undo and --problem take one file")
	case f.undo:
		if err = undoFix(paths[0]); err == nil {
			say(cmd.ErrOrStderr(), "%s is as it was before the last fix. --undo again brings that back.", paths[0])
		}
		return err
	}
	runner, err := f.open()
	if err != nil {
		return err
	}
	var outcome, failures error
	for _, path := range paths {
		if err := f.examine(cmd, runner, path); errors.Is(err, exitInvalid) {
			outcome = err
		} else {
			failures = errors.Join(failures, err)
		}
	}
	return cmp.Or(failures, outcome)
}

func (f *doctorFlags) examine(cmd *cobra.Command, runner *local.Runner, path string) (err error) {
	result := doctorReport{File: path}
	w, faults := readWorkflow(path)
	if result.Problems = doctor.OfForm(faults); w != nil {
		d := doctor.Doctor{Catalog: runner.Catalog, Check: runner.Plan, Lacks: runner.Engine.Lacking(cmd.Context(), w.ID)}
		if faults != nil { // Writing back what was only partly read would lose the rest.
			d.OffersNothing = true
			say(cmd.ErrOrStderr(), "%s: remedies wait until the faults in the file's form are mended by hand.", path)
		} else if result.Applied, err = f.treat(cmd.ErrOrStderr(), d, path, w); err != nil {
			return err
		} else if result.Applied != nil {
			if w, err = workflow.ReadFile(path); err != nil { // For the new lines.
				return failed(err)
			}
		}
		result.Problems = append(result.Problems, d.Diagnose(w).Findings...)
	}
	if !f.asJSON {
		result.print(cmd.OutOrStdout(), cmd.ErrOrStderr())
	} else if err := printJSON(cmd.OutOrStdout(), result); err != nil {
		return err
	}
	if (doctor.Diagnosis{Findings: result.Problems}).Problems().HasErrors() {
		return exitInvalid
	}
	return nil
}

// treat takes the remedies that the flags ask for, and writes the file.
func (f *doctorFlags) treat(stderr io.Writer, d doctor.Doctor, path string, w *workflow.Workflow) (taken []*doctor.Treatment, err error) {
	if f.problem != "" {
		params := map[string]string{}
		if name, choice, given := strings.Cut(f.param, "="); given {
			params[name] = choice
		}
		treatment, err := d.Treat(w, f.problem, f.remedy, params)
		if err != nil {
			return nil, err
		}
		w, taken = treatment.Result, []*doctor.Treatment{treatment}
	} else if f.fix || f.guess {
		w, taken = d.TreatAll(w, f.guess)
	}
	if taken == nil {
		return nil, nil
	}
	was, is, err := rewritten(stderr, path, w)
	if err != nil {
		return nil, failed(fmt.Errorf("%s is unchanged: %w", path, err))
	}
	return taken, replaceUndoably(path, was, is)
}

func (r doctorReport) print(stdout, stderr io.Writer) {
	for _, treatment := range r.Applied {
		say(stdout, "%s: fixed %s: %s", r.File, treatment.Finding, treatment.Label)
	}
	for _, f := range r.Problems {
		say(stdout, "%s", f.Problem)
		for _, remedy := range f.Remedies {
			label, flags := remedy.Label, fmt.Sprintf("--problem %s --remedy %s", shellWord(f.ID), remedy.ID)
			for _, p := range remedy.Params {
				choice := p.Default
				if choice == "" {
					choice = strings.ToUpper(p.Name)
				}
				label, flags = label+" "+choice, flags+" --param "+shellWord(p.Name+"="+choice)
			}
			if remedy.Safe {
				flags = "--fix"
			} else if remedy.Destructive {
				label += " (destructive)"
			}
			say(stdout, "  remedy: %s: %s", label, flags)
		}
	}
	if r.Applied != nil {
		say(stderr, "To take that back: weir doctor %s --undo", shellWord(r.File))
	}
	if len(r.Problems) == 0 {
		say(stderr, "%s: no problems", r.File)
	}
}

var plainWord = regexp.MustCompile(`^[\w./:=-]+$`)

// shellWord writes text so that it can be pasted into a shell.
func shellWord(text string) string {
	if plainWord.MatchString(text) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
