package expr

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/weirflow/weir/internal/lang"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

// Checker collects what is wrong with the expressions in one setting (R11).
type Checker struct {
	Expressions node.Expressions
	Engine      string
	Setting     string
	// Variables, unless nil, has every name that the expressions will be given.
	Variables *value.Object
	Findings  []node.Finding
}

// Check looks at the setting that is itself one expression.
func Check(settings *value.Object, expressions node.Expressions, engine, setting string) []node.Finding {
	c := Checker{Expressions: expressions, Engine: engine, Setting: setting}
	c.Check("", settings.Text(setting))
	return c.Findings
}

// InputNames gives a Checker the variables of a node with [Inputs].
func InputNames(settings *value.Object) *value.Object {
	return Inputs{Ports: node.ListedPorts(settings).Inputs, Arrived: &value.Object{}}.Variables(nil)
}

// Check looks at one expression. The part, if any, says where in the setting it is.
func (c *Checker) Check(part, source string) {
	if source == "" || !slices.Contains(lang.Engines(), c.Engine) { // An unknown engine is R6's to report.
		return
	}
	compiled, err := c.Expressions.Compile(c.Engine, source)
	if err != nil {
		c.report(node.Finding{Code: "R11_EXPRESSION_INVALID"}, part, source, "is not valid", err)
	} else if err := c.unknownVariable(source, compiled); err != nil {
		// LANG-10 lets it be saved.
		c.report(node.Finding{Code: "EXPRESSION_UNKNOWN_VARIABLE", Warning: true}, part, source, "will fail", err)
	}
}

// unknownVariable computes nothing. ExpressionLanguage looks for all its
// variables first, even those on a side that it will not evaluate.
func (c *Checker) unknownVariable(source string, compiled node.Expression) error {
	if c.Variables == nil || c.Engine != lang.ExpressionLanguage {
		return nil
	}
	skipped, err := c.Expressions.Compile(c.Engine, "false and ("+source+")")
	if err == nil {
		if _, missing := skipped.Eval(context.Background(), c.Variables); missing != nil {
			_, missing = compiled.Eval(context.Background(), c.Variables) // The same fault, at its real column.
			return missing
		}
	}
	return nil
}

func (c *Checker) report(finding node.Finding, part, source, verdict string, cause error) {
	place, reason := fmt.Sprintf("%q", c.Setting), cause.Error()
	if part != "" {
		place = part + " of " + place
	}
	if mistake, ok := errors.AsType[*lang.SyntaxError](cause); ok {
		finding.Hint, reason = mistake.Hint, strings.TrimSpace(strings.TrimSuffix(reason, mistake.Hint))
	}
	finding.Setting = c.Setting
	finding.Message = fmt.Sprintf("the expression %s in %s %s (engine %s). %s", Quote(source), place, verdict, c.Engine, reason)
	c.Findings = append(c.Findings, finding)
}

// Quote shows the start of an expression in a message.
func Quote(source string) string {
	const longest = 80
	if start := fmt.Sprintf("%.*s", longest, source); start != source {
		source = start + "…"
	}
	return fmt.Sprintf("%q", source)
}
