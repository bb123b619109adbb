package node

import (
	"context"
	"io"

	"github.com/weirflow/weir/value"
)

// File refers to stored bytes. It is an ordinary object on a wire, and a parameter
// or an output of this type is a port in the lane "file".
type File struct {
	// ID cannot be guessed.
	ID        string `json:"file_id" node:"required" title:"File ID" doc:"Refers to its bytes."`
	Name      string `json:"name" doc:"Its name, with no folder. It may be empty."`
	MediaType string `json:"media_type" doc:"Such as text/csv."`
	Size      int64  `json:"size" doc:"Its length in bytes."`
}

// Files keeps files, whose bytes are streamed and never held whole.
type Files interface {
	// Create stores all that content gives. An empty media type is taken from the
	// name. An error of content's is returned as it is, and content past the
	// host's limit is an [Error] with the code "file_too_large".
	Create(ctx context.Context, name, mediaType string, content io.Reader) (File, error)
	// Open reads a file from its start, as often as it is called. One that is not
	// kept is an [Error] with the code "file_not_found".
	Open(ctx context.Context, file File) (io.ReadCloser, error)
}

// FileOf reads a value that is a file.
func FileOf(v any) (file File, isFile bool) {
	o, _ := v.(*value.Object)
	size, _ := o.Get("size").(int64)
	if id := o.Text("file_id"); id != "" && o.Has("media_type") && o.Has("size") {
		return File{ID: id, Name: o.Text("name"), MediaType: o.Text("media_type"), Size: size}, true
	}
	return File{}, false
}

// Value is the file as a workflow value.
func (f File) Value() *value.Object {
	return value.ObjectOf("file_id", f.ID, "name", f.Name, "media_type", f.MediaType, "size", f.Size)
}
