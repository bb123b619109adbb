package service

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"slices"

	"github.com/weirflow/weir/internal/engine"
	"github.com/weirflow/weir/internal/store"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

// What lets a caller in to upload a file, and to read one.
var (
	UploadNeed   = Need{ExecuteWorkflows, TakeTurns}
	DownloadNeed = Need{ViewAnyJob, ViewOwnJob, ExecuteWorkflows, TakeTurns}
)

// Files checks nobody. It is for the program that the server is part of, and for a run's own response.
func (s *Service) Files() node.Files { return s.engine.Files }

// Upload stores a file for a launch to take. A length of -1 is unknown.
func (s *Service) Upload(ctx context.Context, name, mediaType string, length int64, content io.Reader) (file node.File, err error) {
	actor, err := Allow(ctx, UploadNeed...)
	if err != nil {
		return file, err
	}
	if files := s.engine.Files.For(engine.FileHolder{UserID: actor.ID}); length > files.MaxBytes {
		err = files.TooLarge()
	} else {
		file, err = files.Create(ctx, name, mediaType, content)
	}
	if coded, ok := errors.AsType[*node.Error](err); ok && coded.Code == engine.CodeFileTooLarge {
		err = Refuse(Invalid, "FILE_TOO_LARGE", "%s", coded.Message)
	}
	return file, err
}

// Download gives a file as it was stored. One that the caller may not read does not exist.
func (s *Service) Download(ctx context.Context, id string) (node.File, io.Reader, error) {
	actor, err := Allow(ctx, DownloadNeed...)
	if err != nil {
		return node.File{}, nil, err
	}
	file, may, err := s.fileFor(ctx, actor, id)
	if errors.Is(err, store.ErrNotFound) || err == nil && !may {
		err = Refuse(NotFound, "FILE_NOT_FOUND", "There is no such file, or it belongs to a run whose data you may not see.")
	}
	return file, s.store.Blob(ctx, id), err
}

// fileFor lets in the file's uploader, and whoever may see the data of a run that keeps it.
func (s *Service) fileFor(ctx context.Context, actor *Actor, id string) (_ node.File, may bool, err error) {
	file, err := s.store.File(ctx, id)
	if err != nil || file.UploaderID == actor.ID || actor.May(Administer) {
		return file.File, true, err
	}
	owners, err := s.store.FileOwners(ctx, id)
	if len(owners) == 0 && file.UploaderID == "" { // It is in a test event, which no run has taken yet.
		return file.File, mayListen(ctx) == nil, err
	}
	return file.File, slices.ContainsFunc(owners, func(owner string) bool {
		return actor.mayOn(owner, ViewAnyRun, ViewOwnRun) && actor.mayOn(owner, ViewAnyJob, ViewOwnJob)
	}), err
}

// checkFiles keeps a caller from reading a file by way of a run of its own.
func (s *Service) checkFiles(ctx context.Context, launch *engine.Launch) (err error) {
	actor := ActorOf(ctx)
	launch.Files(func(file node.File) {
		if err != nil || actor == nil {
			return
		}
		var may bool
		if _, may, err = s.fileFor(ctx, actor, file.ID); errors.Is(err, store.ErrNotFound) {
			err = nil // It may be other data with the same keys. If not, the node that opens it says so.
		} else if err == nil && !may {
			err = Refuse(Forbidden, "FILE_FORBIDDEN", "The file %.80q is not your upload, nor of a run whose data you may see.", file.Name)
		}
	})
	return err
}

// heldFiles keeps a request's files in memory, where its body already is, so that a refusal stores nothing.
type heldFiles []heldFile

type heldFile struct {
	node.File
	data []byte
}

func (h *heldFiles) PutFile(_ context.Context, _ engine.FileHolder, file node.File, content io.Reader) error {
	data, err := io.ReadAll(content)
	if err == nil {
		*h = append(*h, heldFile{file, data})
	}
	return err
}

func (h *heldFiles) OpenFile(_ context.Context, id string) (io.ReadCloser, error) {
	if i := slices.IndexFunc(*h, func(f heldFile) bool { return f.ID == id }); i >= 0 {
		return io.NopCloser(bytes.NewReader((*h)[i].data)), nil
	}
	return nil, fs.ErrNotExist
}

// stranger is the sender of a request, who may read no file.
var stranger = &Actor{ID: "stranger"}

// holdFiles gives a request its files, and returns what stores them once it is accepted.
func (s *Service) holdFiles(ctx context.Context, req *node.Request) (keep func(event *value.Object) error) {
	var held heldFiles
	req.Files = engine.Files{Store: &held, MaxBytes: s.engine.Files.MaxBytes}
	return func(event *value.Object) error {
		// The request's own are not stored yet, so any that is found is somebody else's.
		if err := s.checkFiles(As(ctx, stranger), &engine.Launch{Event: event}); err != nil {
			return err
		}
		for _, file := range held {
			if err := s.store.PutFile(ctx, engine.FileHolder{}, file.File, bytes.NewReader(file.data)); err != nil {
				return err
			}
		}
		return nil
	}
}
