package weir_test

import (
	"errors"
	"fmt"
	"testing"

	"github.com/weirflow/weir"
	"github.com/weirflow/weir/internal/testkit/servertest"
	"github.com/weirflow/weir/workflow"
)

func TestAProgramMigratesItsStoredWorkflows(t *testing.T) {
	app, client := unstarted(t, `{id: add, nodes: {add: {type: add_one, config: {n: 1}}}, outputs: {n: add.n}}`)
	setTo := func(n any) weir.Migration {
		return weir.Migration{Operations: []weir.Operation{{"op": "set_setting", "of_type": "add_one", "setting": "n", "value": n}}}
	}
	if _, err := app.MigrateAll(t.Context(), setTo(41)); !errors.Is(err, weir.ErrNotStarted) {
		t.Errorf("before the start: %v", err)
	}
	noError(t, app.Start(t.Context(), weir.ServerConfig{Data: t.TempDir(), AdminToken: servertest.AdminToken}))
	for _, want := range []string{"applied", "noop"} {
		reports, err := app.MigrateAll(t.Context(), setTo(41))
		if noError(t, err); len(reports) != 1 || reports[0].Outcome != want {
			t.Errorf("got %+v, want %s", reports, want)
		}
	}
	reports, err := app.Migrate(t.Context(), setTo("many"), "add")
	if problems, _ := errors.AsType[workflow.Problems](err); !problems.HasErrors() || reports[0].Outcome != "refused" {
		t.Errorf("got %+v and %v", reports, err)
	}
	client.Run("add", "{}").Has("outputs.n", "42")
}

func TestOneRefusalStopsAMigrationOfAll(t *testing.T) {
	app, client := unstarted(t, `{id: add, nodes: {add: {type: add_one, config: {n: 1}}}, outputs: {n: add.n}}`)
	noError(t, app.Start(t.Context(), weir.ServerConfig{Data: t.TempDir(), AdminToken: servertest.AdminToken}))
	client.Publish(`{id: other, nodes: {say: {type: text_input}}}`)
	migration := weir.Migration{Operations: []weir.Operation{{"op": "set_setting", "node": "add", "setting": "n", "value": 41}}}

	reports, err := app.MigrateAll(t.Context(), migration)
	outcomes := map[string]string{}
	for _, report := range reports {
		outcomes[report.Workflow] = report.Outcome
	}
	if err == nil || fmt.Sprint(outcomes) != "map[add:skipped other:refused]" {
		t.Errorf("got %v and %v", outcomes, err)
	}
	client.Run("add", "{}").Has("outputs.n", "2")

	if _, err := app.Migrate(t.Context(), migration, "other", "add"); err == nil {
		t.Error("the refusal is not in the error")
	}
	client.Run("add", "{}").Has("outputs.n", "42")
}
