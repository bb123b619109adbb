// Package node is what the author of a node imports.
//
// A node is one typed function. Its settings, ports, validation and reference
// page all come from its two structs:
//
//	type ShoutIn struct {
//		Text  string `json:"text" node:"required" doc:"What to shout."`
//		Times int    `json:"times" default:"1" min:"1"`
//	}
//	type ShoutOut struct {
//		Text string `json:"text"`
//	}
//
//	shout := node.New("shout", func(_ context.Context, in ShoutIn) (ShoutOut, error) {
//		return ShoutOut{strings.Repeat(strings.ToUpper(in.Text), in.Times)}, nil
//	})
//
// A returned error takes the node's error edge. A panic fails the run. Anything
// further is an optional [Contract], and the world is reached through [JobFrom].
//
// # Struct tags
//
//	json      the name; an output with omitempty or omitzero is left out when zero
//	doc       the description
//	title     the label, if the name does not make a good one
//	default   text for a string field, and JSON for any other
//	initial   a better default, for new nodes in the editor and for the short format
//	enum      the allowed strings, separated by commas
//	min, max  bounds on a number, or on the length of a string or a list
//	pattern   a regular expression that a string must match
//	format    a JSON Schema format such as "email", or a hint such as "multiline" or "credential"
//	group     the section of the editor's form that folds the setting away: "advanced", "general" or "execution"
//	lane      the port's data type in the editor, such as "messages"
//	astool    a text's default where the node is a model's tool
//	tags      where a flow tag's value lands, if not in text: "url", "header", "json" or "html";
//	          "item" is text that may hold {{ item.* }}, read through [ForItem]
//	engine    tells the editor that the setting holds expressions: an engine such as "twig", or "$NAME"
//	          where the setting NAME chooses one. In a list, each entry's "value" is the expression
//	over      the parameter that those expressions read, besides the node's added inputs;
//	          "NAME[]" gives them its rows, as item
//	extends   marks a parameter, with no default, that a later version has added to the one named: it is
//	          closed in node types that fixed that one, and while unset it keeps approvals valid
//	round     when an output of a node that iterates delivers: "item" (the default), "last" or "every"
//	node      flags, separated by commas
//
// A parameter is both a setting and an input port unless a flag says otherwise:
//
//	required  the node fails if nothing gives it a value
//	hidden    the port is not shown until the author exposes it
//	setting   a setting only, which no edge can feed
//	port      a port only
//	closed    neither; only the node type's default sets it (on an output: never delivered)
//	verbatim  flow tags in it are plain text, as they must be in templates and code
//	dynamic   a *value.Object that holds the values of the node's dynamic ports
//
// A null leaves its field at the zero value, except that a number takes its
// default, with a warning. A pointer tells null from zero.
//
// Three parameter names are reserved. "dynamicInputs" and "dynamicOutputs", of
// type [][Port], let an author add ports to one node, and "branches", of type
// [][Branch], names a gateway's exits. A name that starts with two underscores
// is filled by the engine: "__data__", "__messages__" and "__state__" are the
// run's shared state, "__iterator__" is the position of a node that iterates,
// "__event__" is what fired a trigger, and "__tool_call__" is the call that a
// node with a [ListsTools] answers.
//
// Three output names steer the run: "active_branches" lists the exits that a
// gateway takes, "state_update" changes the shared state, and a tool's
// "artifacts" go to the user and not to the model.
package node
