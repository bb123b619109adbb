package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/weirflow/weir/internal/engine"
	"github.com/weirflow/weir/internal/question"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

// prompt asks a run's questions at a terminal.
type prompt struct {
	in  *bufio.Reader
	out io.Writer
}

func newPrompt(in io.Reader, out io.Writer) *prompt { return &prompt{bufio.NewReader(in), out} }

// describe writes out a question, with what it offers or would approve.
func describe(q engine.Question) string {
	lines := []string{q.Message}
	if q.Gate != nil {
		for name, v := range q.Gate.Arguments.All() {
			lines = append(lines, fmt.Sprintf("  %s: %s", name, value.JSON(v)))
		}
	}
	for i, option := range q.Options {
		line := fmt.Sprintf("  %d) %s", i+1, value.Text(option.Value))
		if option.Label != value.Text(option.Value) {
			line += " (" + option.Label + ")"
		}
		lines = append(lines, strings.TrimSuffix(line+": "+option.Description, ": "))
	}
	for _, change := range q.Changes {
		lines = append(lines, fmt.Sprintf("  %s: %s -> %s", change.Field, value.JSON(change.Original), value.JSON(change.Proposed)))
	}
	lines = append(lines, diffLines(q.Diff)...)
	if fields := q.Schema.Object("properties"); fields != nil {
		lines = append(lines, "  Fields: "+strings.Join(fields.Keys(), ", "))
	}
	return strings.Join(lines, "\n")
}

// ask repeats a question until the answer fits it.
func (p *prompt) ask(ctx context.Context, q engine.Question) (any, error) {
	say(p.out, "\n%s", describe(q))
	for {
		answer, err := p.read(ctx, q.Question)
		if err == nil {
			answer, err = question.Check(q.Question, answer)
		}
		invalid, again := errors.AsType[*question.InvalidAnswer](err)
		if !again {
			return answer, err
		}
		say(p.out, "That %s.", invalid.Reason)
	}
}

func (p *prompt) read(ctx context.Context, q node.Question) (any, error) {
	if q.Kind == node.Form && q.Schema.Object("properties").Len() > 0 {
		return p.readForm(ctx, q)
	}
	label := map[node.QuestionKind]string{
		node.Confirmation: "yes or no", node.Form: "JSON", node.Callback: "JSON", node.Review: "all, none, or the fields to accept",
	}[q.Kind]
	if q.Multiple {
		label = "one or more, with commas between"
	}
	text, err := p.readLine(ctx, label, q.Default)
	if err != nil || text == "" && q.Default != nil {
		return q.Default, err
	}
	if q.Kind == node.Choice {
		text = byPosition(q, text)
	}
	return question.FromText(q, text)
}

// byPosition lets an option's number stand for it, unless that is also a value.
func byPosition(q node.Question, text string) string {
	picks := strings.Split(text, ",")
	for i, pick := range picks {
		pick = strings.TrimSpace(pick)
		isValue := slices.ContainsFunc(q.Options, func(o node.Option) bool { return value.Text(o.Value) == pick })
		if n, err := strconv.Atoi(pick); err == nil && !isValue && n >= 1 && n <= len(q.Options) {
			picks[i] = value.Text(q.Options[n-1].Value)
		}
	}
	return strings.Join(picks, ",")
}

func (p *prompt) readForm(ctx context.Context, q node.Question) (any, error) {
	defaults, _ := q.Default.(*value.Object)
	data := &value.Object{}
	for name, property := range q.Schema.Object("properties").All() {
		field, _ := property.(*value.Object)
		offered, hasDefault := defaults.Lookup(name)
		if !hasDefault {
			offered = field.Get("default")
		}
		text, err := p.readLine(ctx, name, offered)
		parsed, parseErr := value.ParseJSON([]byte(text))
		switch {
		case err != nil:
			return nil, err
		case text == "" && offered != nil:
			data.Set(name, offered)
		case text == "":
		case field.Text("type") == "string" || parseErr != nil:
			data.Set(name, text)
		default:
			data.Set(name, parsed)
		}
	}
	return data, nil
}

// readLine gives up when ctx ends, which a blocked read would not notice.
func (p *prompt) readLine(ctx context.Context, label string, offered any) (string, error) {
	if offered != nil {
		label = strings.TrimSpace(label + " [" + value.Text(offered) + "]")
	}
	fmt.Fprint(p.out, printable(label+"> "))
	var line string
	done := make(chan error, 1)
	go func() {
		var err error
		line, err = p.in.ReadString('\n')
		done <- err
	}()
	select {
	case err := <-done:
		return strings.TrimRight(line, "\r\n"), err
	case <-ctx.Done():
		return "", ctx.Err()
	}
}
