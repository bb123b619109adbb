// Package files holds the nodes that read and write files.
package files

import (
	"context"
	"fmt"
	"io"
	"path"
	"strings"

	"github.com/weirflow/weir/node"
)

// Nodes returns the family's processors.
func Nodes() []*node.Processor {
	return []*node.Processor{csvRead(), csvWrite(), xlsxRead(), xlsxWrite(), xmlRead(), feedRead(), htmlExtract(), fileToText(), textToFile()}
}

func describe(label, icon, summary string) node.Description {
	return node.Description{Label: label, Summary: summary, Category: "data", Icon: icon, Tool: true}
}

func unreadable(format string, args ...any) error {
	return &node.Error{Code: "unreadable_file", Message: fmt.Sprintf(format, args...)}
}

func warn(ctx context.Context, format string, args ...any) {
	node.Warn(ctx, fmt.Sprintf(format, args...))
}

type written struct {
	File node.File `json:"file" doc:"The new file."`
}

// create adds the extension to a name that has none.
func create(ctx context.Context, name, extension, mediaType string, content io.Reader) (written, error) {
	if !isExtension(path.Ext(name)) {
		name += extension
	}
	file, err := node.JobFrom(ctx).Files.Create(ctx, name, mediaType, content)
	return written{file}, err
}

// isExtension is false for the end of "Report 1.2".
func isExtension(end string) bool {
	return len(end) > 1 && !strings.Contains(end, " ") && strings.Trim(end, ".0123456789") != ""
}
