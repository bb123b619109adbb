package workflow

import "strings"

// The short format names a port "node.port", and an edge "node.port -> node.port".
const arrow = "->"

// splitReference cuts at the last dot, since the ids of nodes hold dots too.
func splitReference(text string) (nodeID, port string, ok bool) {
	text = strings.TrimSpace(text)
	dot := strings.LastIndexByte(text, '.')
	if dot <= 0 || dot == len(text)-1 {
		return "", "", false
	}
	return text[:dot], text[dot+1:], true
}

// link writes an edge as the short format does.
func link(e Edge) string {
	return e.Source + "." + e.SourcePort() + " " + arrow + " " + e.Target + "." + e.TargetPort()
}
