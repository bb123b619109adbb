package openapi

import (
	_ "embed" // For the connectors.
	"strings"
	"sync"

	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

// shipped is what [Read] makes of the documents in the folder connectors, so
// that starting Weir parses none of them. A test keeps it current.
//
//go:embed connectors.json
var shipped []byte

// habits are what a service does that OpenAPI has no words for.
type habits struct {
	icon string
	// settings are the parameters that are no ports, so no model can choose them. One may have a default.
	settings        map[string]any
	needsCredential bool
	// saysOK makes a response a failure unless it has "ok": true.
	saysOK  bool
	prepare func(params *value.Object)
}

var connectors = map[string]habits{
	"slack":    {icon: "mdi:slack", needsCredential: true, settings: map[string]any{"mrkdwn": false}, saysOK: true, prepare: escapeForSlack},
	"github":   {icon: "mdi:github"},
	"telegram": {icon: "mdi:send-circle", needsCredential: true, settings: map[string]any{"parse_mode": nil}, saysOK: true},
	"sheets":   {icon: "mdi:google-spreadsheet", needsCredential: true, settings: map[string]any{"valueInputOption": "RAW", "insertDataOption": nil}},
}

var slackEntities = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")

// escapeForSlack keeps somebody's <!channel> from calling everyone.
func escapeForSlack(params *value.Object) {
	if text := params.Text("text"); text != "" && params.Get("mrkdwn") != true {
		params.Set("text", slackEntities.Replace(text))
	}
}

// Connectors returns the processors of the services that Weir ships with.
var Connectors = sync.OnceValue(func() (all []*node.Processor) {
	var apis []*API
	if err := value.Unmarshal(shipped, &apis); err != nil {
		panic(err)
	}
	for _, a := range apis {
		for i := range a.Operations {
			c := caller{&a.Operations[i], a, connectors[a.ID]}
			all = append(all, c.processor("weir:"+a.ID+"_"+c.ID, node.Description{Summary: c.Description, Category: "connectors", Icon: c.icon}))
		}
	}
	return all
})
