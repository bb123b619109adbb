package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	v1 "github.com/weirflow/weir/internal/api/v1"
)

const toBundle = "bundle"

type exportFlags struct {
	to, out string
	draft   bool
}

func exportCommand() *cobra.Command {
	var f exportFlags
	cmd := talking(&cobra.Command{
		Use:   "export [ID…]",
		Short: "Write a server's workflows as files",
		Long:  "One goes to standard output. With --out, those named go to a folder, or else all that are published, with their triggers and the site's own forms, node types, categories, shapes and APIs. No secret or webhook token is written.",
		Example: `  weir export price_check
  weir export --out flows
  weir export price_check --to bundle > price_check.bundle.json`,
	}, cobra.ArbitraryArgs, f.export)
	cmd.Flags().StringVar(&f.to, "to", "short", "the `FORMAT`: short, flowdrop, drupal, mermaid, or bundle, which is signed and holds all that the workflow uses")
	cmd.Flags().StringVar(&f.out, "out", "", "write a file for each workflow in `DIR`")
	cmd.Flags().BoolVar(&f.draft, "draft", false, "write drafts, and not what is published")
	return cmd
}

func (f *exportFlags) export(r *remote, ids []string) (err error) {
	if _, err := formatOf(f.to); err != nil && f.to != toBundle {
		return fmt.Errorf("%w; a server also writes a %s", err, toBundle)
	}
	whole := len(ids) == 0
	switch {
	case f.to == toBundle && f.draft:
		return errors.New("a bundle holds what is published, so it cannot be written with --draft")
	case f.out == "" && len(ids) != 1:
		return errors.New("name one workflow, or give --out DIR for several or all")
	case f.out == "":
		file, err := f.fetch(r, ids[0])
		if err != nil {
			return err
		}
		return printText(r.stdout, file.Text)
	case whole:
		if ids, err = f.everyID(r); err != nil {
			return err
		}
	}
	if err := os.MkdirAll(f.out, 0o777); err != nil {
		return failed(err)
	}
	folder, err := os.OpenRoot(f.out) // The server chooses the names.
	if err != nil {
		return failed(err)
	}
	defer folder.Close()
	var outcome error
	for _, id := range ids {
		file, err := f.fetch(r, id)
		if err == nil {
			err = f.write(r, folder, file)
		}
		if err != nil {
			outcome = exitFailed
			say(r.stderr, "%s: %v", id, err)
		}
	}
	if f.to == "mermaid" || f.to == toBundle {
		return outcome
	} else if whole {
		outcome = cmp.Or(f.writeSite(r, folder), outcome)
	}
	return cmp.Or(f.writeTriggers(r, folder, ids), outcome)
}

// writeSite adds what the workflows need beside each other.
func (f *exportFlags) writeSite(r *remote, folder *os.Root) error {
	var site v1.SiteFiles
	if err := r.get("/export", nil, &site); err != nil {
		return err
	}
	sayEach(r.stderr, site.Notes)
	for _, file := range site.Files {
		if err := f.write(r, folder, file); err != nil {
			return failed(err)
		}
	}
	return nil
}

func (f *exportFlags) write(r *remote, folder *os.Root, file v1.File) error {
	err := folder.WriteFile(file.Name, []byte(file.Text), 0o666)
	if err == nil {
		say(r.stdout, "%s", filepath.Join(f.out, file.Name))
	}
	return err
}

func sayEach(w io.Writer, notes []string) {
	for _, note := range notes {
		say(w, "%s", note)
	}
}

// writeTriggers adds FlowDrop's trigger configurations, without which their workflows would never start.
func (f *exportFlags) writeTriggers(r *remote, folder *os.Root, ids []string) error {
	var triggers v1.TriggerConfigList
	if err := r.get("/trigger-configs", nil, &triggers); err != nil { // A token that may read workflows may still lack this permission.
		say(r.stderr, "Any trigger configurations are left out: %v", err)
	}
	for _, t := range triggers.Items {
		if !slices.Contains(ids, t.WorkflowID) {
			continue
		} else if err := f.write(r, folder, t.File); err != nil {
			return failed(err)
		}
	}
	return nil
}

func (f *exportFlags) fetch(r *remote, id string) (_ v1.File, err error) {
	var exported v1.ExportedFile
	if f.to == toBundle {
		err = r.get(pathOf("workflows", id, "bundle"), nil, &exported)
	} else {
		err = r.get(pathOf("workflows", id, "export"), queryOf("format", f.to, "draft", strconv.FormatBool(f.draft)), &exported)
	}
	sayEach(r.stderr, exported.Notes)
	return exported.File, err
}

// everyID leaves out drafts that were not asked for, since importing one publishes it.
func (f *exportFlags) everyID(r *remote) (ids []string, err error) {
	for offset := 0; ; offset += largestPage {
		var page v1.WorkflowPage
		if err := r.get("/workflows", queryOf("limit", strconv.Itoa(largestPage), "offset", strconv.Itoa(offset)), &page); err != nil {
			return nil, err
		}
		for _, w := range page.Items {
			if w.PublishedVersion > 0 || f.draft {
				ids = append(ids, w.ID)
			} else {
				say(r.stderr, "%s is not published. --draft writes it too.", w.ID)
			}
		}
		if len(page.Items) < largestPage {
			slices.Sort(ids)
			return slices.Compact(ids), nil
		}
	}
}
