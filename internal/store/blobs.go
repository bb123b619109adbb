package store

import (
	"bytes"
	"context"
	"errors"
	"io"

	"github.com/weirflow/weir/internal/engine"
)

// partBytes is the most that one row holds of a large value or a file.
const partBytes = 256 << 10

func (tx *Tx) putPart(id string, part int, runID string, data []byte) error {
	_, err := tx.exec(`INSERT INTO blobs VALUES ($1, $2, $3, $4)`, id, part, runID, data)
	return err
}

// writeParts always ends with a short part, which tells a reader that it has the whole.
func writeParts(source io.Reader, put func(part int, data []byte) error) error {
	for part := 0; ; part++ {
		data, err := io.ReadAll(io.LimitReader(source, partBytes))
		if err == nil {
			err = put(part, data)
		}
		if err != nil || len(data) < partBytes {
			return err
		}
	}
}

// Blob reads a blob, a part at a time. One that is missing or incomplete gives [ErrNotFound].
func (q Queries) Blob(ctx context.Context, id string) io.Reader {
	return &blobReader{fetch: func(part int) ([]byte, error) {
		return one(ctx, q, scanBytes, `SELECT data FROM blobs WHERE id = $1 AND part = $2`, id, part)
	}}
}

type blobReader struct {
	fetch func(part int) ([]byte, error)
	part  int
	rest  []byte
	last  bool
}

func (r *blobReader) Read(into []byte) (n int, err error) {
	if len(r.rest) == 0 && !r.last {
		if r.rest, err = r.fetch(r.part); err != nil {
			return 0, err
		}
		r.part, r.last = r.part+1, len(r.rest) < partBytes
	}
	if len(r.rest) == 0 {
		return 0, io.EOF
	}
	n = copy(into, r.rest)
	r.rest = r.rest[n:]
	return n, nil
}

// The first byte of a column that may refer to a blob.
const inRow, inBlob = 0, 1

// spill returns what a column holds for this data.
func (tx *Tx) spill(runID string, data []byte) ([]byte, error) {
	switch {
	case data == nil:
		return nil, nil
	case len(data) <= partBytes:
		return append([]byte{inRow}, data...), nil
	}
	id := engine.NewID()
	return append([]byte{inBlob}, id...), writeParts(bytes.NewReader(data), func(part int, data []byte) error {
		return tx.putPart(id, part, runID, data)
	})
}

func (q Queries) unspill(ctx context.Context, column []byte) ([]byte, error) {
	switch {
	case len(column) == 0:
		return nil, errors.New("a journal row is empty")
	case column[0] == inBlob:
		return io.ReadAll(q.Blob(ctx, string(column[1:])))
	}
	return column[1:], nil
}
