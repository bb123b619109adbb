package schemacheck

import (
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

// OfSetting has validation find a mistake in a node's setting "schema".
var OfSetting node.ValidatesSettings = func(settings *value.Object, _ node.Expressions) []node.Finding {
	if schema := settings.Object("schema"); schema.Len() > 0 {
		if _, err := Compile(schema); err != nil {
			return []node.Finding{{
				Setting: "schema", Message: "its schema is not a valid JSON Schema: " + err.Error(),
				Hint: `An example is {"type": "object", "properties": {"city": {"type": "string"}}}.`,
			}}
		}
	}
	return nil
}
