package engine

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"mime"
	"path"
	"strings"
	"unicode"

	"github.com/dustin/go-humanize"

	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

// DefaultMaxFileBytes is the size of the largest file, unless configured.
const DefaultMaxFileBytes = 2 << 30

// The codes of the errors of [Files].
const (
	CodeFileTooLarge = "file_too_large"
	CodeFileNotFound = "file_not_found"
)

// FileStore is the host's place for the bytes of files.
type FileStore interface {
	// PutFile keeps nothing if it fails. The file's size is not known yet.
	PutFile(ctx context.Context, holder FileHolder, file node.File, content io.Reader) error
	// OpenFile gives [fs.ErrNotExist] for an id that it does not have.
	OpenFile(ctx context.Context, id string) (io.ReadCloser, error)
}

// FileHolder is whose a new file is: a run's, a user's, or nobody's yet.
type FileHolder struct{ RunID, UserID string }

// Files is [node.Files] over a host's store.
type Files struct {
	Store    FileStore
	MaxBytes int64
	Holder   FileHolder
}

// For returns the same files, with new ones given to a holder.
func (f Files) For(holder FileHolder) Files {
	f.Holder = holder
	return f
}

// TooLarge is the refusal of a file past the limit.
func (f Files) TooLarge() error {
	return &node.Error{Code: CodeFileTooLarge, Message: "The file is larger than the limit of " + humanize.IBytes(uint64(f.MaxBytes)) + "."}
}

// Create implements [node.Files].
func (f Files) Create(ctx context.Context, name, mediaType string, content io.Reader) (node.File, error) {
	file, _, err := f.create(ctx, name, mediaType, content)
	return file, err
}

func (f Files) create(ctx context.Context, name, mediaType string, content io.Reader) (file node.File, storeFailed bool, err error) {
	file = node.File{ID: rand.Text(), Name: baseName(name), MediaType: printable(mediaType)}
	if file.MediaType == "" {
		extension := strings.ToLower(path.Ext(file.Name))
		file.MediaType = cmp.Or(mediaTypes[extension], mime.TypeByExtension(extension), "application/octet-stream")
	}
	source := &measured{ctx: ctx, files: f, source: content}
	if err := f.Store.PutFile(ctx, f.Holder, file, source); err != nil {
		return node.File{}, source.err == nil, cmp.Or(source.err, err)
	}
	file.Size = source.size
	return file, false, nil
}

// mediaTypes are those that package mime would take from the machine, if at all.
var mediaTypes = map[string]string{
	".csv": "text/csv", ".tsv": "text/tab-separated-values", ".txt": "text/plain", ".md": "text/markdown",
	".html": "text/html", ".htm": "text/html", ".xml": "application/xml", ".yaml": "application/yaml", ".yml": "application/yaml",
	".xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}

// Open implements [node.Files].
func (f Files) Open(ctx context.Context, file node.File) (io.ReadCloser, error) {
	content, err := f.Store.OpenFile(ctx, file.ID)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, &node.Error{Code: CodeFileNotFound, Message: fmt.Sprintf("The file %.80q is not kept here, or no longer.", cmp.Or(file.Name, file.ID))}
	}
	return content, err
}

func baseName(name string) string { return printable(name[strings.LastIndexAny(name, `/\`)+1:]) }

func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// measured counts and limits a new file's content, and keeps its error apart from the store's.
type measured struct {
	ctx    context.Context
	files  Files
	source io.Reader
	size   int64
	err    error
}

func (m *measured) Read(into []byte) (int, error) {
	n, err := m.source.Read(into)
	if m.size += int64(n); m.size > m.files.MaxBytes {
		err = m.files.TooLarge()
	}
	if err = cmp.Or(err, context.Cause(m.ctx)); err != io.EOF { //nolint:errorlint // A wrapped one is a failure.
		m.err = err
	}
	return n, err
}

// FilesIn calls found for each file inside a value.
func FilesIn(v any, found func(node.File)) {
	switch v := v.(type) {
	case []any:
		for _, item := range v {
			FilesIn(item, found)
		}
	case *value.Object:
		if file, isFile := node.FileOf(v); isFile {
			found(file)
		}
		for _, member := range v.All() {
			FilesIn(member, found)
		}
	}
}

// files is a call as its node's way to them.
type files call

func (c *files) Create(ctx context.Context, name, mediaType string, content io.Reader) (node.File, error) {
	name, _ = c.driver.mask.Load().Value(name).(string) // The store keeps it, and a download shows it.
	file, storeFailed, err := c.driver.engine.Files.For(FileHolder{RunID: c.RunID}).create(ctx, name, mediaType, content)
	if storeFailed {
		err = (*call)(c).unavailable("files", err)
	}
	return file, err
}

func (c *files) Open(ctx context.Context, file node.File) (io.ReadCloser, error) {
	content, err := c.driver.engine.Files.Open(ctx, file)
	return content, (*call)(c).unavailable("files", err)
}

// Files calls found for each file that a run starts with.
func (l *Launch) Files(found func(node.File)) {
	FilesIn([]any{l.Inputs, l.Event, l.State}, found)
	for _, outputs := range l.Pinned {
		FilesIn(outputs, found)
	}
	for _, outcomes := range l.Reuse {
		for _, outcome := range outcomes {
			FilesIn(outcome.Outputs, found)
			for _, child := range outcome.Children {
				FilesIn(child.Outputs, found)
			}
		}
	}
}
