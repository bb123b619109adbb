package entries

import (
	"math/rand/v2"
	"testing"
)

func TestAHandleGivesBackEveryNumber(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		numbers, at := make([]int64, random.IntN(60)), int64(1e9)
		for i := range numbers {
			at += []int64{1, 1, 1, -1, -1, 70_000, -9}[random.IntN(7)]
			numbers[i] = at
		}
		handle := pack(numbers)
		for i, want := range numbers {
			if got := unpack(handle, i); got != want {
				t.Fatalf("%v: row %d is %d", numbers, i, got)
			}
		}
	}
	if handle := pack([]int64{9, 8, 7, 6, 5}); len(handle) != runWidth {
		t.Errorf("one run is %q", handle)
	}
}
