package data

import (
	"context"
	"fmt"
	"regexp"
	"strings"

	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

const byteOrderMark = "\uFEFF"

type fromJSONIn struct {
	JSON      string `json:"json" title:"JSON" format:"multiline" doc:"The text to read."`
	ParseMode string `json:"parse_mode" node:"hidden" default:"strict" enum:"strict,tolerant" doc:"If the whole text is not JSON, tolerant reads its first fenced code block, as in a model's answer."`
}

type fromJSONOut struct {
	Data        any    `json:"data" doc:"The value. It is null, with a warning, if the text cannot be read."`
	Success     bool   `json:"success" node:"hidden" doc:"Whether it could be read."`
	ParseSource string `json:"parse_source" node:"hidden" doc:"Where the value was: direct, fenced or none."`
}

func jsonToData() *node.Processor {
	return node.New("flowdrop_node_processor:json_to_data", readJSON, node.ResolvesFlowTags, node.Description{
		Label:    "JSON to Data",
		Summary:  "Reads JSON text.",
		Category: "data",
		Icon:     "mdi:code-braces-box",
		Visuals:  []string{"default", "simple"},
	})
}

// A JSON string holds no line break, so a fence at the start of a line is never inside one.
var fenced = regexp.MustCompile("(?s)```[a-zA-Z0-9]*[ \t]*\r?\n(.*?)\n[ \t]*```|```(?i:json)?(.*?)```")

func readJSON(ctx context.Context, in fromJSONIn) (fromJSONOut, error) {
	data, err := value.ParseJSON([]byte(strings.TrimPrefix(in.JSON, byteOrderMark)))
	if err == nil {
		return fromJSONOut{data, true, "direct"}, nil
	}
	advice := ""
	switch block := fenced.FindStringSubmatch(in.JSON); {
	case block == nil:
	case in.ParseMode != "tolerant":
		advice = ` To read its code block, set parse_mode to "tolerant".`
	default:
		if data, err = value.ParseJSON([]byte(block[1] + block[2])); err == nil {
			return fromJSONOut{data, true, "fenced"}, nil
		}
	}
	node.Warn(ctx, fmt.Sprintf("The text is not JSON, so the data is null: %v.%s", err, advice))
	return fromJSONOut{ParseSource: "none"}, nil
}
