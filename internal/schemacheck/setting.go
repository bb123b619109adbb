package schemacheck

import (
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

var (
	// OfSetting has validation refuse a mistake in a node's setting "schema".
	OfSetting = ofSetting(false)
	// WarnsOfSetting is for nodes that a stored workflow may hold with such a mistake, since it must still start and resume.
	WarnsOfSetting = ofSetting(true)
)

func ofSetting(warns bool) node.ValidatesSettings {
	return func(settings *value.Object, _ node.Expressions) []node.Finding {
		if schema := settings.Object("schema"); schema.Len() > 0 {
			if _, err := Compile(schema); err != nil {
				return []node.Finding{{
					Setting: "schema", Message: "its schema is not a valid JSON Schema: " + err.Error(), Warning: warns,
					Hint: `An example is {"type": "object", "properties": {"city": {"type": "string"}}}.`,
				}}
			}
		}
		return nil
	}
}
