package nodes_test

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v4"

	"github.com/weirflow/weir/internal/nodes"
	"github.com/weirflow/weir/internal/testkit"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

// intended lists where a node differs from FlowDrop's on purpose. A key is the
// node, then "parameters" or "outputs", the port and the aspect, as far as it
// goes; * stands for any one of them. Processors of Weir's own start with "weir:".
var intended = map[string]string{
	"*.outputs.active_branches":                      "a gateway's decision is a declared output",
	"*.outputs.user_id.type":                         "ids are not numbers",
	"chat_input.*.sessionId.type":                    "ids are not numbers",
	"chat_input.*.messageId.type":                    "ids are not numbers",
	"chat_output.parameters.message.type":            "any value can be shown",
	"text_output.parameters.text.type":               "any value can be shown",
	"switch_gateway.*.expression.type":               "a branch's value may have any type",
	"foreach.parameters.items.type":                  "SG-4 wraps what is not a list",
	"foreach.parameters.loop_back.setting":           "it is a signal, not data",
	"foreach.parameters.item_result.closed":          "the engine collects results",
	"foreach.outputs.done":                           "something must follow a loop that collects nothing",
	"http_request.parameters.body.type":              "a list or an object is sent as JSON",
	"http_request.parameters.credential":             "a request may sign in",
	"http_request.parameters.query":                  "a query is encoded for its author",
	"http_request.parameters.body_type":              "forms and files are bodies too",
	"http_request.parameters.response_type":          "a download is streamed",
	"http_request.parameters.accept_statuses":        "a 404 may be an answer",
	"http_request.parameters.retry_statuses":         "services differ in what may pass",
	"http_request.parameters.proxy":                  "some networks have one",
	"http_request.parameters.ca_certificate":         "some networks have their own",
	"http_request.parameters.paginate":               "H8 fetches every page",
	"http_request.parameters.items_path":             "H8 fetches every page",
	"http_request.parameters.cursor_path":            "H8 fetches every page",
	"http_request.parameters.page_parameter":         "H8 fetches every page",
	"http_request.parameters.page_in_body":           "H8 fetches every page",
	"http_request.parameters.max_pages":              "H8 fetches every page",
	"http_request.outputs.items":                     "H8 fetches every page",
	"http_request.outputs.pages":                     "H8 fetches every page",
	"http_request.outputs.file":                      "H7 keeps bytes that are no text",
	"http_request.outputs.json.type":                 "JSON may be any value",
	"http_request.outputs.headers.type":              "PHP calls an object an array",
	"http_request.*.allow_internal_requests.closed":  "a security switch",
	"trigger.parameters.variant.closed":              "it is not data",
	"trigger.parameters.__event__":                   "the engine hands over the event",
	"*.parameters.autoescape":                        "most templates make no HTML",
	"prompt_template.parameters.variables.type":      "LANG-26's ruling takes any value",
	"calculator.outputs.result.type":                 "an integer keeps every digit",
	"date_time.parameters.datetime.type":             "Unix seconds may be a number",
	"data_operations.outputs.result.type":            "group gives an object, and reduce a number",
	"message_to_data.outputs.data.type":              "CSV gives a list",
	"message_to_data.parameters.delimiter":           "spreadsheets save semicolons and tabs",
	"regex_extractor.outputs.named":                  "a name reads better than a number",
	"*.parameters.expires_in":                        "a question may expire",
	"*.outputs.timeout":                              "an expiry may take a branch",
	"*.parameters.approvers":                         "a question may say who answers it",
	"*.parameters.link":                              "somebody without an account may answer",
	"*.parameters.notify":                            "somebody must hear of a question",
	"*.parameters.notify_data":                       "somebody must hear of a question",
	"delay.parameters.unit.default":                  "FlowDrop's is not known",
	"schedule.parameters.timezone":                   "nine o'clock is somewhere",
	"call_and_wait.*.allow_internal_requests.closed": "a security switch",
	"*.*.tool":                               "the platform adds the tool ports",
	"*.parameters.loop_back":                 "the platform adds it",
	"reason.outputs.truncated":               "a reply that was cut off is flagged",
	"reason.parameters.operation_type.enum":  "exports hold other words, which mean nothing",
	"message_from_text.parameters.role.enum": "MEM-16 reads any other role as the user",
	"chat.parameters.message.type":           "any value can be put to a model",
	"simple_chat.parameters.message.type":    "any value can be put to a model",
	"*.parameters.images":                    "models see",
	"*.parameters.schema":                    "an answer may have to be data",
	"chat.outputs.data":                      "an answer may have to be data",
	"simple_chat.outputs.data":               "an answer may have to be data",
	"chat.outputs.truncated":                 "a reply that was cut off is flagged",
	"simple_chat.outputs.truncated":          "a reply that was cut off is flagged",
	"embeddings.parameters.text.required":    "texts alone will do",
	"*.outputs.entry":                        "it selects the entry for the nodes after it",
	"stop.outputs":                           "ERR-5's result is declared",
	"note.outputs":                           "it never runs",
	"idea.outputs":                           "it never runs",
}

