package web

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/weirflow/weir/internal/lang/tags"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

type webhookIn struct {
	Event     *value.Object `json:"__event__" node:"closed"`
	Method    string        `json:"method" node:"setting" default:"any" enum:"any,POST,GET,PUT,PATCH,DELETE" doc:"The only method that is taken. With any, opening the address in a browser starts a run too."`
	Auth      string        `json:"auth" node:"setting" title:"Check" default:"none" enum:"none,bearer,basic,github,stripe,standard_webhooks" doc:"How a sender proves who it is, besides knowing the address."`
	Secret    string        `json:"secret" node:"setting" default:"" doc:"The bearer token, the password or the signing secret, as ${{ secrets.NAME }}."`
	Username  string        `json:"username" node:"setting" default:"" doc:"For the check basic."`
	Reply     string        `json:"reply" node:"setting" default:"auto" enum:"auto,at_once,at_end" doc:"When the sender is answered. With auto, a Respond node answers if there is one, and otherwise it is at once."`
	Key       string        `json:"request_key" node:"setting" group:"advanced" default:"" doc:"Where a request has the id by which duplicates are dropped, such as body.id or headers.x-request-id. The default suits the check, and none keeps them all."`
	BodyAs    string        `json:"body_as" node:"setting" group:"advanced" default:"auto" enum:"auto,text,file" doc:"With auto, JSON and forms become data. The others leave the body as it was sent."`
	Window    int           `json:"replay_window" node:"setting" group:"advanced" default:"300" min:"1" doc:"How many seconds a signed timestamp may be from the server's time."`
	PerMinute int           `json:"per_minute" node:"setting" group:"advanced" title:"Requests a minute" default:"60000" min:"1" doc:"How many requests each server process accepts in a minute."`
}

type webhookOut struct {
	Body    any           `json:"body" doc:"Data for JSON or a form, and otherwise text or a file. It is null if there is none."`
	Headers *value.Object `json:"headers" doc:"By their names in lower case. Credentials are masked."`
	Query   *value.Object `json:"query" doc:"The address's parameters. One that repeats is a list."`
	Method  string        `json:"method" node:"hidden" doc:"The HTTP method."`
}

const noKey = "none"

// eventParts are the keys of an event.
var eventParts = []string{"body", "headers", "query", "method"}

func webhookTrigger() *node.Processor {
	return node.New("weir:webhook_trigger", unpackRequest,
		node.HasInboundToken, node.HandlesInboundRequest(takeRequest), node.SupportsTestListen, node.ValidatesSettings(checkWebhook),
		node.Description{
			Label: "Webhook", Summary: "Starts a run when an HTTP request arrives at its address.", Category: "inputs", Icon: "mdi:webhook",
		})
}

func checkWebhook(settings *value.Object, _ node.Expressions) (findings []node.Finding) {
	const useSecret = "Store it as a secret, and write ${{ secrets.NAME }}."
	secret, written := settings.Lookup("secret") // One that refers to a secret is absent.
	blank := strings.TrimSpace(value.Text(secret)) == ""
	switch auth := settings.Text("auth"); {
	case auth == "none" && (!written || value.Text(secret) != ""):
		findings = append(findings, node.Finding{Setting: "auth", Message: "it has a secret and no check, so it would take any request.", Hint: `Choose a check in "auth", or remove the secret.`})
	case auth != "none" && written && blank:
		findings = append(findings, node.Finding{Setting: "secret", Message: "its check needs a secret.", Hint: useSecret})
	}
	if !blank { // With no check too, since a draft or a node type may be exported so.
		findings = append(findings, node.Finding{Setting: "secret", Code: "SECRET_IN_WORKFLOW", Warning: true, Message: "whoever may view the workflow can read its secret.", Hint: useSecret})
	}
	key := settings.Text("request_key")
	if part, _, _ := strings.Cut(key, "."); key != "" && key != noKey && (part == "method" || !slices.Contains(eventParts, part) || strings.HasSuffix(key, ".")) {
		findings = append(findings, node.Finding{Setting: "request_key", Message: "its request key is no place in a request.", Hint: "Write body.FIELD, headers.NAME, query.NAME or none."})
	}
	return findings
}

