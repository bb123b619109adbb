package entries_test

import (
	"fmt"
	"net/http"
	"os"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/weirflow/weir/internal/testkit"
	"github.com/weirflow/weir/internal/testkit/servertest"
)

// visitAll adds a mark to each title, so a row that is missed has none, and one that is repeated has two.
const visitAll = `
id: visit
form: task
nodes:
  find: {type: entry_query}
  each: {type: foreach}
  mark: {type: entry_update, config: {values: {title: '{{ "each".current_item.values.title }}!'}}}
edges: [find.collection -> each.items, each.trigger -> mark.trigger, mark.trigger -> each.loop_back]`

func filled(t testing.TB, db string, rows int) *servertest.Process {
	p := servertest.Spawn(t, db, "--lease", "1s")
	p.Do("PUT /api/v1/forms/task", task).Is(http.StatusOK)
	p.Publish(visitAll)
	const callers = 20
	var adding sync.WaitGroup
	for range callers {
		adding.Go(func() {
			for i := range rows / callers {
				add(p.Client, strings.Repeat("a title ", 25), i)
			}
		})
	}
	adding.Wait()
	return p
}

func marked(p *servertest.Process, marks string) int {
	n, _ := strconv.Atoi(p.Get(entries + "?limit=1&search=" + marks).String("total"))
	return n
}

func TestALoopOverEntriesOutlivesKills(t *testing.T) {
	testkit.OnBothDatabases(t, func(t *testing.T, db string) {
		const rows = 600
		p := filled(t, db, rows)
		run := p.Launch("visit", "{}")
		for _, done := range []int{rows / 4, rows / 2} {
			servertest.Eventually(t, "the loop is under way", func() bool { return marked(p, "!") >= done })
			p.Revive()
		}
		p.Await(run, "completed")
		if once, twice := marked(p, "!"), marked(p, "!!"); once != rows || twice != 0 {
			t.Errorf("%d rows were visited, and %d of them twice", once, twice)
		}
	})
}

var anonymous = regexp.MustCompile(`RssAnon:\s*(\d+)`)

// BenchmarkLoopOverEntries kills the server part of the way through a loop. It needs Linux. Use -benchtime 1x.
func BenchmarkLoopOverEntries(b *testing.B) {
	for _, rows := range []int{10_000, 100_000} {
		b.Run(strconv.Itoa(rows), func(b *testing.B) {
			p := filled(b, "", rows)
			p.Revive()
			var peak int
			for b.Loop() {
				run, killed := "/api/v1/runs/"+p.Launch("visit", "{}"), false
				for now := p.Get(run); now.String("status") != "completed"; now = p.Get(run) {
					status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", p.Pid))
					if err != nil || now.String("status") == "failed" {
						b.Fatal(err, now.Text)
					}
					kib, _ := strconv.Atoi(string(anonymous.FindSubmatch(status)[1]))
					if jobs, _ := strconv.Atoi(now.String("nodes.2.completed")); jobs > rows/2 && !killed {
						p.Revive()
						killed = true
					}
					peak = max(peak, kib)
					time.Sleep(50 * time.Millisecond)
				}
				if once, twice := marked(p, "!"), marked(p, "!!"); once != rows || twice != 0 || !killed {
					b.Fatalf("%d rows were visited, and %d of them twice. Killed: %v", once, twice, killed)
				}
			}
			b.ReportMetric(float64(peak)/1024, "peak-MiB")
		})
	}
}
