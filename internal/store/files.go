package store

import (
	"context"
	"errors"
	"io"
	"io/fs"

	"github.com/weirflow/weir/internal/engine"
	"github.com/weirflow/weir/node"
)

// partsAtOnce is how many parts one transaction deletes, since it holds up all other writes.
const partsAtOnce = 64

// File is one that has been stored whole.
type File struct {
	node.File
	UploaderID string
}

// PutFile stores a part at a time, so that no transaction grows with the file.
func (s *Store) PutFile(ctx context.Context, holder engine.FileHolder, file node.File, content io.Reader) error {
	var begun bool
	err := writeParts(content, func(part int, data []byte) error {
		size := int64(-1)
		if begun = true; len(data) < partBytes {
			size = int64(part)*partBytes + int64(len(data))
		}
		return s.Write(ctx, func(tx *Tx) error {
			var w steps
			if part == 0 {
				w.exec(tx, `INSERT INTO files VALUES ($1, $2, $3, $4, $5, {now})`, file.ID, file.Name, file.MediaType, size, holder.UserID)
			} else {
				w.do(func() error {
					return tx.change(ErrNotFound, `UPDATE files SET size = $2, changed_at = {now} WHERE id = $1`, file.ID, size)
				})
			}
			if size >= 0 && holder.RunID != "" {
				w.do(func() error { return tx.holdFile(holder.RunID, file.ID) })
			}
			w.do(func() error { return tx.putPart(file.ID, part, "", data) })
			return w.err
		})
	})
	if err != nil && begun {
		_ = s.deleteFile(context.WithoutCancel(ctx), file.ID) // The sweep takes what this leaves.
	}
	return err
}

func (tx *Tx) holdFile(runID, fileID string) error {
	_, err := tx.exec(`INSERT INTO run_files SELECT id, $2 FROM files WHERE id = $1 ON CONFLICT DO NOTHING`, fileID, runID)
	return err
}

// filesOf lists the files that a batch launches its run with.
func filesOf(batch *engine.Batch) (ids []string) {
	if launch := batch.Records[0].Launch; launch != nil {
		launch.Files(func(file node.File) {
			if checkText([]any{file.ID}) == nil { // Anybody's data may look like a file.
				ids = append(ids, file.ID)
			}
		})
	}
	return ids
}

// File gives [ErrNotFound] for any text that is not a file's id.
func (q Queries) File(ctx context.Context, id string) (File, error) {
	file, err := one(ctx, q, func(scan scanner) (f File, err error) {
		err = scan(&f.ID, &f.Name, &f.MediaType, &f.Size, &f.UploaderID)
		return f, err
	}, `SELECT id, name, media_type, size, uploader_id FROM files WHERE id = $1 AND size >= 0`, id)
	if errors.Is(err, ErrBadText) {
		err = ErrNotFound
	}
	return file, err
}

// FileOwners lists the owners of the runs that keep a file.
func (q Queries) FileOwners(ctx context.Context, id string) ([]string, error) {
	return all(ctx, q, scanText, `SELECT DISTINCT r.owner_id FROM run_files h JOIN runs r ON r.id = h.run_id WHERE h.file_id = $1`, id)
}

// OpenFile implements [engine.FileStore].
func (q Queries) OpenFile(ctx context.Context, id string) (io.ReadCloser, error) {
	if _, err := q.File(ctx, id); errors.Is(err, ErrNotFound) {
		return nil, fs.ErrNotExist
	} else if err != nil {
		return nil, err
	}
	return io.NopCloser(q.Blob(ctx, id)), nil
}

const unkept = `changed_at < $1 AND NOT EXISTS (SELECT 1 FROM run_files h JOIN runs r ON r.id = h.run_id WHERE h.file_id = files.id)`

// SweepFiles deletes the files that no stored run keeps, and that were last written before a time.
func (s *Store) SweepFiles(ctx context.Context, before Time) error {
	for {
		ids, err := all(ctx, s.Queries, scanText, `SELECT id FROM files WHERE `+unkept+` LIMIT 1000`, before)
		if len(ids) == 0 {
			return err
		}
		for _, id := range ids {
			err := s.Write(ctx, func(tx *Tx) error { // A run may have taken it since.
				return tx.change(ErrConflict, `UPDATE files SET size = -1 WHERE `+unkept+` AND id = $2`, before, id)
			})
			if err == nil {
				err = s.deleteFile(ctx, id)
			}
			if err != nil && !errors.Is(err, ErrConflict) {
				return err
			}
		}
	}
}

func (s *Store) deleteFile(ctx context.Context, id string) (err error) {
	for deleted := int64(partsAtOnce); deleted == partsAtOnce && err == nil; {
		err = s.Write(ctx, func(tx *Tx) error {
			var w steps
			deleted, w.err = tx.exec(`DELETE FROM blobs WHERE id = $1 AND part IN (SELECT part FROM blobs WHERE id = $1 LIMIT $2)`, id, partsAtOnce)
			if deleted < partsAtOnce {
				w.exec(tx, `DELETE FROM run_files WHERE file_id = $1`, id)
				w.exec(tx, `DELETE FROM files WHERE id = $1`, id)
			}
			return w.err
		})
	}
	return err
}
