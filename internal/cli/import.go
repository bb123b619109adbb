package cli

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	v1 "github.com/weirflow/weir/internal/api/v1"
	"github.com/weirflow/weir/internal/document"
	"github.com/weirflow/weir/internal/service"
)

func importCommand() *cobra.Command {
	var api apiFlags
	cmd := withJSON(talking(&cobra.Command{
		Use:   "import PATH…",
		Short: "Publish workflow files on a server, updating by id",
		Long:  "A path is a file or a folder, and may hold OpenAPI documents and exports of triggers, node types, categories and shapes too. What is valid is published, even if another file is refused.",
	}, cobra.MinimumNArgs(1), func(r *remote, paths []string) error {
		return importFiles(r, paths, &api)
	}))
	send := cmd.RunE
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		if asJSON, _ := cmd.Flags().GetBool("json"); api.list { // It needs no server.
			return listOperations(&remote{stdout: cmd.OutOrStdout(), stderr: cmd.ErrOrStderr(), asJSON: asJSON}, paths)
		}
		return send(cmd, paths)
	}
	api.register(cmd.Flags())
	cmd.MarkFlagsMutuallyExclusive("operations", "all-operations")
	return cmd
}

func importFiles(r *remote, paths []string, api *apiFlags) error {
	files, err := readFiles(paths)
	if err != nil {
		return err
	}
	var request struct {
		Files   []v1.File     `json:"files"`
		OpenAPI *v1.APIChoice `json:"openapi,omitzero"`
	}
	if request.OpenAPI, err = api.chosen(files); err != nil {
		return err
	}
	var unreadable []v1.Imported
	for _, file := range files {
		if text, err := document.Text(file.Data); err != nil {
			unreadable = append(unreadable, v1.Imported{File: file.Name, Outcome: "refused", Error: err.Error(), Code: "FILE_UNREADABLE"})
		} else {
			request.Files = append(request.Files, v1.File{Name: file.Name, Text: string(text)})
		}
	}
	var reply v1.ImportReport
	if err := r.call(http.MethodPost, "/import", request, &reply); err != nil {
		return err
	}
	results, out := slices.Concat(reply.Items, unreadable), r.stdout
	if r.asJSON {
		out, err = io.Discard, printJSON(r.stdout, results)
	}
	for _, result := range results {
		if !reportImport(out, r.stderr, result) && err == nil {
			err = exitInvalid
		}
	}
	return err
}

// readFiles reads these files, and the documents that lie directly in these folders.
func readFiles(paths []string) (files []service.File, err error) {
	for _, path := range paths {
		names := []string{path}
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			if names, err = documentsIn(path); err != nil {
				return nil, err
			} else if names == nil {
				return nil, fmt.Errorf("%s holds no .yaml, .yml or .json file", path)
			}
		}
		for _, name := range names {
			data, err := readFile(name)
			if err != nil {
				return nil, err
			}
			files = append(files, service.File{Name: name, Data: data})
		}
	}
	return files, nil
}

func documentsIn(dir string) (paths []string, err error) {
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		if !entry.IsDir() && isDocument(entry.Name()) && !document.IsCases(entry.Name()) {
			paths = append(paths, filepath.Join(dir, entry.Name()))
		}
	}
	return paths, err
}

// reportImport says what became of a file, and returns whether it was taken.
func reportImport(w, faults io.Writer, result v1.Imported) bool {
	report(faults, result.Problems)
	switch {
	case result.Error != "":
		say(faults, "%s: refused: %s", result.File, result.Error)
	case result.Version > 0:
		say(w, "%s: %s, as version %d of %s", result.File, result.Outcome, result.Version, result.ID)
	case result.NodeTypes != nil:
		say(w, "%s: %s, as the API %s, with the node types\n  %s", result.File, result.Outcome, result.ID, strings.Join(result.NodeTypes, "\n  "))
	default:
		say(w, "%s: %s, as the %s %s", result.File, result.Outcome, strings.ReplaceAll(result.Kind, "_", " "), result.ID)
	}
	for _, hook := range result.Hooks {
		say(w, "  %s listens at %s", hook.NodeID, hook.URL)
	}
	return result.Error == ""
}
