package flowdrop_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/weirflow/weir/internal/service"
	"github.com/weirflow/weir/internal/testkit/servertest"
)

func TestTheDoctorDiagnosesADraftAndGivesARemedysOperations(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, servertest.Options{})
	const draft = `{"nodes": [{"id": "log", "data": {"metadata": {"node_type_id": "loger"}, "config": {"message": "${{ secrets.KEY }}"}}}]}`
	const diagnose, remedy = "POST /api/flowdrop/workflow/w/diagnose", "POST /api/flowdrop/workflow/w/remedy"
	s.Do(diagnose, draft).Is(http.StatusOK).Has("data.problems.0.id", `"R9_NODE_TYPE_UNKNOWN:node.log"`).Has("data.problems.0.severity", `"error"`).
		Has("data.problems.0.node", `"log"`).Has("data.problems.0.remedies.0.destructive", "false").Has("data.problems.0.remedies.0.params.0.default", `"logger"`)
	asking := func(draft, target, params string) string {
		return `{"draft": ` + draft + `, "code": "R9_NODE_TYPE_UNKNOWN", "target": "` + target + `", "remedy": "replace_type", "params": ` + params + `}`
	}
	var mended string
	for _, target := range []string{"node.log", "log", "R9_NODE_TYPE_UNKNOWN:node.log"} {
		mended = s.Do(remedy, asking(draft, target, "[]")).Has("data.operations", `[{"op":"replace_node_type","node":"log","type":"logger"}]`).String("data.draft")
	}
	s.Do(remedy, asking(mended, "node.log", "{}")).Refused(http.StatusConflict, "PROBLEM_GONE")
	s.Do(remedy, asking(draft, "node.log", `{"type": "nothing"}`)).Refused(http.StatusBadRequest, "REMEDY_INVALID")
	s.Do(diagnose, nil).Refused(http.StatusNotFound, "WORKFLOW_NOT_FOUND")

	isTold := func(c *servertest.Client) bool {
		return strings.Contains(c.Do(diagnose, `{"draft": `+mended+`}`).Is(http.StatusOK).Text, "SECRET_MISSING")
	}
	if !isTold(s.Client) || isTold(s.Holding(service.ViewWorkflows)) {
		t.Error("an editor, and no viewer, must learn that a secret is missing")
	}
	if s.Do("PUT /api/v1/secrets/KEY", `{"value": "hidden value"}`); isTold(s.Client) {
		t.Error("a stored secret is reported missing")
	}

	const calling = `{"nodes": [{"id": "get", "data": {"metadata": {"node_type_id": "http_request"}, "config": {"url": "https://shop.example", "credential": "shop"}}}]}`
	s.Do(diagnose, calling).Has("data.problems.0.id", `"CREDENTIAL_MISSING:node.get.config.credential"`)
	for only, problems := range map[string]string{"other": "1", "w": "0"} {
		s.Do("PUT /api/v1/credentials/shop", `{"kind": "bearer", "hosts": ["shop.example"], "secret": "hidden value", "workflows": ["`+only+`"]}`).Is(http.StatusOK)
		s.Do(diagnose, calling).Has("data.problems.#", problems)
	}
}
