package text

import (
	"fmt"

	"github.com/weirflow/weir/internal/lang/pcre"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

// compilePattern always lets \w and its like know Unicode.
func compilePattern(source, flags string) (*pcre.Pattern, error) {
	pattern, err := pcre.Compile(source, flags+"u")
	return pattern, patternFailed(source, err)
}

func patternFailed(source string, cause error) error {
	if cause == nil {
		return nil
	}
	return &node.Error{Code: "invalid_pattern", Message: fmt.Sprintf("The pattern %.200s cannot be used: %v", source, cause)}
}

func checkPattern(settings *value.Object, setting string) []node.Finding {
	if _, err := compilePattern(settings.Text(setting), settings.Text("flags")); err != nil {
		return []node.Finding{{Setting: setting, Message: err.Error()}}
	}
	return nil
}
