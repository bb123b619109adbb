package nodes_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/weirflow/weir/internal/nodes"
	"github.com/weirflow/weir/internal/testkit"
)

func TestTheEditorHasEveryBuiltInIcon(t *testing.T) {
	listed, err := os.ReadFile(filepath.Join(testkit.Root(), "web", "build", "node-icons.txt"))
	if err != nil {
		t.Fatal(err)
	}
	for _, p := range nodes.All() {
		if icon := p.Description().Icon; !slices.Contains(strings.Fields(string(listed)), icon) {
			t.Errorf("add %q, the icon of %s, to web/build/node-icons.txt", icon, p.ID())
		}
	}
}
