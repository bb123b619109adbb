package gateway

import (
	"strings"
	"testing"

	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

func TestAOrBFollowsItsWeights(t *testing.T) {
	in := aOrBIn{WeightA: 3, WeightB: 1, Branches: []node.Branch{{Name: "A", Value: "a"}, {Name: "B", Value: "b"}}}
	counts := map[string]int{}
	for range 10_000 {
		taken, err := followChance(t.Context(), in)
		if err != nil {
			t.Fatal(err)
		}
		counts[taken.ActiveBranches[0]]++
	}
	if counts["A"] < 7000 || counts["A"] > 8000 { // Over eleven standard deviations each way.
		t.Errorf("weights of 3 and 1 gave %v", counts)
	}
}

func TestSettingsThatWouldFailAreWarnedOf(t *testing.T) {
	branches := []node.Branch{{Name: "Other", Value: "rest"}}
	for _, c := range []struct {
		processor *node.Processor
		settings  *value.Object
		faulty    string
	}{
		{ifElse(), value.ObjectOf("operator", "regex", "matchText", "(a"), "matchText"},
		{ifElse(), value.ObjectOf("operator", "regex", "matchText", "(a)"), ""},
		{ifElse(), value.ObjectOf("operator", "equals", "matchText", "(a"), ""},
		{switchGateway(), value.ObjectOf("branches", branches, "default_branch", "Othr"), "default_branch"},
		{switchGateway(), value.ObjectOf("branches", branches, "default_branch", "rest"), ""},
		{switchGateway(), value.ObjectOf("branches", branches, "default_branch", "default"), ""},
	} {
		var faulty []string
		for _, finding := range c.processor.CheckSettings(c.settings, nil) {
			faulty = append(faulty, finding.Setting)
			if !finding.Warning {
				t.Errorf("%v is refused, where it should be saved", c.settings)
			}
		}
		if strings.Join(faulty, " ") != c.faulty {
			t.Errorf("%v: found fault with %q, want %q", c.settings, faulty, c.faulty)
		}
	}
}
