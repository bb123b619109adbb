package cli

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/weirflow/weir/internal/api"
	v1 "github.com/weirflow/weir/internal/api/v1"
	"github.com/weirflow/weir/internal/document"
	"github.com/weirflow/weir/internal/service"
	"github.com/weirflow/weir/value"
)

type importFlags struct {
	api                      apiFlags
	dryRun, confirmUntrusted bool
}

func importCommand() *cobra.Command {
	var f importFlags
	cmd := withJSON(talking(&cobra.Command{
		Use:   "import PATH…",
		Short: "Publish workflow files on a server, updating by id",
		Long: "A path is a file, a bundle or a folder, such as a Drupal site's configuration or what `weir export` wrote. It may hold OpenAPI documents, " +
			"triggers, forms, node types, categories and shapes too. What is valid is published, even if another file is refused.",
		Example: `  weir import --dry-run config/sync
  weir import flows
  weir import price_check.bundle.json`,
	}, cobra.MinimumNArgs(1), f.run))
	send := cmd.RunE
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		if asJSON, _ := cmd.Flags().GetBool("json"); f.api.list { // It needs no server.
			return listOperations(&remote{stdout: cmd.OutOrStdout(), stderr: cmd.ErrOrStderr(), asJSON: asJSON}, paths)
		}
		return send(cmd, paths)
	}
	cmd.Flags().BoolVar(&f.dryRun, "dry-run", false, "say what would change and what is missing, and write nothing")
	cmd.Flags().BoolVar(&f.confirmUntrusted, "confirm-untrusted", false, "take a bundle that no trusted publisher has signed")
	f.api.register(cmd.Flags())
	cmd.MarkFlagsMutuallyExclusive("operations", "all-operations")
	return cmd
}

// startsAsBundle also knows one that has been cut short.
var startsAsBundle = regexp.MustCompile(`^\s*\{\s*"format"\s*:\s*"flowdrop\.bundle`)

func isBundle(name string, text []byte) bool {
	if startsAsBundle.Match(text) || strings.HasSuffix(name, ".bundle.json") {
		return true
	} else if !bytes.Contains(text, []byte("flowdrop.bundle")) { // Most files are parsed only by the server.
		return false
	}
	envelope, _ := service.ReadBundle(text)
	return strings.HasPrefix(envelope.Text("format"), "flowdrop.bundle")
}

func (f *importFlags) run(r *remote, paths []string) error {
	files, others, err := readFiles(paths)
	if err != nil {
		return err
	}
	request := v1.ImportRequest{DryRun: f.dryRun, KeepDrafts: true}
	if choice, err := f.api.chosen(files); err != nil {
		return err
	} else if choice != nil {
		request.OpenAPI = *choice
	}
	var bundles []v1.File
	for _, file := range files {
		switch text, err := document.Text(file.Data); {
		case err != nil:
			others = append(others, unreadable(file.Name, err))
		case isBundle(file.Name, text):
			bundles = append(bundles, v1.File{Name: file.Name, Text: string(text)})
		default:
			request.Files = append(request.Files, v1.File{Name: file.Name, Text: string(text)})
		}
	}
	var results []v1.Imported
	for _, bundle := range bundles { // The other files may use what they bring.
		items, err := f.sendBundle(r, bundle)
		if err != nil {
			return err
		}
		results = append(results, items...)
	}
	var reply v1.ImportReport
	if request.Files != nil {
		if err := r.postLarge("/import", request, &reply); err != nil {
			return err
		}
	}
	return f.report(r, slices.Concat(results, reply.Items, others))
}

