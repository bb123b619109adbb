package cli

import (
	"encoding/xml"
	"fmt"
	"os"
	"strings"

	"github.com/weirflow/weir/workflow"
)

// testReport is what `weir test --json` prints.
type testReport struct {
	Passed int `json:"passed"`
	Failed int `json:"failed"`
	// Invalid counts the files whose cases could not run.
	Invalid int          `json:"invalid"`
	Files   []fileResult `json:"files"`
}

type fileResult struct {
	File     string            `json:"file"`
	Problems workflow.Problems `json:"problems"`
	Cases    []caseResult      `json:"cases"`
}

type caseResult struct {
	Name     string   `json:"name"`
	Line     int      `json:"line"`
	Passed   bool     `json:"passed"`
	Failures []string `json:"failures"`
	Seconds  float64  `json:"seconds"`
}

func (r *testReport) add(file fileResult) {
	r.Files = append(r.Files, file)
	if file.Problems != nil {
		r.Invalid++
	}
	for _, c := range file.Cases {
		if c.Passed {
			r.Passed++
		} else {
			r.Failed++
		}
	}
}

func (r *testReport) String() string {
	text := fmt.Sprintf("%d passed, %d failed", r.Passed, r.Failed)
	if r.Invalid > 0 {
		text += fmt.Sprintf(", and %d of %d files could not run", r.Invalid, len(r.Files))
	}
	return text + "."
}

type junitSuite struct {
	Name     string       `xml:"name,attr"`
	Tests    int          `xml:"tests,attr"`
	Failures int          `xml:"failures,attr"`
	Errors   int          `xml:"errors,attr"`
	Suites   []junitSuite `xml:"testsuite"`
	Cases    []junitCase  `xml:"testcase"`
}

type junitCase struct {
	Name    string      `xml:"name,attr"`
	Class   string      `xml:"classname,attr"`
	File    string      `xml:"file,attr"`
	Line    int         `xml:"line,attr,omitempty"`
	Time    string      `xml:"time,attr"`
	Failure *junitFault `xml:"failure"`
	Error   *junitFault `xml:"error"`
}

type junitFault struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

func faultOf(text string) *junitFault {
	first, _, _ := strings.Cut(text, "\n")
	return &junitFault{first, text}
}

// writeJUnit has a suite for each file. One that could not run is an error, so that no dashboard shows it as green.
func (r *testReport) writeJUnit(path string) error {
	all := struct {
		XMLName xml.Name `xml:"testsuites"`
		junitSuite
	}{junitSuite: junitSuite{Name: "weir", Tests: r.Passed + r.Failed + r.Invalid, Failures: r.Failed, Errors: r.Invalid}}
	for _, file := range r.Files {
		suite := junitSuite{Name: file.File}
		if file.Problems != nil {
			suite.Errors++
			suite.Cases = []junitCase{{Name: file.File, Class: file.File, File: file.File, Time: "0", Error: faultOf(file.Problems.Error())}}
		}
		for _, c := range file.Cases {
			entry := junitCase{Name: c.Name, Class: file.File, File: file.File, Line: c.Line, Time: fmt.Sprintf("%.3f", c.Seconds)}
			if !c.Passed {
				suite.Failures++
				entry.Failure = faultOf(strings.Join(c.Failures, "\n"))
			}
			suite.Cases = append(suite.Cases, entry)
		}
		suite.Tests = len(suite.Cases)
		all.Suites = append(all.Suites, suite)
	}
	text, err := xml.MarshalIndent(all, "", "  ")
	if err != nil {
		return err
	}
	return os.WriteFile(path, []byte(xml.Header+string(text)+"\n"), 0o666) //nolint:gosec // It is the user's own report.
}
