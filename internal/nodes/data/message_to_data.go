package data

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/weirflow/weir/internal/document"
	"github.com/weirflow/weir/internal/nodes/formats"
	"github.com/weirflow/weir/internal/nodes/size"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

type messageIn struct {
	Message       string   `json:"message" format:"multiline" doc:"The text to read, of 8 MiB at most. If it cannot be read, the node fails."`
	Format        string   `json:"format" node:"hidden" default:"json" enum:"json,csv,xml,yaml,key_value" doc:"csv gives a list of objects, keyed by the first line, with text for values. xml gives what is inside the root, with @attributes and #text, and a list where a name repeats. key_value reads lines of key=value, and skips those that start with #."`
	Delimiter     string   `json:"delimiter" node:"hidden" max:"1" doc:"What parts the cells of CSV. Without one, it is the comma, semicolon or tab that gives the first line most cells."`
	ExtractFields []string `json:"extractFields" node:"hidden" default:"[]" doc:"The keys to keep, of the object or of each row. With none, all of them."`
}

type messageOut struct {
	Data            any      `json:"data" doc:"What the text holds."`
	ExtractedFields []string `json:"extracted_fields" node:"hidden" doc:"The keys that it has."`
	Format          string   `json:"format" node:"hidden" doc:"As given."`
	OriginalMessage string   `json:"original_message" node:"hidden" doc:"As given."`
}

func messageToData() *node.Processor {
	return node.New("flowdrop_node_processor:message_to_data", readMessage, node.ResolvesFlowTags,
		describe("Message to Data", "mdi:file-table-outline", "Reads JSON, CSV, XML, YAML or key=value text."))
}

func readMessage(ctx context.Context, in messageIn) (messageOut, error) {
	if len(in.Message) > document.MaxSize {
		return messageOut{}, size.TooLarge("The message is larger than the limit of %d MiB.", document.MaxSize>>20)
	}
	data, err := in.parse(strings.TrimPrefix(in.Message, byteOrderMark))
	if err != nil {
		return messageOut{}, &node.Error{Code: "unreadable_text", Message: fmt.Sprintf("The message cannot be read as %s: %v", in.Format, err)}
	}
	if err := size.Check(data); err != nil {
		return messageOut{}, err
	}
	out := messageOut{Data: data, Format: in.Format, OriginalMessage: in.Message}
	items, isList := data.([]any)
	if !isList {
		items = []any{data}
	}
	all, err := objects(items)
	if out.ExtractedFields = fieldsOf(all); len(in.ExtractFields) == 0 || len(items) == 0 {
		return out, nil
	} else if err != nil {
		return out, node.Invalid("extractFields needs an object, or a list of objects.")
	}
	out.ExtractedFields = present(ctx, in.ExtractFields, out.ExtractedFields)
	narrowed := narrow(all, out.ExtractedFields)
	if out.Data = narrowed; !isList {
		out.Data = narrowed[0]
	}
	return out, nil
}

func present(ctx context.Context, wanted, fields []string) (found []string) {
	for _, name := range wanted {
		if slices.Contains(fields, name) {
			found = append(found, name)
		} else {
			node.Warn(ctx, fmt.Sprintf("The message has no field %.80q.", name))
		}
	}
	return found
}

func (in *messageIn) parse(text string) (any, error) {
	switch in.Format {
	case "csv":
		return readCSV(text, in.Delimiter)
	case "xml":
		return formats.ReadXML(text)
	case "key_value":
		return readPairs(formats.WithNewlines(text))
	case "yaml":
		doc, err := document.Parse([]byte(text))
		if err != nil {
			return nil, err
		}
		return doc.Value, nil
	default:
		return value.ParseJSON([]byte(text))
	}
}

func readPairs(text string) (*value.Object, error) {
	pairs := &value.Object{}
	for i, line := range strings.Split(text, "\n") {
		key, v, isPair := strings.Cut(line, "=")
		switch key = strings.TrimSpace(key); {
		case key == "" && !isPair, strings.HasPrefix(key, "#"):
		case key == "" || !isPair:
			return nil, fmt.Errorf("line %d is not key=value", i+1)
		case pairs.Has(key):
			return nil, fmt.Errorf("line %d repeats the key %.80q", i+1, key)
		default:
			pairs.Set(key, strings.TrimSpace(v))
		}
	}
	return pairs, nil
}
