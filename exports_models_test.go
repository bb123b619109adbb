package weir_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/weirflow/weir"
	"github.com/weirflow/weir/internal/testkit/modeltest"
	"github.com/weirflow/weir/internal/testkit/servertest"
	"github.com/weirflow/weir/workflow"
)

func answerTheQuestion(t *testing.T, run *weir.Run, answer any) {
	t.Helper()
	if run.Status != weir.Paused || len(run.Questions) != 1 {
		t.Fatalf("%s with the questions %v", run.Status, run.Questions)
	}
	noError(t, run.Answer(t.Context(), run.Questions[0].ID, answer))
}

// askedOnce checks the one request of an export, and that the model's text is what it shows.
func askedOnce(t *testing.T, mock *modeltest.Mock, run *weir.Run, model, system, message string) {
	t.Helper()
	equal(t, []any{run.Status, run.Results.Object("chat_output.1").Get("message"), run.Warnings}, "[completed Arr! []]")
	if requests := mock.Requests(); len(requests) != 1 {
		t.Errorf("the model was asked %+v", requests)
	} else {
		equal(t, []any{requests[0].Model, requests[0].System, said(requests[0]), *requests[0].Temperature}, []any{model, system, "user: " + message, 0.7})
	}
}

func TestStyleControlledReplyExport(t *testing.T) {
	inEveryFormat(t, "level_2_7_style_controlled_ai_reply", func(t *testing.T, w *workflow.Workflow) {
		onBothAPIs(t, func(t *testing.T, mock *modeltest.Mock, config weir.Config) {
			mock.Script(modeltest.Say("Arr!"))
			run, err := openApp(t, config).Run(t.Context(), w, weir.Input{Message: "Hi"})
			noError(t, err)
			answerTheQuestion(t, run, "pirate")
			const prompt = "Reply in pirate for input messages."
			equal(t, run.Results.Object("prompt_template.1").Get("prompt"), prompt)
			askedOnce(t, mock, run, "claude-sonnet-4-5-20250929", prompt, "Hi")
		})
	})
}

func TestURLSummariserExport(t *testing.T) {
	inEveryFormat(t, "level_3_9_url_summariser", func(t *testing.T, w *workflow.Workflow) {
		onBothAPIs(t, func(t *testing.T, mock *modeltest.Mock, config weir.Config) {
			site := servertest.NewSite(t)
			site.Before("/page", func(w http.ResponseWriter, _ *http.Request) {
				w.Header().Set("Content-Type", "text/html")
				fmt.Fprint(w, "<h1>Hi</h1>")
			})
			mock.Script(modeltest.Say("Arr!"))
			config.AllowHosts = []string{"127.0.0.1"}
			run, err := openApp(t, config).Run(t.Context(), w, weir.Input{})
			noError(t, err)
			answerTheQuestion(t, run, site.URL+"/page")
			site.Called("/page", 0)
			answerTheQuestion(t, run, true)
			askedOnce(t, mock, run, "claude-sonnet-4-5-20250929", "Summarise user message.", "# Hi")
		})
	})
}

func TestOneAICallExport(t *testing.T) {
	inEveryFormat(t, "workshop_one_ai_call", func(t *testing.T, w *workflow.Workflow) {
		onBothAPIs(t, func(t *testing.T, mock *modeltest.Mock, config weir.Config) {
			mock.Script(modeltest.Say("Arr!"))
			run, err := openApp(t, config).Run(t.Context(), w, weir.Input{Message: "Hi"})
			noError(t, err)
			askedOnce(t, mock, run, "mock", "You are a pirate!", "Hi")
		})
	})
}
