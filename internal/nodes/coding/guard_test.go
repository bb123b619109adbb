package coding_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/weirflow/weir/internal/service"
	"github.com/weirflow/weir/internal/testkit/servertest"
	"github.com/weirflow/weir/value"
)

func TestAnEditorWhoMayNotRunCommandsCannotTakeAGateAway(t *testing.T) {
	t.Parallel()
	const review, toReview = "review: {type: review_gate},", "check.True -> review.trigger, review.Approve"
	const reviewed = `
id: w
nodes: {workspace: {type: workspace, config: {repository: project}}, check: {type: check_gate, config: {argv: [ls]}}, ` + review + ` between: {type: text_input}, merge: {type: promote}}
edges: [workspace.trigger -> check.trigger, ` + toReview + ` -> between.trigger, between.trigger -> merge.trigger]`
	s := servertest.Start(t, servertest.Options{})
	s.Publish(reviewed)
	editor := s.Holding(service.EditWorkflows, service.PublishWorkflows)
	without := strings.NewReplacer(review, "", toReview, "check.True").Replace(reviewed)
	for _, text := range []string{without, strings.Replace(without, "between:", "review: {type: text_input}, between:", 1)} {
		editor.Do("POST /api/v1/import", value.ObjectOf("files", []any{value.ObjectOf("name", "w.yaml", "text", text)})).
			Is(http.StatusOK).Has("items.0.error_code", `"NODE_FORBIDDEN"`)
	}
	editor.Publish(reviewed + "\nname: Renamed")
	editor.Publish(`{id: w, nodes: {between: {type: text_input}}}`) // Nothing is left for a gate to hold back.
	s.Publish(reviewed)
	s.Publish(without)
}
