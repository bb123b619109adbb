package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"github.com/weirflow/weir/internal/document"
	"github.com/weirflow/weir/internal/engine"
	"github.com/weirflow/weir/internal/graph/plan"
	"github.com/weirflow/weir/value"
)

// launchFlags are the flags that say what a run starts from.
type launchFlags struct {
	input, files                    []string
	inputs, message, event, trigger string
}

func (f *launchFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar(&f.input, "input", nil, "give one input, as `NAME=VALUE` or NAME=@FILE (@@ is a plain @)")
	cmd.Flags().StringArrayVar(&f.files, "file", nil, "give an input of any type a file, as `NAME=PATH`")
	cmd.Flags().StringVar(&f.inputs, "inputs", "", "give the inputs as a `JSON` object, or @FILE")
	cmd.Flags().StringVar(&f.message, "message", "", "feed `TEXT` to the chat input")
	cmd.Flags().StringVar(&f.event, "event", "", "fire the trigger with a `JSON` object, or @FILE; for a webhook, a body or {body, headers, query}")
	cmd.Flags().StringVar(&f.trigger, "trigger", "", "fire only the trigger `NODE`")
}

func (f *launchFlags) launch(cmd *cobra.Command, typeOf func(input string) string, create createFile) (launch engine.Launch, err error) {
	launch = engine.Launch{Trigger: f.trigger, Inputs: &value.Object{}}
	if cmd.Flags().Changed("message") {
		if !utf8.ValidString(f.message) {
			return launch, errors.New("--message is not UTF-8 text")
		}
		launch.Message = &f.message
	}
	if cmd.Flags().Changed("event") {
		if launch.Event, err = objectFlag("--event", f.event); err != nil {
			return launch, err
		}
	}
	if cmd.Flags().Changed("inputs") {
		if launch.Inputs, err = objectFlag("--inputs", f.inputs); err != nil {
			return launch, err
		}
	}
	given := map[string]bool{}
	for i, pair := range slices.Concat(f.input, f.files) {
		flag := "--input"
		if i >= len(f.input) {
			flag = "--file"
		}
		name, text, ok := strings.Cut(pair, "=")
		if !ok {
			return launch, fmt.Errorf("%s %q must be NAME=VALUE", flag, pair)
		} else if given[name] {
			return launch, fmt.Errorf("%s %s is given twice", flag, name)
		}
		var v any
		switch path, isPath := strings.CutPrefix(text, "@"); {
		case flag == "--file", typeOf(name) == plan.FileType && isPath:
			v, err = create.send(cmd.Context(), path)
		case typeOf(name) == plan.FileType && !strings.HasPrefix(text, "{"):
			err = fmt.Errorf("it takes a file, so write %s=@%s", name, text)
		default:
			v, err = inputValue(text, typeOf(name))
		}
		if err != nil {
			return launch, fmt.Errorf("%s %s: %w", flag, name, err)
		}
		given[name] = true
		launch.Inputs.Set(name, v)
	}
	return launch, nil
}

// inputValue reads a value by its input's declared type, and as text if it has none.
func inputValue(text, declared string) (any, error) {
	if path, isFile := strings.CutPrefix(text, "@"); isFile && strings.HasPrefix(path, "@") {
		text = path
	} else if isFile {
		data, err := readFile(path)
		if err != nil {
			return nil, err
		}
		if data, err = document.Text(data); err != nil {
			return nil, fmt.Errorf("%s: %w; --file gives it as a file, and not as text", path, err)
		}
		text = string(data)
	}
	if declared == "" || declared == "string" {
		return value.From(text)
	}
	v, err := value.ParseJSON([]byte(text))
	if err != nil {
		return nil, fmt.Errorf("its type is %s, and %.60q is not that in JSON", declared, text)
	}
	return v, nil
}

// jsonFlag reads JSON, or @FILE with JSON or YAML in it.
func jsonFlag(flag, text string) (v any, err error) {
	if path, isFile := strings.CutPrefix(text, "@"); isFile {
		v, err = readDocument(path)
	} else {
		v, err = value.ParseJSON([]byte(text))
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", flag, err)
	}
	return v, nil
}

func objectFlag(flag, text string) (*value.Object, error) {
	v, err := jsonFlag(flag, text)
	object, ok := v.(*value.Object)
	if err == nil && !ok {
		err = fmt.Errorf("%s must be a JSON object", flag)
	}
	return object, err
}