type referenceType struct {
	Plugin       string `yaml:"executor_plugin"`
	Category     string
	Visual       string
	Visuals      []string
	Confirmation string
	Tool         bool `yaml:"tool_exposed"`
	Unified      bool `yaml:"unified_input_exposed"`
	Parameters   map[string]referencePort
	Outputs      map[string]referencePort
}

type referencePort struct {
	Type                                         string
	Configurable, Connectable, Required, Exposed bool
	Shown                                        *bool `yaml:"exposed_by_default"`
	Default                                      any
	PluginDefault                                any `yaml:"plugin_default"`
	Enum, Values                                 []string
	Minimum, Maximum                             any
}

func TestNodesMatchFlowDropsNodeTypes(t *testing.T) {
	data, err := os.ReadFile(testkit.Shared(t, "flowdrop/node-types.yaml"))
	if err != nil {
		t.Fatal(err)
	}
	var file struct {
		Types []referenceType `yaml:"node_types"`
		Older []referenceType `yaml:"older_only"`
	}
	if err := yaml.Unmarshal(data, &file); err != nil {
		t.Fatal(err)
	}
	found := differences{}
	for _, p := range nodes.All() {
		same := func(r referenceType) bool { return r.Plugin == p.ID() }
		if i := slices.IndexFunc(file.Types, same); i >= 0 {
			found.compare(p, file.Types[i])
		} else if i := slices.IndexFunc(file.Older, same); i >= 0 {
			found.compareOlder(p, file.Older[i])
		} else if !strings.HasPrefix(p.ID(), "weir:") {
			t.Errorf("FlowDrop has no processor %s", p.ID())
		}
	}
	needed := map[string]bool{}
	for place, difference := range found {
		excused := false
		for pattern := range intended {
			if covers(pattern, place) {
				excused, needed[pattern] = true, true
			}
		}
		if !excused {
			t.Errorf("%s: %s", place, difference)
		}
	}
	for pattern := range intended {
		if !needed[pattern] {
			t.Errorf("%s is listed as a difference, but is none", pattern)
		}
	}
}

func covers(pattern, place string) bool {
	want, got := strings.Split(pattern, "."), strings.Split(place, ".")
	return len(want) <= len(got) && slices.EqualFunc(want, got[:len(want)], func(w, g string) bool { return w == "*" || w == g })
}

type differences map[string]string

func (d differences) check(place string, ours, theirs any) {
	if fmt.Sprint(ours) != fmt.Sprint(theirs) {
		d[place] = fmt.Sprintf("Weir has %v, FlowDrop %v", ours, theirs)
	}
}

