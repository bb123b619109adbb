package manual_test

import "github.com/weirflow/weir"

var connectorCredentials = map[string]weir.Credential{
	"slack":    {Kind: "bearer", Secret: "slack-token", Hosts: []string{"slack.com"}},
	"github":   {Kind: "bearer", Secret: "github-token", Hosts: []string{"api.github.com"}},
	"telegram": {Kind: "path", Secret: "1:bot-token", Hosts: []string{"api.telegram.org"}},
	"google":   {Kind: "bearer", Secret: "google-token", Hosts: []string{"sheets.googleapis.com"}},
}

const (
	slack    = "https://slack.com/api/"
	issues   = "https://api.github.com/repos/acme/shop/issues"
	telegram = "https://api.telegram.org/bot1:bot-token/"
	orders   = "https://sheets.googleapis.com/v4/spreadsheets/1AbC/values/Orders"
)

// connectorAnswers are by call.
var connectorAnswers = map[string]string{
	"POST " + slack + "chat.postMessage":                                 `{"ok":true,"ts":"1700000000.000100"}`,
	"POST " + slack + "reactions.add":                                    `{"ok":true}`,
	"GET " + slack + "conversations.history?channel=C0123456789&limit=1": `{"ok":true,"messages":[{"text":"A new order"}]}`,
	"GET " + slack + "conversations.list?exclude_archived=true":          `{"ok":true,"channels":[{"id":"C0123456789","name":"orders"}]}`,

	"GET " + issues + "?labels=bug":  `[{"number":7}]`,
	"POST " + issues:                 `{"number":7}`,
	"GET " + issues + "/7":           `{"state":"open"}`,
	"PATCH " + issues + "/7":         `{"state":"closed"}`,
	"POST " + issues + "/7/comments": `{"id":31}`,

	"POST " + telegram + "sendMessage":         `{"ok":true,"result":{"message_id":4}}`,
	"POST " + telegram + "sendDocument":        `{"ok":true,"result":{"message_id":5}}`,
	"GET " + telegram + "getUpdates?offset=12": `{"ok":true,"result":[{"update_id":12}]}`,

	"GET " + orders: `{"values":[["A-1","3"]]}`,
	"PUT " + orders + "%21B1?valueInputOption=RAW":                                 `{"updatedCells":1}`,
	"POST " + orders + ":append?valueInputOption=RAW&insertDataOption=INSERT_ROWS": `{"updates":{"updatedRows":1}}`,
	"POST " + orders + ":clear":                                                    `{"clearedRange":"Orders!A1:B2"}`,
}
