package lanes

import (
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

// The lanes that the platform itself gives meaning to.
const (
	Trigger = "trigger"
	Tool    = "tool"
	// Sink is the lane of a port that declares nothing (SCH-35).
	Sink     = "mixed"
	JSON     = "json"
	Error    = "error"
	Messages = "messages"
	// retired is served, so that editors can still wire older ports (SCH-38).
	retired = "any"
)

// shipped is the one list of Weir's own lanes (SCH-36).
var shipped = []Lane{
	lane(Trigger, "Trigger", "basic", "purple", "Starts a node, and carries nothing."),
	lane(Sink, "Mixed", "basic", "slate", "Any value."),
	lane("string", "String", "basic", "emerald", "Text."),
	lane("number", "Number", "numeric", "blue", "A number, whole or not."),
	lane("boolean", "Boolean", "logical", "purple", "True or false."),
	lane("array", "Array", "collection", "amber", "A list of anything."),
	lane("string[]", "String Array", "collection", "emerald", "A list of texts."),
	lane("number[]", "Number Array", "collection", "blue", "A list of numbers."),
	lane("boolean[]", "Boolean Array", "collection", "purple", "A list of booleans."),
	lane("json[]", "JSON Array", "collection", "orange", "A list of objects."),
	lane("file[]", "File Array", "collection", "red", "A list of files."),
	lane("image[]", "Image Array", "collection", "pink", "A list of images."),
	lane(JSON, "JSON", "complex", "orange", "An object."),
	lane(Messages, "Messages", "complex", "fuchsia", "The turns of a conversation.").shaped(messagesSchema),
	lane(Error, "Error", "complex", "red", "Why a node failed.").shaped(errorSchema),
	lane("file", "File", "file", "red", "A file."),
	lane("image", "Image", "media", "pink", "A picture."),
	lane("audio", "Audio", "media", "indigo", "A sound recording."),
	lane("video", "Video", "media", "teal", "A film."),
	lane(Tool, "Tool", "special", "amber", "Offers a node to an agent."),
	lane("url", "URL", "special", "cyan", "The address of a page or an API."),
	lane("email", "Email", "special", "cyan", "The address of a mailbox."),
	lane("date", "Date", "temporal", "lime", "A day."),
	lane("datetime", "DateTime", "temporal", "lime", "A moment."),
	lane("time", "Time", "temporal", "lime", "A time of day."),
}

var retiredLane = Lane{
	ID: retired, Name: "Any", Description: "Deprecated: use mixed.", Color: colour("slate"), Category: "basic", Enabled: new(false),
}

// shippedRules are the widenings that follow from no other rule.
var shippedRules = []Rule{
	{From: Messages, To: "array"}, // A conversation is a list, though not every list is one.
}

func lane(id, name, category, hue, description string) Lane {
	return Lane{ID: id, Name: name, Description: description, Color: colour(hue), Category: category, Enabled: new(CarriesValue(id))}
}

func colour(hue string) string { return "var(--fd-node-" + hue + ")" }

func (l Lane) shaped(schema *value.Object) Lane {
	l.Schema = schema
	return l
}

func ofType(name string) *value.Object { return value.ObjectOf("type", name) }

var errorSchema = value.ObjectOf("type", "object", "required", []any{"message", "code", "node_id", "retryable"},
	"properties", value.ObjectOf("message", ofType("string"), "code", ofType("string"), "node_id", ofType("string"),
		"retryable", ofType("boolean"), "details", ofType("object")))

var messagesSchema = value.ObjectOf("type", "array", "items", value.ObjectOf("type", "object", "required", []any{"role", "content"},
	"properties", value.ObjectOf("role", value.ObjectOf("type", "string", "enum", []any{"user", "assistant", "system", "tool"}),
		"content", ofType("string"), "tool_calls", ofType("array"), "tool_call_id", ofType("string"))))

// CarriesValue is false for the lanes of control ports (SCH-37).
func CarriesValue(id string) bool { return id != Trigger && id != Tool }

// Pickable lists the lanes that the editor offers for a dynamic port (DYN-2).
func Pickable() []any {
	var ids []any
	for _, l := range shipped {
		if CarriesValue(l.ID) {
			ids = append(ids, l.ID)
		}
	}
	return ids
}

// ShapeOf returns the shape that a processor declares in code.
func ShapeOf(declared node.Shape) Shape {
	return Shape{ID: declared.ID, Label: declared.Label, Description: declared.Description, Schema: declared.Schema}
}