func (f *importFlags) sendBundle(r *remote, bundle v1.File) ([]v1.Imported, error) {
	var reply v1.BundleReport
	if err := r.postLarge("/bundles", v1.BundleRequest{Text: bundle.Text, ConfirmUntrusted: f.confirmUntrusted, DryRun: f.dryRun}, &reply); err != nil {
		refusal, isRefusal := errors.AsType[refusalError](err)
		if !isRefusal || refusal.Status == http.StatusUnauthorized || refusal.Status >= http.StatusInternalServerError {
			return nil, err
		} else if refusal.Code == "BUNDLE_UNTRUSTED" {
			say(r.stderr, "`weir publishers trust NAME KEY` trusts a key, and --confirm-untrusted confirms one import.")
		}
		return []v1.Imported{{File: bundle.Name, Kind: "bundle", Outcome: "refused", Error: refusal.Message, Code: refusal.Code}}, nil
	}
	say(r.stderr, "%s: %s, from %s", bundle.Name, reply.Signature.Status, cmp.Or(reply.Signature.Publisher, "nobody named"))
	for i := range reply.Items {
		reply.Items[i].File = bundle.Name
	}
	return reply.Items, nil
}

// postLarge compresses a body that would not fit in a request.
func (r *remote) postLarge(path string, body, result any) error {
	data, err := value.Marshal(body)
	if err != nil {
		return err
	}
	sender := *r
	if len(data) > api.MaxBody {
		var packed bytes.Buffer
		packer := gzip.NewWriter(&packed)
		if _, err := packer.Write(data); errors.Join(err, packer.Close()) != nil || packed.Len() > api.MaxBody {
			return errors.New("that is more than 8 MiB even when compressed; import the files in parts")
		}
		data, sender.encoding = packed.Bytes(), "gzip"
	}
	return sender.send(http.MethodPost, path, "application/json", bytes.NewReader(data), remotePatience, result)
}

func unreadable(name string, err error) v1.Imported {
	return v1.Imported{File: name, Outcome: "refused", Error: err.Error(), Code: "FILE_UNREADABLE"}
}

// readFiles reads these files, and the documents that lie directly in these folders.
// The others are those that are none of Weir's, and those of a folder that cannot be read.
func readFiles(paths []string) (files []service.File, others []v1.Imported, err error) {
	for _, path := range paths {
		names, before := []string{path}, len(others)
		info, err := os.Stat(path)
		isFolder := err == nil && info.IsDir()
		if isFolder {
			if names, err = documentsIn(path); err != nil {
				return nil, nil, err
			} else if names == nil {
				return nil, nil, fmt.Errorf("%s holds no .yaml, .yml or .json file", path)
			}
		}
		for _, name := range names {
			data, err := readFile(name)
			file := service.File{Name: name, Data: data}
			switch reason := service.Unrelated(file); {
			case err != nil && !isFolder:
				return nil, nil, err
			case err != nil:
				others = append(others, unreadable(name, err))
			case document.IsCases(name): // A pattern such as *.yaml takes them in.
				others = append(others, v1.Imported{File: name, Outcome: "skipped", Reason: leftOutAsCases})
			case reason != "":
				others = append(others, v1.Imported{File: name, Outcome: "skipped", Reason: reason})
			default:
				files = append(files, file)
			}
		}
		if isFolder && slices.ContainsFunc(others[before:], isSkipped) {
			others = append(others, collectionsIn(path)...)
		}
	}
	if files == nil && others != nil && !slices.ContainsFunc(others, func(o v1.Imported) bool { return !isSkipped(o) }) {
		return nil, nil, fmt.Errorf("%s holds only Drupal's configuration or test cases, and no workflow or node type", strings.Join(paths, ", "))
	}
	return files, others, nil
}

func isSkipped(result v1.Imported) bool { return result.Outcome == "skipped" }

// collectionsIn lists the folders in which Drupal keeps translations and overrides.
func collectionsIn(dir string) (skipped []v1.Imported) {
	entries, _ := os.ReadDir(dir) // It has just been read.
	for _, entry := range entries {
		if entry.IsDir() && entry.Name()[0] != '.' {
			skipped = append(skipped, v1.Imported{File: filepath.Join(dir, entry.Name()), Outcome: "skipped", Reason: "Folders, such as those of translations, are not read."})
		}
	}
	return skipped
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
