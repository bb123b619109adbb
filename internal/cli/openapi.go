package cli

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/pflag"

	v1 "github.com/weirflow/weir/internal/api/v1"
	"github.com/weirflow/weir/internal/document"
	"github.com/weirflow/weir/internal/nodes/openapi"
	"github.com/weirflow/weir/internal/service"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

// apiFlags are those of weir import that apply to an OpenAPI document.
type apiFlags struct {
	flags               *pflag.FlagSet
	choice              v1.APIChoice
	baseURL, credential string
	list                bool
}

func (f *apiFlags) register(flags *pflag.FlagSet) {
	f.flags = flags
	flags.BoolVar(&f.list, "list", false, "list an OpenAPI document's operations, and import nothing")
	flags.StringSliceVar(&f.choice.Operations, "operations", nil, "take only the operations with these `IDS` (default: those chosen before, or all)")
	flags.BoolVar(&f.choice.All, "all-operations", false, "take all operations, whichever were chosen before")
	flags.StringVar(&f.choice.ID, "id", "", "the API's `ID` (default: made of the document's title)")
	flags.StringVar(&f.baseURL, "base-url", "", "call the API at this `URL`, and not at the document's server")
	flags.StringVar(&f.credential, "credential", "", "the `NAME` of the credential that the API's nodes use")
}

// chosen is nil if no flag is set.
func (f *apiFlags) chosen(files []service.File) (*v1.APIChoice, error) {
	if !slices.ContainsFunc([]string{"operations", "all-operations", "id", "base-url", "credential"}, f.flags.Changed) {
		return nil, nil
	} else if len(files) != 1 || isOtherDocument(files[0].Data) {
		return nil, errors.New("the flags for an OpenAPI document need that one file, and no other")
	}
	if f.flags.Changed("base-url") {
		f.choice.BaseURL = &f.baseURL
	}
	if f.flags.Changed("credential") {
		f.choice.Credential = &f.credential
	}
	return &f.choice, nil
}

func isOtherDocument(data []byte) bool {
	parsed, err := document.Parse(data)
	if err != nil {
		return false // The server says what is wrong with it.
	}
	root, _ := parsed.Value.(*value.Object)
	return !openapi.IsDocument(root)
}

func listOperations(r *remote, paths []string) error {
	if len(paths) != 1 {
		return errors.New("--list takes one OpenAPI document")
	}
	parsed, err := readDocument(paths[0])
	if err != nil {
		return err
	}
	root, _ := parsed.(*value.Object)
	offered, err := openapi.Read(paths[0], root)
	if err != nil {
		return fmt.Errorf("%s: %w", paths[0], err)
	} else if r.asJSON {
		return printJSON(r.stdout, v1.APIOfferOf(offered))
	}
	for _, skipped := range offered.Skipped {
		say(r.stderr, "%s", skipped)
	}
	return printList(r, offered.Operations, "It has no operations.", "ID\tMETHOD\tPATH\tSUMMARY", func(o openapi.Operation) []string {
		return []string{o.ID, o.Method, o.Path, o.Summary}
	})
}

// apiProcessors makes node types of all of a document's operations, and lists those that cannot be.
func apiProcessors(path string, root *value.Object) ([]*node.Processor, []openapi.Skipped, error) {
	offered, err := openapi.Read(path, root)
	if err != nil {
		return nil, nil, err
	}
	api, err := offered.Take(openapi.Choice{}, nil)
	if err != nil {
		return nil, nil, err
	}
	return api.Processors(), offered.Skipped, nil
}
