package backup_test

import (
	"bytes"
	"math"
	"reflect"
	"testing"

	"github.com/weirflow/weir/internal/backup"
)

func TestRowsComeBackAndEveryCutOrChangedByteIsRefused(t *testing.T) {
	want := []any{nil, true, false, int64(math.MinInt64), "Größe.", "", []byte{}, []byte{0, '.'}}
	table := backup.Table{Name: "t", Columns: make([]string, len(want))}
	var file bytes.Buffer
	w, err := backup.NewWriter(&file, &backup.Header{Tables: []backup.Table{table}})
	if err != nil || w.Row(want) != nil || w.EndTable() != nil || w.Close() != nil {
		t.Fatal("it was not written", err)
	}
	open := func(data []byte) (*backup.Reader, error) { return backup.Open(bytes.NewReader(data), int64(len(data))) }
	r, err := open(file.Bytes())
	if err != nil {
		t.Fatal(err)
	}
	defer r.Close()
	for _, want := range [][]any{want, nil} {
		if got, err := r.Row(r.Tables[0]); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("got %#v and %v, want %#v", got, err, want)
		}
	}
	for i := range file.Len() {
		changed := bytes.Clone(file.Bytes())
		changed[i] ^= 1
		for _, damaged := range [][]byte{changed, file.Bytes()[:i]} {
			if _, err := open(damaged); err == nil {
				t.Fatalf("damage at byte %d went unnoticed", i)
			}
		}
	}
}
