package node

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/weirflow/weir/value"
)

// Processor is the behaviour behind a node type.
type Processor struct {
	id          string
	parameters  *value.Object
	outputs     *value.Object
	run         func(context.Context, *value.Object) (*value.Object, error)
	description Description
	fault       error
	numbers     nullNumbers

	capabilities  []Capability
	idempotent    IdempotentWhen
	ports         DynamicPorts
	checkSettings ValidatesSettings
	quorum        JoinsWhen
	wraps         string
	shapes        []Shape
	variants      []Variant
	configEdit    ConfigEdit
	needs         NeedsPermission
	listTools     ListsTools
	listensTo     ListensTo
	firesOn       FiresOn
	inbound       HandlesInboundRequest
	loadRow       ProvidesCollection
	models        UsesModel
	standIn       TestOverride
}

// New declares a processor from a function between two structs. The id becomes
// that of its node type, less any prefix that ends in a colon. A mistake in the
// declaration is reported when the processor is registered.
func New[In, Out any](id string, run func(context.Context, In) (Out, error), contracts ...Contract) *Processor {
	in, inErr := layoutOf(reflect.TypeFor[In](), nil)
	out, outErr := layoutOf(reflect.TypeFor[Out](), nil)
	if err := errors.Join(inErr, outErr); err != nil {
		return &Processor{id: id, fault: err}
	}
	numbers := in.nullNumbers(reflect.TypeFor[In]())
	untyped := func(ctx context.Context, params *value.Object) (*value.Object, error) {
		var input In
		if err := in.decode(numbers.forNulls(ctx, params), reflect.ValueOf(&input).Elem()); err != nil {
			return nil, &Error{Code: "invalid_parameter", Message: "Parameter " + err.Error()}
		}
		output, runErr := run(ctx, input)
		if runErr != nil && !errors.Is(runErr, ErrStop) {
			return nil, runErr
		}
		outputs, err := out.encode(reflect.ValueOf(&output).Elem())
		if err != nil {
			return nil, unusableOutput(ctx, id, err)
		}
		return outputs, runErr
	}
	p := declare(id, in.portSchema(parameterFlags), out.portSchema(outputFlags), untyped, contracts)
	p.numbers = numbers
	return p
}

// NewUntyped declares a processor whose ports are known only at run time. Each
// schema is a JSON Schema with "properties". A parameter's property may say
// "configurable", "connectable" and "required", which are false when absent.
func NewUntyped(id string, parameters, outputs *value.Object,
	run func(ctx context.Context, params *value.Object) (*value.Object, error), contracts ...Contract,
) *Processor {
	checked := func(ctx context.Context, params *value.Object) (*value.Object, error) {
		given, runErr := run(ctx, params)
		if runErr != nil && !errors.Is(runErr, ErrStop) {
			return nil, runErr
		}
		converted, err := value.From(given.Clone())
		if err != nil {
			return nil, unusableOutput(ctx, id, err)
		}
		return converted.(*value.Object), runErr
	}
	return declare(id, parameters, outputs, checked, contracts)
}

func unusableOutput(ctx context.Context, id string, cause error) error {
	return &Error{
		Code:    "invalid_output",
		Message: fmt.Sprintf("Node %q (%s) returned an output that is not JSON, %v", JobFrom(ctx).NodeID, id, cause),
	}
}

func declare(id string, parameters, outputs *value.Object,
	run func(context.Context, *value.Object) (*value.Object, error), contracts []Contract,
) *Processor {
	p := &Processor{id: id, parameters: parameters, outputs: outputs, run: run}
	if slices.ContainsFunc(portListParameters, parameters.Object("properties").Has) {
		DynamicPorts(ListedPorts).apply(p)
	}
	for _, contract := range contracts {
		contract.apply(p)
	}
	p.injectSources()
	p.injectCollection()
	p.injectToken()
	return p
}

// ID returns the id that a node type names as its "executor_plugin".
func (p *Processor) ID() string { return p.id }

// Err returns the mistake in the processor's structs, if there is one.
func (p *Processor) Err() error { return p.fault }

// Description returns what the processor says about its default node type.
func (p *Processor) Description() Description { return p.description }

// Wraps returns the id that the processor declares with [WrapsWorkflow], if any.
func (p *Processor) Wraps() string { return p.wraps }

// Shapes lists the data types that the processor adds to the editor.
func (p *Processor) Shapes() []Shape { return slices.Clone(p.shapes) }

// Variants lists the processor's node types, besides its default one.
func (p *Processor) Variants() []Variant { return slices.Clone(p.variants) }

// ConfigEdit returns where the settings are edited, if not in the editor's own form.
func (p *Processor) ConfigEdit() ConfigEdit { return p.configEdit }

// Parameters returns the JSON Schema of the parameters. It must not be changed.
func (p *Processor) Parameters() *value.Object { return p.parameters }

// Outputs returns the JSON Schema of the outputs. It must not be changed.
func (p *Processor) Outputs() *value.Object { return p.outputs }

// Run calls the node's function with resolved parameters. The caller owns the
// object that it returns.
func (p *Processor) Run(ctx context.Context, params *value.Object) (*value.Object, error) {
	return p.run(ctx, params)
}

// Capabilities lists the contracts that the processor takes part in.
func (p *Processor) Capabilities() []Capability { return slices.Clone(p.capabilities) }

// Has reports whether the processor takes part in a contract.
func (p *Processor) Has(c Capability) bool { return slices.Contains(p.capabilities, c) }

// SafeToRepeat reports whether a call with these parameters may run twice.
func (p *Processor) SafeToRepeat(params *value.Object) bool {
	if p.idempotent != nil {
		return p.idempotent(params)
	}
	return p.Has(Idempotent) || !p.Has(HasSideEffects)
}

// Ports returns the ports that these settings add to a node.
func (p *Processor) Ports(settings *value.Object) Ports {
	if p.ports == nil {
		return Ports{}
	}
	return p.ports(settings)
}

// CheckSettings returns what the processor finds wrong with a node's settings.
func (p *Processor) CheckSettings(settings *value.Object, expressions Expressions) []Finding {
	if p.checkSettings == nil {
		return nil
	}
	return p.checkSettings(settings, expressions)
}

// Quorum returns how many inputs a joining node waits for. See [JoinsWhen].
func (p *Processor) Quorum(settings *value.Object) int {
	if p.quorum == nil {
		return JoinAll
	}
	return p.quorum(settings)
}
