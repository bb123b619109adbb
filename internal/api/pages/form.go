package pages

import (
	"cmp"
	"crypto/rand"
	"errors"
	"net/http"

	"github.com/weirflow/weir/internal/api"
	"github.com/weirflow/weir/internal/forms"
	"github.com/weirflow/weir/internal/service"
	"github.com/weirflow/weir/value"
)

const formPath = service.FormPath + "{id}"

type formPages struct{ service *service.Service }

type formPage struct {
	Name, Description, Button string
	// Key is the same for a page that is sent twice. Layout tells whether its fields have changed since it was shown.
	Key, Layout string
	Faults      []string
	Fields      form
}

func formPageOf(f *forms.Form) *formPage {
	shown, open := f.Schema.Clone(), &value.Object{}
	for _, name := range f.Fields() {
		if !f.Internal(name) {
			open.Set(name, f.Field(name))
		}
	}
	shown.Set("properties", open)
	page := &formPage{Name: f.Name, Description: f.Description, Button: cmp.Or(f.Button, "Send"), Key: rand.Text(), Fields: formOf(shown, nil)}
	page.Layout = page.Fields.layout()
	return page
}

func (p formPages) show(w http.ResponseWriter, req *http.Request) error {
	f, err := p.service.PublicForm(req.Context(), req.PathValue("id"))
	if err != nil {
		return err
	} else if req.URL.Query().Has("sent") {
		return render(w, http.StatusOK, "notice", notice{f.Name, cmp.Or(f.Thanks, "Thank you. Your answers have been received.")})
	}
	return render(w, http.StatusOK, "form", formPageOf(f))
}

func (p formPages) take(w http.ResponseWriter, req *http.Request) error {
	f, err := p.service.PublicForm(req.Context(), req.PathValue("id"))
	if err != nil {
		return err
	}
	sent, err := readForm(w, req)
	if err != nil {
		return err
	}
	page := formPageOf(f)
	if sent.Get("layout") != page.Layout { // Its controls go by position, and would fill the wrong fields.
		page.Faults = []string{"This form has changed since you opened it, so nothing was stored. Go back to copy what you wrote, and fill it in here."}
		return render(w, http.StatusConflict, "form", page)
	}
	page.Key = cmp.Or(sent.Get("key"), page.Key)
	values, err := page.Fields.read(sent)
	if err == nil {
		err = p.service.SubmitForm(req.Context(), f.ID, api.AddressOf(req), page.Key, withEmptied(values, page.Fields))
	}
	if err == nil {
		http.Redirect(w, req, p.service.PathPrefix()+service.FormPath+f.ID+"?sent", http.StatusSeeOther)
		return nil
	}
	refusal := service.RefusalOf(err)
	status := map[service.Reason]int{service.Invalid: http.StatusBadRequest, service.TooMany: http.StatusTooManyRequests}[refusal.Reason]
	if status == 0 {
		return err
	}
	faults, _ := errors.AsType[forms.Faults](err)
	if faults == nil {
		faults = forms.Faults{{Message: refusal.Message}}
	}
	for _, fault := range faults {
		page.Faults = append(page.Faults, fault.Message)
	}
	return render(w, status, "form", page)
}

// withEmptied keeps a default from coming back in a field that the visitor has cleared.
func withEmptied(values *value.Object, fields form) *value.Object {
	for _, f := range fields {
		if picks, isList := values.Get(f.Key).([]any); !values.Has(f.Key) || isList && len(picks) == 0 {
			values.Set(f.Key, nil)
		}
	}
	return values
}
