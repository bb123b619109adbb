package workflow

import (
	"bytes"
	"cmp"
	"fmt"
	"strings"
	"unicode"
)

// mermaid draws the graph as a flowchart. Boxes get ids of their own, so that
// an author's text appears only inside quotes.
func (w *Workflow) mermaid() []byte {
	out := bytes.NewBufferString("flowchart LR\n")
	boxes := map[string]string{}
	box := func(id string, lines ...string) string {
		if boxes[id] == "" {
			boxes[id] = fmt.Sprintf("n%d", len(boxes)+1)
			fmt.Fprintf(out, "  %s[%s]\n", boxes[id], mermaidLabel(lines...))
		}
		return boxes[id]
	}
	for _, n := range w.Nodes {
		box(n.ID, cmp.Or(n.Label, n.ID), n.Type)
	}
	for i, p := range w.Inputs {
		fmt.Fprintf(out, "  in%d([%s]) -->|%s| %s\n", i+1, mermaidLabel(p.Name), mermaidLabel(p.Port), box(p.NodeID, p.NodeID))
	}
	for _, e := range w.Edges {
		label := mermaidLabel(strings.Trim(e.SourcePort()+" → "+e.TargetPort(), " "))
		fmt.Fprintf(out, "  %s %s|%s| %s\n", box(e.Source, e.Source), mermaidArrow(e), label, box(e.Target, e.Target))
	}
	for i, p := range w.Outputs {
		fmt.Fprintf(out, "  %s -->|%s| out%d([%s])\n", box(p.NodeID, p.NodeID), mermaidLabel(p.Port), i+1, mermaidLabel(p.Name))
	}
	return out.Bytes()
}

// mermaidArrow is dotted for the edges that leave a run's main line.
func mermaidArrow(e Edge) string {
	if e.SourcePort() == "error" || e.TargetPort() == "loop_back" || e.TargetPort() == "tool" {
		return "-.->"
	}
	return "-->"
}

func mermaidLabel(texts ...string) string {
	var lines []string
	for _, text := range texts {
		for line := range strings.Lines(text) {
			lines = append(lines, mermaidText(strings.TrimSpace(line)))
		}
	}
	return `"` + cmp.Or(strings.Join(lines, "<br>"), " ") + `"`
}

// mermaidText writes as an entity whatever Mermaid, or the Markdown and HTML
// that it allows in a label, could take for syntax.
func mermaidText(line string) string {
	var out strings.Builder
	runes := []rune(line)
	inWord := func(i int) bool {
		return i >= 0 && i < len(runes) && (unicode.IsLetter(runes[i]) || unicode.IsDigit(runes[i]))
	}
	for i, r := range runes {
		switch {
		case unicode.IsLetter(r), r > unicode.MaxASCII && unicode.IsGraphic(r),
			i > 0 && strings.ContainsRune("0123456789 .,-/()?!'", r), // At the start, "1." or "-" opens a list.
			r == '_' && inWord(i-1) && inWord(i+1):
			out.WriteRune(r)
		default:
			fmt.Fprintf(&out, "#%d;", r)
		}
	}
	return out.String()
}
