package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/weirflow/weir/internal/cases"
	"github.com/weirflow/weir/internal/document"
	"github.com/weirflow/weir/internal/local"
	"github.com/weirflow/weir/workflow"
)

// tester is one `weir test`.
type tester struct {
	catalogFlags
	pattern, junit  string
	asJSON, verbose bool
	timeout         time.Duration

	chosen *regexp.Regexp
	out    io.Writer
	report testReport
}

func testCommand(options local.Options) *cobra.Command {
	t := &tester{catalogFlags: catalogFlags{options: options}}
	cmd := &cobra.Command{
		Use:   "test [PATH…]",
		Short: "Run workflows' test cases",
		Long: "The cases of NAME.yaml are in NAME.test.yaml. A path is either file, or a folder, which is searched at every depth.\n" +
			"A case reaches nothing outside its run, and needs no key.",
		Example: `  weir test
  weir test flows --run refund --junit report.xml`,
		RunE: t.execute,
	}
	t.register(cmd)
	cmd.Flags().StringVar(&t.pattern, "run", "", "run only the cases whose names match the regular expression `PATTERN`")
	cmd.Flags().StringVar(&t.junit, "junit", "", "also write a JUnit report to `FILE`")
	cmd.Flags().BoolVar(&t.asJSON, "json", false, "print the results as JSON")
	cmd.Flags().BoolVarP(&t.verbose, "verbose", "v", false, "name the cases that pass too")
	cmd.Flags().DurationVar(&t.timeout, "timeout", 30*time.Second, "fail a case that really takes longer than `DURATION`")
	return cmd
}

func (t *tester) execute(cmd *cobra.Command, paths []string) (err error) {
	if t.chosen, err = regexp.Compile(t.pattern); err != nil {
		return fmt.Errorf("--run: %w", err)
	}
	if len(paths) == 0 {
		paths = []string{"."}
	}
	files, err := caseFiles(paths)
	if err != nil {
		return err
	}
	host, err := t.open()
	if err != nil {
		return err
	}
	defer host.Close()
	if t.out = cmd.OutOrStdout(); t.asJSON {
		t.out = io.Discard
	}
	for _, file := range files {
		result := t.testFile(cmd.Context(), host, file)
		if report(cmd.ErrOrStderr(), result.Problems); cmd.Context().Err() != nil {
			return failed(errors.New("the tests were interrupted"))
		}
		t.report.add(result)
	}
	return t.conclude(cmd.OutOrStdout())
}

func (t *tester) conclude(stdout io.Writer) error {
	r := &t.report
	if t.junit != "" {
		if err := r.writeJUnit(t.junit); err != nil {
			return failed(fmt.Errorf("--junit: %w", err))
		}
	}
	if t.asJSON {
		if err := printJSON(stdout, r); err != nil {
			return err
		}
	}
	if r.Passed+r.Failed+r.Invalid == 0 {
		return fmt.Errorf("no case's name matches %q", t.pattern)
	}
	switch say(t.out, "%s", r); {
	case r.Invalid > 0:
		return exitInvalid
	case r.Failed > 0:
		return exitFailed
	}
	return nil
}

func (t *tester) testFile(ctx context.Context, host *local.Runner, path string) fileResult {
	result := fileResult{File: path}
	suite, all, problems := readCases(host, path)
	if result.Problems = problems; problems != nil {
		say(t.out, "FAIL  %s: no case was run", path)
	}
	for _, c := range all {
		if !t.chosen.MatchString(c.Name) || ctx.Err() != nil {
			continue
		}
		started := time.Now()
		limited, cancel := context.WithTimeoutCause(ctx, t.timeout, fmt.Errorf("it took longer than --timeout %v", t.timeout))
		failures := suite.Run(limited, c)
		cancel()
		result.Cases = append(result.Cases, caseResult{c.Name, c.Line, len(failures) == 0, failures, time.Since(started).Seconds()})
		if len(failures) > 0 {
			say(t.out, "FAIL  %s:%d: %s\n      %s", path, c.Line, c.Name, strings.ReplaceAll(strings.Join(failures, "\n"), "\n", "\n      "))
		} else if t.verbose {
			say(t.out, "ok    %s:%d: %s", path, c.Line, c.Name)
		}
	}
	return result
}

// readCases gives errors only: a workflow's warnings are for `weir validate`.
func readCases(host *local.Runner, path string) (suite cases.Suite, _ []*cases.Case, problems workflow.Problems) {
	refuse := func(code, message, hint string) (cases.Suite, []*cases.Case, workflow.Problems) {
		return suite, nil, workflow.Problems{{File: path, Code: code, Severity: workflow.Error, Locator: "workflow", Message: message, Hint: hint}}
	}
	data, err := readFile(path)
	if err != nil {
		return refuse("FILE_UNREADABLE", fmt.Sprintf("The file cannot be read: %v.", err), "Check its path.")
	}
	stem := withoutExtension(withoutExtension(path))
	switch found := existing(stem, ".yaml", ".yml", ".json"); len(found) {
	case 0:
		return refuse("CASE_NO_WORKFLOW", "There is no workflow beside these cases.", fmt.Sprintf("It must be named %s.yaml, .yml or .json.", filepath.Base(stem)))
	case 1:
		suite.Host = host
		if suite.Plan, problems = load(host, found[0]); suite.Plan == nil {
			return suite, nil, problems
		}
	default:
		return refuse("CASE_NO_WORKFLOW", fmt.Sprintf("These cases could be for %s.", strings.Join(found, " or ")), "Rename one of them.")
	}
	all, problems := suite.Read(path, data)
	return suite, all, problems
}

func withoutExtension(path string) string { return strings.TrimSuffix(path, filepath.Ext(path)) }

func existing(stem string, endings ...string) (paths []string) {
	for _, ending := range endings {
		if _, err := os.Stat(stem + ending); err == nil {
			paths = append(paths, stem+ending)
		}
	}
	return paths
}

// caseFiles refuses a path that leads to no cases, since a typo must not pass.
func caseFiles(paths []string) (files []string, err error) {
	for _, path := range paths {
		var found []string
		switch info, err := os.Stat(path); {
		case err != nil:
			return nil, err
		case info.IsDir():
			if found, err = caseFilesIn(path); err != nil {
				return nil, err
			} else if found == nil {
				return nil, fmt.Errorf("%s holds no file named NAME.test.yaml", path)
			}
		case document.IsCases(path):
			found = []string{path}
		default:
			if found = existing(withoutExtension(path), ".test.yaml", ".test.yml"); found == nil {
				return nil, fmt.Errorf("%s has no cases: write them in %s.test.yaml", path, withoutExtension(path))
			}
		}
		for _, file := range found {
			if file = filepath.Clean(file); !slices.Contains(files, file) {
				files = append(files, file)
			}
		}
	}
	return files, nil
}

func caseFilesIn(dir string) (files []string, err error) {
	err = fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || path == ".":
			return err
		case entry.IsDir() && (entry.Name()[0] == '.' || entry.Name() == "node_modules"):
			return fs.SkipDir
		case !entry.IsDir() && isDocument(entry.Name()) && document.IsCases(path):
			files = append(files, filepath.Join(dir, path))
		}
		return nil
	})
	return files, err
}
