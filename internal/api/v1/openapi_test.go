package v1_test

import (
	"flag"
	"os"
	"path/filepath"
	"testing"

	"github.com/weirflow/weir/internal/testkit"
	"github.com/weirflow/weir/internal/testkit/servertest"
	"github.com/weirflow/weir/value"
)

var update = flag.Bool("update", false, "rewrite docs/openapi.json")

func TestTheCommittedOpenAPIDocumentIsTheServedOne(t *testing.T) {
	testkit.Covers(t, "DUR-21")
	served := value.IndentedJSON(servertest.Start(t, servertest.Options{}).As("").Get("/api/v1/openapi.json").Body) + "\n"
	path := filepath.Join(testkit.Root(), "docs", "openapi.json")
	if *update {
		if err := os.WriteFile(path, []byte(served), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if committed, err := os.ReadFile(path); string(committed) != served {
		t.Errorf("docs/openapi.json is out of date (%v); run: go test ./internal/api/v1 -run OpenAPI -update", err)
	}
}
