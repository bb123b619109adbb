package pages

import (
	"cmp"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/weirflow/weir/internal/service"
	"github.com/weirflow/weir/internal/store"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

const answerPath = "/answer/{id}/{signature}"

type answerPages struct{ service *service.Service }

type answerPage struct {
	Message, Fault, Outcome, Deadline string
	Facts, Buttons, Given             []fact
	Fields                            form
	Diff                              *node.Diff
}

// show changes nothing, since mail scanners follow links.
func (p answerPages) show(w http.ResponseWriter, req *http.Request) error {
	q, err := p.service.LinkedQuestion(req.Context(), req.PathValue("id"), req.PathValue("signature"))
	if err != nil {
		return err
	}
	return render(w, http.StatusOK, "answer", pageOf(q))
}

func (p answerPages) take(w http.ResponseWriter, req *http.Request) error {
	ctx, id, signature := req.Context(), req.PathValue("id"), req.PathValue("signature")
	q, err := p.service.LinkedQuestion(ctx, id, signature)
	if err != nil {
		return err
	}
	sent, err := readForm(w, req)
	if err != nil {
		return err
	}
	page := pageOf(q)
	answer, err := page.answer(q, sent)
	if err == nil {
		_, err = p.service.AnswerLinked(ctx, id, signature, answer)
	}
	if err == nil {
		http.Redirect(w, req, p.service.PathPrefix()+req.URL.Path, http.StatusSeeOther)
		return nil
	}
	switch refusal := service.RefusalOf(err); refusal.Reason {
	case service.Invalid:
		page.Fault = sentence(refusal.Message)
		return render(w, http.StatusBadRequest, "answer", page)
	case service.Conflict:
		if q, err = p.service.LinkedQuestion(ctx, id, signature); err != nil {
			return err
		}
		page = pageOf(q)
		page.Fault = "Your answer was not taken. " + refusal.Message
		return render(w, http.StatusConflict, "answer", page)
	default:
		return err
	}
}

func sentence(text string) string {
	if rest, ok := strings.CutPrefix(text, "the "); ok {
		return "The " + strings.TrimSuffix(rest, ".") + "."
	}
	return text
}

func pageOf(q *service.Question) *answerPage {
	page := &answerPage{Message: q.Message, Diff: q.Diff, Fields: fieldsOf(q.Question.Question), Buttons: []fact{{"send", "Send"}}}
	if q.Kind == node.Confirmation {
		page.Buttons = []fact{{"yes", cmp.Or(q.ConfirmLabel, "Yes")}, {"no", cmp.Or(q.CancelLabel, "No")}}
	}
	if q.Gate != nil {
		page.Facts = factsOf(q.Gate.Arguments)
	}
	if !q.ExpiresAt.IsZero() {
		page.Deadline = moment(q.ExpiresAt)
	}
	switch q.Status {
	case store.Resolved:
		page.Outcome, page.Given = "This was answered on "+moment(q.SettledAt.Time())+".", page.summary(q)
	case store.Expired:
		page.Outcome = "This question has expired."
	case store.Cancelled:
		page.Outcome = "This question no longer needs an answer."
	case store.Pending:
	}
	return page
}

func moment(t time.Time) string { return t.UTC().Format("2 January 2006 at 15:04 UTC") }

var verdicts = []node.Option{{Value: true, Label: "Accept"}, {Value: false, Label: "Reject"}}

func fieldsOf(q node.Question) (fields form) {
	only := field{Key: "answer", Label: "Your answer", Placeholder: q.Placeholder, Required: q.Min > 0, Control: "text"}
	switch q.Kind {
	case node.Form:
		initial, _ := q.Default.(*value.Object)
		return formOf(q.Schema, initial)
	case node.Review:
		for _, change := range q.Changes {
			fields = fields.add(field{
				Key: change.Field, Label: cmp.Or(change.Label, change.Field), Control: "radio", Required: true, Options: verdicts,
				Facts: []fact{{"Now", readable(change.Original)}, {"Proposed", readable(change.Proposed)}},
			}, nil)
		}
		return fields
	case node.Choice:
		if only.Control = "checkbox"; !q.Multiple {
			only.Control, only.Required = "radio", true
		}
		for _, option := range q.Options {
			option.Label = cmp.Or(option.Label, value.Text(option.Value))
			only.Options = append(only.Options, option)
		}
	case node.Text:
		if q.Multiline {
			only.Control = "textarea"
		}
	default:
		return nil
	}
	return fields.add(only, q.Default)
}

func (p *answerPage) answer(q *service.Question, sent url.Values) (any, error) {
	values, err := p.Fields.read(sent)
	switch q.Kind {
	case node.Confirmation:
		return map[string]any{"yes": true, "no": false}[sent.Get("decision")], nil
	case node.Form:
		return values, err
	case node.Review:
		decisions := &value.Object{}
		for key, accepted := range values.All() {
			decisions.Set(key, value.ObjectOf("accepted", accepted))
		}
		return value.ObjectOf("decisions", decisions), err
	case node.Text:
		return values.Text("answer"), err
	default:
		return values.Get("answer"), err
	}
}

// summary gives an answer in the page's own words.
func (p *answerPage) summary(q *service.Question) (given []fact) {
	if q.Answer == true {
		return []fact{{"Answer", p.Buttons[0].Text}}
	} else if q.Kind == node.Confirmation {
		return []fact{{"Answer", p.Buttons[1].Text}}
	}
	object, _ := q.Answer.(*value.Object)
	for _, f := range p.Fields {
		label, v := "Answer", q.Answer
		switch q.Kind {
		case node.Review:
			label, v = f.Label, object.Object("decisions").Object(f.Key).Get("accepted")
		case node.Form:
			label, v = f.Label, object.Get(f.Key)
		}
		f.entered = nil
		f.offer(v)
		text := f.Text()
		if f.Options != nil {
			var labels []string
			for i, option := range f.Options {
				if f.Chose(i) {
					labels = append(labels, option.Label)
				}
			}
			text = strings.Join(labels, ", ")
		}
		given = append(given, fact{label, text})
	}
	return given
}
