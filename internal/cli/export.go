package cli

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	v1 "github.com/weirflow/weir/internal/api/v1"
)

type exportFlags struct {
	to, out string
	draft   bool
}

func exportCommand() *cobra.Command {
	var f exportFlags
	cmd := talking(&cobra.Command{
		Use:   "export [ID…]",
		Short: "Write a server's workflows as files",
		Long:  "One goes to standard output. With --out, those named go to a folder, or else all that are published, with their trigger configurations.",
		Example: `  weir export price_check
  weir export --out flows`,
	}, cobra.ArbitraryArgs, f.export)
	cmd.Flags().StringVar(&f.to, "to", "short", "the `FORMAT`: short, flowdrop, drupal or mermaid")
	cmd.Flags().StringVar(&f.out, "out", "", "write a file for each workflow in `DIR`")
	cmd.Flags().BoolVar(&f.draft, "draft", false, "write drafts, and not what is published")
	return cmd
}

func (f *exportFlags) export(r *remote, ids []string) (err error) {
	if _, err := formatOf(f.to); err != nil {
		return err
	}
	switch {
	case f.out == "" && len(ids) != 1:
		return errors.New("name one workflow, or give --out DIR for several or all")
	case f.out == "":
		file, err := f.fetch(r, ids[0])
		if err != nil {
			return err
		}
		return printText(r.stdout, file.Text)
	case len(ids) == 0:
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
			err = folder.WriteFile(file.Name, []byte(file.Text), 0o666)
		}
		if err != nil {
			outcome = exitFailed
			say(r.stderr, "%s: %v", id, err)
		} else {
			say(r.stdout, "%s", filepath.Join(f.out, file.Name))
		}
	}
	return cmp.Or(f.writeTriggers(r, folder, ids), outcome)
}

// writeTriggers adds FlowDrop's trigger configurations, without which their workflows would never start.
func (f *exportFlags) writeTriggers(r *remote, folder *os.Root, ids []string) error {
	var triggers v1.TriggerConfigList
	if err := r.get("/trigger-configs", nil, &triggers); err != nil { // A token that may read workflows may still lack this permission.
		say(r.stderr, "Any trigger configurations are left out: %v", err)
	}
	for _, t := range triggers.Items {
		if f.to == "mermaid" || !slices.Contains(ids, t.WorkflowID) {
			continue
		} else if err := folder.WriteFile(t.File.Name, []byte(t.File.Text), 0o666); err != nil {
			return failed(err)
		}
		say(r.stdout, "%s", filepath.Join(f.out, t.File.Name))
	}
	return nil
}

func (f *exportFlags) fetch(r *remote, id string) (file v1.File, err error) {
	err = r.get(pathOf("workflows", id, "export"), queryOf("format", f.to, "draft", strconv.FormatBool(f.draft)), &file)
	return file, err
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
