package data

import (
	"context"

	"github.com/weirflow/weir/internal/lang"
	"github.com/weirflow/weir/internal/nodes/expr"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

type extractorIn struct {
	Data       any    `json:"data" doc:"What to look in. JSONPath also reads text that holds JSON."`
	Path       string `json:"path" node:"hidden,verbatim" engine:"$engine" over:"data" doc:"What to look for. An empty path gives all the data."`
	Engine     string `json:"engine" node:"hidden" default:"jsonpath" enum:"expression_language,twig,jsonpath,property_path" doc:"The language of the path. To jsonpath, one that does not start with $ is a property path."`
	ExtractAll bool   `json:"extract_all" node:"hidden" default:"false" doc:"Give every match of a JSONPath query, and not only the first."`
	Default    any    `json:"default" node:"hidden" doc:"What to give when the path finds nothing, or null."`
	expr.Escaping
}

type extractorOut struct {
	Data       any    `json:"data" doc:"What was found, or else the default."`
	Success    bool   `json:"success" doc:"False if the default was given."`
	MatchCount int    `json:"match_count" node:"hidden" doc:"How many values the path matched."`
	IsJSONPath bool   `json:"is_jsonpath" node:"hidden" title:"Is JSONPath" doc:"Whether the path starts with $."`
	Path       string `json:"path" node:"hidden" doc:"As given."`
	Engine     string `json:"engine" node:"hidden" doc:"As given."`
}

func dataExtractor() *node.Processor {
	return node.New("flowdrop_node_processor:data_extractor", extract, node.ResolvesFlowTags, node.ValidatesSettings(checkPath),
		describe("Data Extractor", "mdi:text-box-search-outline", "Picks a value out of data, by a path or an expression."))
}

func extract(ctx context.Context, in extractorIn) (out extractorOut, err error) {
	out = extractorOut{Data: in.Data, Success: true, IsJSONPath: lang.IsJSONPath(in.Path), Path: in.Path, Engine: in.Engine}
	if in.Path == "" { // LANG-3
		return out, nil
	}
	if out.Data, out.MatchCount, err = in.find(ctx); err != nil {
		return out, expr.Failed(err, "path %s (engine '%s')", expr.Quote(in.Path), in.Engine)
	}
	if out.Data == nil { // LANG-24
		out.Data, out.Success, out.MatchCount = in.Default, false, 0
	}
	return out, nil
}

// find takes the first match only of a real query (LANG-23).
func (in *extractorIn) find(ctx context.Context) (found any, count int, err error) {
	if in.Engine != lang.JSONPath || !lang.IsJSONPath(in.Path) {
		found, err = in.Eval(ctx, in.Engine, in.Path, in.Data)
		return found, 1, err
	}
	query, err := expr.Compile(ctx, in.Engine, in.Path)
	if err != nil {
		return nil, 0, err
	}
	matches, err := query.Matches(ctx, in.Data)
	switch {
	case len(matches) == 0:
		return nil, 0, err
	case !in.ExtractAll:
		return matches[0], len(matches), nil
	case len(matches) > 1:
		return matches, len(matches), nil
	}
	found, err = query.Eval(ctx, in.Data) // It knows whether a lone match stays in its list (LANG-15).
	return found, 1, err
}

func checkPath(settings *value.Object, expressions node.Expressions) []node.Finding {
	return expr.Check(settings, expressions, settings.Text("engine"), "path")
}
