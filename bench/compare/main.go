// Command compare measures ./weir beside its peers, in rounds that take each in turn, and prints the medians and the ratios.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

var (
	peers  = flag.String("peers", "../shared/peers", "the folder of the peers and their load driver")
	rounds = flag.Int("rounds", 3, "how often each is measured")
	length = flag.Duration("d", 3*time.Second, "the length of each timed case")
	only   = flag.String("only", "", "the contenders, with commas between (default: all)")
)

const port = "18910"

// The driver's cases: a workload, how many are in flight, and for some a number of runs.
const chain1, chain32, effects32, fanout, loop = "chain10:1", "chain10:32", "effects3:32", "fanout8:1:10", "loop1000:1:5"

type contender struct {
	name, up, variant, path string
}

var contenders = []contender{
	{name: "weir", up: "bench/up", variant: "sqlite"},
	{name: "dbos", up: "dbos/up", variant: "sqlite"},
	{name: "node-red", up: "node-red/up"},
	{name: "weir-postgres", up: "bench/up", variant: "postgres"},
	{name: "dbos-postgres", up: "dbos/up", variant: "postgres"},
	{name: "temporal", up: "temporal/up", variant: "local"},
	{name: "langgraph", up: "langgraph/up"},
	{name: "n8n", up: "n8n/up", path: "/webhook"},
}

func (c contender) isWeir() bool { return strings.HasPrefix(c.name, "weir") }

func main() {
	flag.Parse()
	log.SetFlags(0)
	chosen := slices.DeleteFunc(contenders, func(c contender) bool { return *only != "" && !slices.Contains(strings.Split(*only, ","), c.name) })
	if len(chosen) == 0 || *only != "" && len(chosen) != strings.Count(*only, ",")+1 {
		log.Fatalf("-only %s names a contender that there is not", *only)
	}
	driver, err := filepath.Abs(".cache/driver")
	if err != nil {
		log.Fatal(err)
	}
	run("go", "build", "-C", filepath.Join(*peers, "bench"), "-o", driver, ".")
	for i, c := range chosen {
		if !c.isWeir() {
			chosen[i].up = filepath.Join(*peers, c.up)
			run(chosen[i].up, "install")
		}
	}
	measured := figures{}
	for round := range *rounds {
		for _, c := range chosen {
			args := []string{"-d", length.String(), "-warm", "1s", "-idle", "2s", "-url", "http://127.0.0.1:" + port + c.path,
				"-plan", strings.Join([]string{chain1, chain32, effects32, fanout, loop}, ",")}
			if c.isWeir() {
				args = append(args, "-token", "benchmark")
			}
			printed := run(driver, append(args, "--", c.up, port, c.variant)...)
			log.Printf("Round %d, %s:\n%s", round+1, c.name, printed)
			measured.read(c.name, printed)
		}
	}
	fmt.Print(measured.table(chosen), "\n", measured.ratios())
}

// run ends the comparison at a failure, such as one wrong reply.
func run(program string, args ...string) string {
	var complaints strings.Builder
	cmd := exec.Command(program, args...)
	cmd.Stderr, cmd.WaitDelay = &complaints, time.Minute
	printed, err := cmd.Output()
	if err != nil {
		fmt.Fprint(os.Stderr, string(printed), complaints.String())
		log.Fatalf("%s: %v", cmd, err)
	}
	return string(printed)
}
