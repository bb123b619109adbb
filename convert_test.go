package weir_test

import (
	"strings"
	"testing"

	"github.com/weirflow/weir"
	"github.com/weirflow/weir/workflow"
)

func TestAConversionKeepsItsDefaultsOrIsRefused(t *testing.T) {
	app := openApp(t, weir.Config{})
	short := parsed(t, `
nodes: {page: {type: prompt_template, config: {template: "{{ '<' ~ 'b>' }}"}}}
outputs: {text: page.prompt}`)
	stored, err := workflow.FromObject(short.Object())
	noError(t, err)
	for _, c := range []struct {
		from *workflow.Workflow
		to   workflow.Format
		want string
	}{{short, workflow.FlowDrop, "<b>"}, {short, workflow.Drupal, "<b>"}, {stored, workflow.Short, "&lt;b&gt;"}} {
		if _, err := c.from.Marshal(c.to); err == nil || !strings.Contains(err.Error(), "App.Convert") {
			t.Errorf("Marshal to %s: %v", c.to, err)
		}
		data, err := app.Convert(c.from, c.to)
		noError(t, err)
		converted := parsed(t, string(data))
		for _, w := range []*workflow.Workflow{c.from, converted} {
			run, err := app.Run(t.Context(), w, weir.Input{})
			noError(t, err)
			if got := run.Outputs.Text("text"); got != c.want {
				t.Errorf("to %s: %q, want %q", c.to, got, c.want)
			}
		}
		_, err = converted.Marshal(c.to)
		noError(t, err)
	}
}
