package cli

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/weirflow/weir/internal/document"
	"github.com/weirflow/weir/internal/graph/catalog"
	"github.com/weirflow/weir/internal/graph/plan"
	"github.com/weirflow/weir/internal/local"
	"github.com/weirflow/weir/internal/nodes/openapi"
	"github.com/weirflow/weir/value"
	"github.com/weirflow/weir/workflow"
)

// catalogFlags is the --with flag, which most commands share.
type catalogFlags struct {
	options local.Options
	with    []string
	folders []string // Those among the arguments, whose faulty files the command reports itself.
	cmd     *cobra.Command
}

func (f *catalogFlags) register(cmd *cobra.Command) {
	f.cmd = cmd
	cmd.Flags().StringArrayVar(&f.with, "with", nil, "load the node types, OpenAPI documents and sub-workflows in `DIR`")
}

func (f *catalogFlags) open() (*local.Runner, error) {
	options := f.options
	found := subWorkflows{paths: map[string]string{}, unusable: map[string]error{}}
	seen := map[string]bool{}
	for _, dir := range slices.Concat(f.with, f.folders) {
		paths, err := documentsIn(dir)
		if err != nil {
			return nil, fmt.Errorf("--with: %w", err)
		}
		for _, path := range paths {
			if seen[filepath.Clean(path)] {
				continue
			}
			seen[filepath.Clean(path)] = true
			v, err := readDocument(path)
			if err != nil && !slices.Contains(f.folders, dir) {
				return nil, fmt.Errorf("--with: %w", err)
			}
			if stored, _ := v.(*value.Object); catalog.IsNodeType(stored) {
				options.NodeTypes = append(slices.Clip(options.NodeTypes), stored)
			} else if openapi.IsDocument(stored) {
				processors, skipped, err := apiProcessors(path, stored)
				if err != nil { // It stops only the workflows that use it, as a faulty sub-workflow does.
					say(f.cmd.ErrOrStderr(), "%s is left out: %v", path, err)
				}
				for _, operation := range skipped {
					say(f.cmd.ErrOrStderr(), "%s: %s", path, operation)
				}
				options.Processors = slices.Concat(options.Processors, processors)
			} else if isWorkflow(stored) {
				found.add(path)
			}
		}
	}
	options.Workflows, options.Unusable = slices.Concat(options.Workflows, found.workflows), found.unusable
	return local.New(options)
}

// subWorkflows gathers workflow files. A faulty one stops only those that name it.
type subWorkflows struct {
	workflows []*workflow.Workflow
	paths     map[string]string
	unusable  map[string]error
}

func (s *subWorkflows) add(path string) {
	w, faults := readWorkflow(path)
	if w == nil || w.ID == "" {
		return
	}
	switch earlier, taken := s.paths[w.ID]; {
	case !taken:
		s.paths[w.ID], s.workflows = path, append(s.workflows, w)
	case earlier != path:
		s.unusable[w.ID] = fmt.Errorf("%s and %s both have that id", earlier, path)
	}
	if faults.HasErrors() {
		s.unusable[w.ID] = faults
	}
}

func isDocument(name string) bool {
	return name[0] != '.' && slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(name)))
}

// readFile reads a file, or standard input for "-", up to just past the size limit.
func readFile(path string) ([]byte, error) {
	var source io.Reader = os.Stdin
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		source = file
	}
	return document.ReadAll(source)
}

// readText is [readFile] for a text, which it gives as UTF-8.
func readText(path string) (string, error) {
	data, err := readFile(path)
	if err == nil {
		data, err = document.Text(data)
	}
	return string(data), err
}

func readDocument(path string) (any, error) {
	data, err := readFile(path)
	if err != nil {
		return nil, err
	}
	parsed, err := document.Parse(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return parsed.Value, nil
}

// readWorkflow returns what could be read of a file, and what is wrong with its form.
func readWorkflow(path string) (*workflow.Workflow, workflow.Problems) {
	w, err := workflow.ReadFile(path)
	if problems, ok := errors.AsType[workflow.Problems](err); ok || err == nil {
		return w, problems
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return nil, workflow.Problems{{
		File: path, Code: "FILE_UNREADABLE", Severity: workflow.Error, Locator: "workflow",
		Message: fmt.Sprintf("The file cannot be read: %v.", err), Hint: "Check its path.",
	}}
}

// load returns a file's plan, or nil, and all its problems at once.
func load(runner *local.Runner, path string) (*plan.Plan, workflow.Problems) {
	w, faults := readWorkflow(path)
	if w == nil {
		return nil, faults
	}
	p, problems := runner.Plan(w)
	problems = append(faults, problems...)
	plan.SortByLine(problems)
	if faults.HasErrors() {
		p = nil
	}
	return p, problems
}

func report(w io.Writer, problems workflow.Problems) {
	for _, problem := range problems {
		say(w, "%s", problem)
	}
}
