package document

import (
	"path/filepath"
	"strings"
)

// IsCases reports whether a file's name, such as orders.test.yaml, is that of a workflow's test cases.
func IsCases(name string) bool {
	name = strings.ToLower(filepath.Base(name))
	return strings.HasSuffix(name, ".test.yaml") || strings.HasSuffix(name, ".test.yml")
}
