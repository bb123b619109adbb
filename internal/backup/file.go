// Package backup reads and writes the file that holds a copy of a database.
// Every later version must read what it writes: docs/backups.md has the format.
package backup

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"hash"
	"io"
	"time"

	"github.com/klauspost/compress/zstd"
)

const (
	// Magic is how a backup of any format begins.
	Magic     = "weir backup "
	firstLine = Magic + "1\n"
	// longestValue is the most that either database holds in one cell.
	longestValue = 1 << 30
)

// Each value begins with one of these.
const (
	tagNull, tagFalse, tagTrue   = 'n', 'f', 't'
	tagInteger, tagText, tagData = 'i', 's', 'b'
	tagEndOfTable                = '.'
)

var errDamaged = errors.New("the backup is damaged or cut short: its checksum does not match")

// Header says what a backup holds.
type Header struct {
	// Schema is the database's version.
	Schema  int64     `json:"schema"`
	Version string    `json:"version"`
	TakenAt time.Time `json:"taken_at"`
	// DataKey is encrypted under the secrets key, which is in Key only if that was asked for.
	DataKey []byte  `json:"data_key"`
	Key     string  `json:"key,omitempty"`
	Tables  []Table `json:"tables"`
}

// Table describes the rows that follow the header, in the header's order.
type Table struct {
	Name    string   `json:"name"`
	Columns []string `json:"columns"`
	// LastSerial is the highest number given out, whose row may be gone.
	LastSerial int64 `json:"last_serial,omitempty"`
}

// Writer writes the rows of one table after another.
type Writer struct {
	file    io.Writer
	sum     hash.Hash
	packer  *zstd.Encoder
	encoded []byte
}

// NewWriter begins a backup, which is whole only after [Writer.Close].
func NewWriter(file io.Writer, header *Header) (*Writer, error) {
	w := &Writer{file: file, sum: sha256.New()}
	summed := io.MultiWriter(file, w.sum)
	described, err := json.Marshal(header)
	if err != nil {
		return nil, err
	} else if _, err := io.WriteString(summed, firstLine); err != nil {
		return nil, err
	} else if w.packer, err = zstd.NewWriter(summed, zstd.WithEncoderConcurrency(1)); err != nil {
		return nil, err
	}
	return w, w.Row([]any{described})
}

// Row takes nil, bool, int64, string and []byte.
func (w *Writer) Row(row []any) error {
	out := w.encoded[:0]
	for _, cell := range row {
		switch cell := cell.(type) {
		case nil:
			out = append(out, tagNull)
		case bool:
			if cell {
				out = append(out, tagTrue)
			} else {
				out = append(out, tagFalse)
			}
		case int64:
			out = binary.AppendVarint(append(out, tagInteger), cell)
		case string:
			out = append(binary.AppendUvarint(append(out, tagText), uint64(len(cell))), cell...)
		case []byte:
			out = append(binary.AppendUvarint(append(out, tagData), uint64(len(cell))), cell...)
		default:
			return fmt.Errorf("a backup cannot hold a %T", cell)
		}
	}
	w.encoded = out
	_, err := w.packer.Write(out)
	return err
}

// EndTable follows a table's last row.
func (w *Writer) EndTable() error {
	_, err := w.packer.Write([]byte{tagEndOfTable})
	return err
}

// Close writes the checksum.
func (w *Writer) Close() error {
	if err := w.packer.Close(); err != nil {
		return err
	}
	_, err := w.file.Write(w.sum.Sum(nil))
	return err
}

// Reader reads a backup whose checksum is right.
type Reader struct {
	Header
	unpacker *zstd.Decoder
	in       *bufio.Reader
}

// Open reads the whole file once, to check it.
func Open(file io.ReaderAt, size int64) (*Reader, error) {
	start := make([]byte, len(firstLine))
	_, err := file.ReadAt(start, 0)
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return nil, err
	case !bytes.HasPrefix(start, []byte(Magic)):
		return nil, errors.New("it is not a file that `weir backup` wrote")
	case size < int64(len(firstLine)+sha256.Size):
		return nil, errDamaged
	}
	size -= sha256.Size
	sum, stored := sha256.New(), make([]byte, sha256.Size)
	if _, err := io.Copy(sum, io.NewSectionReader(file, 0, size)); err != nil {
		return nil, err
	} else if _, err := file.ReadAt(stored, size); err != nil {
		return nil, err
	} else if !bytes.Equal(stored, sum.Sum(nil)) {
		return nil, errDamaged
	} else if string(start) != firstLine {
		return nil, errors.New("the backup is in the format of a newer Weir; upgrade Weir")
	}
	r := &Reader{}
	if r.unpacker, err = zstd.NewReader(io.NewSectionReader(file, int64(len(start)), size-int64(len(start))), zstd.WithDecoderConcurrency(1)); err != nil {
		return nil, err
	}
	r.in = bufio.NewReader(r.unpacker)
	cell, err := r.value()
	if described, _ := cell.([]byte); err == nil {
		err = json.Unmarshal(described, &r.Header)
	}
	if err != nil {
		r.Close()
		return nil, fmt.Errorf("the backup's header: %w", err)
	}
	return r, nil
}

// Row returns the next row of the table whose turn it is, and nil after its last.
func (r *Reader) Row(table Table) (row []any, err error) {
	if next, err := r.in.Peek(1); err != nil {
		return nil, err
	} else if next[0] == tagEndOfTable {
		_, err := r.in.Discard(1)
		return nil, err
	}
	row = make([]any, len(table.Columns))
	for i := range row {
		if row[i], err = r.value(); err != nil {
			return nil, err
		}
	}
	return row, nil
}

func (r *Reader) value() (cell any, err error) {
	tag, err := r.in.ReadByte()
	switch {
	case err != nil || tag == tagNull:
		return nil, err
	case tag == tagFalse || tag == tagTrue:
		return tag == tagTrue, nil
	case tag == tagInteger:
		return binary.ReadVarint(r.in)
	}
	length, err := binary.ReadUvarint(r.in)
	if err != nil || length > longestValue || tag != tagText && tag != tagData {
		return nil, errors.Join(errors.New("the backup holds something that is no value"), err)
	}
	data := make([]byte, length)
	if _, err = io.ReadFull(r.in, data); tag == tagText {
		return string(data), err
	}
	return data, err
}

// Close leaves the file open.
func (r *Reader) Close() { r.unpacker.Close() }