func (d differences) compare(p *node.Processor, ref referenceType) {
	id, about := typeID(p), p.Description()
	visuals := about.Visuals
	if visuals == nil {
		visuals = []string{"default"}
	}
	d.check(id+".category", about.Category, ref.Category)
	d.check(id+".visual", visuals[0], ref.Visual)
	d.check(id+".visuals", sorted(visuals), slices.Compact(sorted(append(ref.Visuals, ref.Visual))))
	d.check(id+".confirmation", cmp.Or(about.Confirmation, "unset"), cmp.Or(ref.Confirmation, "unset"))
	d.check(id+".tool", about.Tool, ref.Tool)
	d.check(id+".unified", about.UnifiedPorts, ref.Unified)
	d.comparePorts(id+".parameters", p.Parameters(), ref.Parameters, func(place string, ours *value.Object, theirs referencePort) {
		d.compareFlags(place, ours, theirs)
		d.compareConstraints(place, ours, theirs)
	})
	d.comparePorts(id+".outputs", p.Outputs(), ref.Outputs, func(place string, ours *value.Object, theirs referencePort) {
		d.check(place+".exposed", ours.Get("exposed") != false, theirs.Exposed)
		d.check(place+".shown", shown(ours), theirs.shown())
	})
}

// compareOlder has only names, types and defaults to go by.
func (d differences) compareOlder(p *node.Processor, ref referenceType) {
	d.comparePorts(typeID(p)+".parameters", p.Parameters(), ref.Parameters, d.compareConstraints)
	d.comparePorts(typeID(p)+".outputs", p.Outputs(), ref.Outputs, d.compareConstraints)
}

func (d differences) comparePorts(place string, schema *value.Object, reference map[string]referencePort,
	compare func(place string, ours *value.Object, theirs referencePort),
) {
	ports := schema.Object("properties")
	for _, name := range ports.Keys() {
		if _, known := reference[name]; !known {
			d[place+"."+name] = "FlowDrop lacks it"
		}
	}
	for name, theirs := range reference {
		ours := ports.Object(name)
		if ours == nil {
			d[place+"."+name] = "Weir lacks it"
			continue
		}
		if kind := cmp.Or(ours.Text("type"), "mixed"); theirs.Type != "" && !wholeNumberOutput(place, kind, theirs) {
			d.check(place+"."+name+".type", kind, theirs.Type)
		}
		compare(place+"."+name, ours, theirs)
	}
}

func wholeNumberOutput(place, kind string, theirs referencePort) bool {
	return strings.HasSuffix(place, ".outputs") && kind == "integer" && theirs.Type == "number"
}

// compareFlags holds Weir's reading of CFG-1: a data parameter is both a setting
// and a port, and a port that FlowDrop lacks is hidden at first.
func (d differences) compareFlags(place string, ours *value.Object, theirs referencePort) {
	setting, port := ours.Get("configurable") == true, ours.Get("connectable") == true
	d.check(place+".required", ours.Get("required") == true, theirs.Required)
	switch {
	case !setting && !port:
		d.check(place+".closed", true, strings.Contains(place, ".__"))
	case !setting:
		d[place+".setting"] = "it is a port only"
	case !port:
		d.check(place+".port", false, theirs.Connectable)
	default:
		d.check(place+".shown", shown(ours), theirs.Connectable && theirs.shown())
	}
}

func (d differences) compareConstraints(place string, ours *value.Object, theirs referencePort) {
	want := theirs.Default
	if want == nil {
		want = theirs.PluginDefault
	}
	d.check(place+".default", defaultText(ours.Get("default")), defaultText(want))
	for keyword, bound := range map[string]any{"minimum": theirs.Minimum, "maximum": theirs.Maximum} {
		if bound != nil {
			d.check(place+"."+keyword, ours.Get(keyword), bound)
		}
	}
	if allowed := slices.Concat(theirs.Enum, theirs.Values); len(allowed) > 0 {
		d.check(place+".enum", ours.Get("enum"), allowed)
	}
}

// defaultText writes a default as JSON. Drupal exports an empty list as {}.
func defaultText(v any) string { return strings.Replace(value.JSON(v), "[]", "{}", 1) }

func shown(port *value.Object) bool { return port.Get("x-exposed-by-default") != false }

func (r referencePort) shown() bool { return r.Shown == nil || *r.Shown }

func sorted(names []string) []string { return slices.Sorted(slices.Values(names)) }