func takeRequest(ctx context.Context, settings *value.Object, req *node.Request) (node.Verdict, error) {
	var in webhookIn
	if err := value.Decode(settings, &in); err != nil {
		return node.Verdict{}, err
	}
	in.Secret = strings.TrimSpace(in.Secret) // One that was pasted, or piped in, may end in a line break.
	scheme, known := schemes[in.Auth]
	switch {
	case !known || (in.Auth == "none") != (in.Secret == ""):
		return node.Verdict{Reason: "The node needs both a check and a secret, or neither."}, nil
	case req.Method == http.MethodHead || in.Method != "any" && in.Method != req.Method:
		return node.Verdict{Reason: fmt.Sprintf("The node does not take the method %s.", req.Method)}, nil
	}
	if err := scheme.check(in, req); err != nil {
		return node.Verdict{Reason: fmt.Sprintf("The request failed the check: %v.", err)}, nil
	}
	u := &unpacker{ctx: ctx, files: req.Files}
	query, err := u.readPairs(req.Query, "")
	if err != nil {
		return node.Verdict{Malformed: true, Reason: fmt.Sprintf("The query cannot be read: %v.", err)}, nil
	}
	headers := u.headers(req.Header)
	body, err := u.readBody(in.BodyAs, req.Header.Get("Content-Type"), req.Body)
	if err = cmp.Or(err, u.err); err != nil {
		return node.Verdict{Malformed: true, Reason: fmt.Sprintf("The body cannot be read: %v.", err)}, nil
	}
	event := value.ObjectOf("body", body, "headers", headers, "query", query, "method", req.Method)
	key := keyOf(event, cmp.Or(in.Key, scheme.key))
	for _, name := range credentialHeaders { // After the key, which may be a signature.
		if headers.Has(name) {
			headers.Set(name, "<secret>")
		}
	}
	return node.Verdict{Accept: true, Event: event, Key: key, Reply: node.ReplyMode(in.Reply), PerMinute: in.PerMinute}, nil
}

func (u *unpacker) headers(header http.Header) *value.Object {
	headers := value.NewObject(len(header))
	for _, name := range slices.Sorted(maps.Keys(header)) {
		headers.Set(strings.ToLower(name), u.textOrFile([]byte(strings.Join(header[name], ", ")), "", ""))
	}
	return headers
}

// keyOf is empty where the request has nothing at that place.
func keyOf(event *value.Object, place string) string {
	path := strings.Split(place, ".")
	if len(path) > 1 && path[0] != "body" { // Neither nests, so a dot is part of the name.
		if path = strings.SplitN(place, ".", 2); path[0] == "headers" {
			path[1] = strings.ToLower(path[1])
		}
	}
	key, _ := tags.Walk(event, path)
	return value.Text(key)
}

// isRequest tells an event from a body that has some of the same keys.
func isRequest(event *value.Object) bool {
	for key, v := range event.All() {
		_, isObject := v.(*value.Object)
		isMethod := key == "method" && v == strings.ToUpper(value.Text(v))
		if key != "body" && !isMethod && (!isObject || key != "headers" && key != "query") {
			return false
		}
	}
	return true
}

// unpackRequest also takes a sample that is only a body.
func unpackRequest(ctx context.Context, in webhookIn) (webhookOut, error) {
	event := in.Event
	if !isRequest(event) {
		event = value.ObjectOf("body", event)
	} else if event.Len() == 0 {
		node.Warn(ctx, "No request started this run, so the body is null. To try it, give it an event.")
	}
	out := webhookOut{Body: event.Get("body"), Headers: &value.Object{}, Query: event.Object("query").Clone(), Method: cmp.Or(event.Text("method"), http.MethodPost)}
	for name, v := range event.Object("headers").All() {
		out.Headers.Set(strings.ToLower(name), v)
	}
	if in.Key != "" && in.Key != noKey && event.Len() == len(eventParts) && keyOf(event, in.Key) == "" {
		node.Warn(ctx, fmt.Sprintf("The request has no %s, so a duplicate of it would not be dropped.", in.Key))
	}
	return out, nil
}
