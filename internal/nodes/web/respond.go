package web

import (
	"cmp"
	"context"
	"fmt"
	"mime"
	"net/http"

	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

type respondIn struct {
	Status  int           `json:"status" node:"hidden" default:"200" min:"200" max:"599" doc:"The HTTP status."`
	Headers *value.Object `json:"headers" node:"hidden" tags:"header" default:"{}" doc:"Headers by name. A list sends the header once for each item. Cookies cannot be set."`
	Body    any           `json:"body" tags:"json" format:"multiline" doc:"Text and a file are sent as they are, and anything else as JSON."`
}

type respondOut struct {
	Status int    `json:"status" node:"hidden" doc:"The status that was given."`
	Body   string `json:"body" doc:"The body that was given, as text."`
}

func respond() *node.Processor {
	return node.New("weir:respond", answerRequest, node.Responds, node.ResolvesFlowTags, node.ValidatesSettings(checkResponse), node.Description{
		Label: "Respond", Summary: "Answers the request that started the run. The run goes on.", Category: "outputs", Icon: "mdi:reply-outline",
	})
}

func checkResponse(settings *value.Object, _ node.Expressions) (findings []node.Finding) {
	for name := range settings.Object("headers").All() {
		if !node.MaySetHeader(name) {
			findings = append(findings, node.Finding{
				Setting: "headers", Message: fmt.Sprintf("a response may not set the header %s.", name),
				Hint: "It comes from Weir's own origin, so cookies, framing and security headers are Weir's to set.",
			})
		}
	}
	return findings
}

func answerRequest(ctx context.Context, in respondIn) (respondOut, error) {
	response := node.Response{Status: in.Status, Header: http.Header{}, Body: value.Text(in.Body)}
	if response.Body != "" && (in.Status == http.StatusNoContent || in.Status == http.StatusNotModified) {
		node.Warn(ctx, fmt.Sprintf("The body was not sent, because the status is %d.", in.Status))
		response.Body = ""
	}
	if file, isFile := node.FileOf(in.Body); isFile && response.Body != "" {
		response.File, response.Body = &file, ""
		response.Header.Set("Content-Type", file.MediaType)
		response.Header.Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": cmp.Or(file.Name, "file")}))
	} else if _, isText := in.Body.(string); response.Body != "" && (!isText || isStructure([]byte(response.Body))) {
		response.Header.Set("Content-Type", "application/json")
	}
	if err := addHeaders(ctx, response.Header, in.Headers); err != nil {
		return respondOut{}, err
	}
	return respondOut{response.Status, response.Body}, node.Respond(ctx, response)
}
