package data

import (
	"context"
	"fmt"
	"strings"

	"github.com/weirflow/weir/internal/lang/php"
	"github.com/weirflow/weir/internal/nodes/expr"
	"github.com/weirflow/weir/internal/nodes/size"
	"github.com/weirflow/weir/internal/schemacheck"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

const (
	sourceKey = "_source"
	eachKey   = "_each"
	now       = "_NOW_"
)

type shaperIn struct {
	Data           any           `json:"data" doc:"What to read from."`
	Mapping        *value.Object `json:"mapping" node:"hidden,verbatim" engine:"$engine" over:"data" default:"{}" doc:"The shape to build, with an expression wherever a value goes. {_source: LIST, _each: SHAPE} builds a shape for each item. _NOW_, _NULL_, _EMPTY_ARRAY_, _EMPTY_OBJECT_ and _LITERAL:text are constants. An empty mapping leaves the data as it is."`
	Engine         string        `json:"engine" node:"hidden" default:"property_path" enum:"expression_language,twig,jsonpath,property_path" doc:"The language of the expressions."`
	Schema         *value.Object `json:"schema" node:"hidden,verbatim" default:"{}" doc:"A JSON Schema for the result. It cannot refer to a file or a URL."`
	ValidationMode string        `json:"validationMode" node:"hidden" default:"soft" enum:"strict,soft" doc:"Whether a result that does not fit fails the node, or is only reported."`
	expr.Escaping
}

type shaperOut struct {
	Data         any      `json:"data" doc:"The result."`
	Valid        bool     `json:"valid" doc:"Whether it fits the schema."`
	Errors       []string `json:"errors" doc:"Where it does not."`
	MappedFields int      `json:"mappedFields" node:"hidden" doc:"How many constants, and expressions that were not null, it holds."`
}

func dataShaper() *node.Processor {
	return node.New("flowdrop_node_processor:data_shaper", reshape, node.ResolvesFlowTags, node.ValidatesSettings(checkShaper),
		describe("Data Shaper", "mdi:shape-outline", "Builds a new structure from data, and can check it against a schema."))
}

func reshape(ctx context.Context, in shaperIn) (out shaperOut, err error) {
	out.Data = in.Data
	if in.Mapping.Len() > 0 {
		s := shaper{shaperIn: in}
		if out.Data, err = s.build(ctx, in.Mapping, in.Data); err != nil {
			return out, err
		}
		out.MappedFields = s.mapped
	}
	if in.Schema.Len() > 0 {
		schema, err := schemacheck.Compile(in.Schema)
		if err != nil {
			return out, node.Invalid("The schema is not valid: %v", err)
		}
		out.Errors = schema.Faults(out.Data)
	}
	if out.Valid = out.Errors == nil; !out.Valid && in.ValidationMode == "strict" {
		return out, &node.Error{
			Code:    "schema_mismatch",
			Message: fmt.Sprintf("The result does not fit the schema: %.1000s", strings.Join(out.Errors, "; ")),
			Details: value.ObjectOf("errors", out.Errors),
		}
	}
	return out, nil
}

type shaper struct {
	shaperIn
	mapped int
	tally  size.Tally
}

func (s *shaper) build(ctx context.Context, shape, data any) (built any, err error) {
	if err := s.tally.Add(nil); err != nil {
		return nil, err
	}
	switch shape := shape.(type) {
	case *value.Object:
		if shape.Has(sourceKey) {
			return s.buildEach(ctx, shape, data)
		}
		object := value.NewObject(shape.Len())
		for key, inner := range shape.All() {
			if built, err = s.build(ctx, inner, data); err != nil {
				return nil, err
			}
			object.Set(key, built)
		}
		return object, nil
	case []any:
		list := make([]any, len(shape))
		for i, inner := range shape {
			if list[i], err = s.build(ctx, inner, data); err != nil {
				return nil, err
			}
		}
		return list, nil
	}
	if built, err = s.read(ctx, shape, data); err != nil {
		return nil, err
	}
	if _, isConstant := constant(shape); isConstant || built != nil { // LANG-25
		s.mapped++
	}
	return built, s.tally.Add(built)
}

func (s *shaper) buildEach(ctx context.Context, shape *value.Object, data any) (any, error) {
	if !shape.Has(eachKey) {
		return s.build(ctx, shape.Get(sourceKey), data)
	}
	source, err := s.read(ctx, shape.Get(sourceKey), data)
	if err != nil {
		return nil, err
	}
	if source != nil && !php.IsArray(source) {
		return nil, node.Invalid("The _source %s must give a list, and gives %.80s.", value.JSON(shape.Get(sourceKey)), value.JSON(source))
	}
	list := make([]any, php.Count(source))
	for i, item := range php.Values(source) {
		if list[i], err = s.build(ctx, shape.Get(eachKey), item); err != nil {
			return nil, err
		}
	}
	return list, ctx.Err()
}

func (s *shaper) read(ctx context.Context, written, data any) (any, error) {
	if written == now {
		return php.FormatDate(node.JobFrom(ctx).Now().UTC(), "c"), nil
	}
	if v, isConstant := constant(written); isConstant {
		return v, nil
	}
	source := value.Text(written)
	v, err := s.Eval(ctx, s.Engine, source, data)
	if err != nil {
		return nil, expr.Failed(err, "Data Shaper source %s (engine '%s')", expr.Quote(source), s.Engine)
	}
	return v, nil
}

// constant reads what never reaches an engine.
func constant(written any) (v any, ok bool) {
	switch text, isText := written.(string); {
	case !isText || text == now:
		return written, true
	case text == "_NULL_":
		return nil, true
	case text == "_EMPTY_ARRAY_":
		return []any{}, true
	case text == "_EMPTY_OBJECT_":
		return &value.Object{}, true
	default:
		return strings.CutPrefix(text, "_LITERAL:")
	}
}

func checkShaper(settings *value.Object, expressions node.Expressions) []node.Finding {
	c := expr.Checker{Expressions: expressions, Engine: settings.Text("engine"), Setting: "mapping"}
	checkShape(&c, "", settings.Object("mapping"))
	return append(c.Findings, schemacheck.OfSetting(settings, expressions)...)
}

func checkShape(c *expr.Checker, path string, shape any) {
	if object, ok := shape.(*value.Object); ok && (object.Has(sourceKey) || object.Has(eachKey)) {
		if !object.Has(sourceKey) || object.Len() > 2 || object.Len() == 2 && !object.Has(eachKey) {
			c.Findings = append(c.Findings, node.Finding{
				Setting: "mapping", Message: fmt.Sprintf("the mapping has the keys %s side by side.", strings.Join(object.Keys(), ", ")),
				Hint: "Write {_source: LIST, _each: SHAPE}, with no other key.",
			})
		}
	}
	for key, inner := range php.Entries(shape) {
		checkShape(c, path+"."+php.String(key), inner)
	}
	if _, isConstant := constant(shape); !isConstant {
		c.Check(fmt.Sprintf("the field %q", path[1:]), value.Text(shape))
	}
}
