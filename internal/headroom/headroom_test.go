package headroom_test

import (
	"runtime"
	"runtime/metrics"
	"testing"
	"time"

	"github.com/weirflow/weir/internal/headroom"
)

func TestOnlyASmallAndBusyHeapGetsMoreRoom(t *testing.T) {
	t.Setenv("GOGC", "")
	go headroom.Keep(t.Context())
	await := func(what string, meanwhile func(), holds func(percent uint64) bool) {
		t.Helper()
		sample := []metrics.Sample{{Name: "/gc/gogc:percent"}}
		for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
			meanwhile()
			if metrics.Read(sample); holds(sample[0].Value.Uint64()) {
				return
			}
		}
		t.Fatalf("with %s, GOGC is %d", what, sample[0].Value.Uint64())
	}
	raised, usual := func(percent uint64) bool { return percent > 400 }, func(percent uint64) bool { return percent == 100 }

	await("a busy heap", runtime.GC, raised)
	large := make([]byte, 64<<20)
	await("a large one", runtime.GC, usual)
	runtime.KeepAlive(large)
	await("a small one again", runtime.GC, raised)
	await("an idle one", func() {}, usual)
}
