package lang_test

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/weirflow/weir/internal/lang"
)

func TestEvaluationLimits(t *testing.T) {
	const (
		megabyte = "{% set s = '%1000000s'|format('') %}"
		doubled  = "{% set a = [1] %}{% for i in 1..80 %}{% set a = [a, a] %}{% endfor %}"
	)
	for _, c := range []struct{ engine, source, want string }{
		{twig, "{% set r = 1..100000 %}{% for a in r %}{% for b in r %}{% endfor %}{% endfor %}", "steps"},
		{twig, doubled + "{{ a|json_encode }}", "steps"},
		{twig, doubled + "{{ a == a }}", "steps"},
		{twig, "{% set a = [] %}{% for i in 1..600 %}{% set a = [a] %}{% endfor %}{{ a|url_encode }}", "a value may nest"},
		{twig, "{% set s = 'x' %}{% for i in 1..40 %}{% set s = s ~ s %}{% endfor %}", "MiB"},
		{twig, megabyte + "{% for i in 1..20 %}{{ s }}{% endfor %}", "MiB"},
		{twig, megabyte + "{{ s|replace({' ': s}) }}", "MiB"},
		{twig, megabyte + "{{ (1..1000)|join(s) }}", "MiB"},
		{twig, "{{ '%99999999999d'|format(1) }}", "MiB"},
		{twig, "{{ [1]|batch(1e12, 0)|length }}", "range"},
		{twig, "{% macro m() %}{{ _self.m() }}{% endmacro %}{{ _self.m() }}", "calls"},
		{twig, "{% macro m(a = _self.m()) %}{% endmacro %}{{ _self.m() }}", "calls"},
		{twig, "{% block b %}{{ block('b') }}{% endblock %}", "calls"},
		{twig, "{% set f = g => g|invoke(g) %}{{ f|invoke(f) }}", "calls"},
		{el, "0..100000", "range"},
		{el, "-9223372036854775807..9223372036854775807", "range"},
		{el, "reduce(1..80, a => [a, a], 1)", "steps"},
		{jsonPath, "$" + strings.Repeat("[0,0,0,0]", 20), "steps"},
	} {
		data := parse(t, strings.Repeat("[", 21)+strings.Repeat("]", 21))
		_, err := compile(t, c.engine, c.source).Eval(t.Context(), data, lang.Options{})
		if !errors.Is(err, lang.ErrLimit) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want the limit on %s", c.source, err, c.want)
		}
	}
	megabyteDeep := `[[[[[[["` + strings.Repeat("a", 1<<20) + `"]]]]]]]`
	fails(t, jsonPath, "$"+strings.Repeat("[0,0,0,0]", 7), megabyteDeep, "steps")
	gives(t, el, "count(1..100000)", `{}`, `100000`)
	fails(t, el, `data matches '/^(a|aa)+\\1$/'`, `"`+strings.Repeat("a", 90)+`!"`, "backtracks too much")
}

func TestSourceLimits(t *testing.T) {
	for _, repeated := range []string{"(", "[", "-", "not ", "a ? ", "1 ** ", "a[", "max(", "a ?? "} {
		refuses(t, el, strings.Repeat(repeated, 5000)+"1", "limit")
		refuses(t, twig, "{{ "+strings.Repeat(repeated, 5000)+"1 }}", "limit")
	}
	for _, repeated := range []string{"+1", ".a"} {
		refuses(t, el, "a"+strings.Repeat(repeated, 5000), "limit")
		refuses(t, twig, "{{ a"+strings.Repeat(repeated, 5000)+" }}", "limit")
	}
	refuses(t, twig, strings.Repeat("{% if a %}", 300), "limit")
	refuses(t, twig, "{{ "+strings.Repeat(`"#{`, 300), "limit")
	for _, engine := range lang.Engines() {
		refuses(t, engine, "$"+strings.Repeat("a", 1<<20), "limit")
	}
}

func TestCancellingStopsAnExpression(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	rounds := 0
	cancelling := func() time.Time {
		rounds++
		cancel()
		return clock()
	}
	_, err := compile(t, twig, "{% for i in 1..50000 %}{% do date() %}{% endfor %}").Eval(ctx, nil, lang.Options{Now: cancelling})
	if !errors.Is(err, context.Canceled) || rounds == 0 || rounds > 100 {
		t.Errorf("got %v after %d rounds", err, rounds)
	}
	for engine, source := range map[string]string{el: "1", jsonPath: "$..a"} {
		if _, err := compile(t, engine, source).Eval(ctx, nil, lang.Options{}); !errors.Is(err, context.Canceled) {
			t.Errorf("%s: got %v", engine, err)
		}
	}
}
