package mcp_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/weirflow/weir/internal/testkit"
	"github.com/weirflow/weir/internal/testkit/servertest"
)

func TestThePageNamesEveryToolAndItsWorkflowsAreValid(t *testing.T) {
	t.Parallel()
	testkit.Covers(t, "DUR-21")
	page, err := os.ReadFile(filepath.Join(testkit.Root(), "docs", "mcp.md"))
	if err != nil {
		t.Fatal(err)
	}
	c := connect(t, servertest.Start(t, servertest.Options{}).Client)
	names, _ := c.tools()
	for _, name := range names {
		if !strings.Contains(string(page), "`"+name+"`") {
			t.Errorf("the page does not name %s", name)
		}
	}
	for _, example := range regexp.MustCompile("(?s)```yaml\n(.*?)```").FindAllStringSubmatch(string(page), -1) {
		same(t, c.call("weir_validate_workflow", "yaml", example[1]).Get("problems"), "[]")
	}
}
