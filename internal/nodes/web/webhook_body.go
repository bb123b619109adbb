package web

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"mime"
	"mime/multipart"
	"net/url"
	"strings"

	"github.com/weirflow/weir/internal/nodes/formats"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

const (
	mostFields = 10_000
	mostFiles  = 100
	formType   = "application/x-www-form-urlencoded"
)

// unpacker reads the parts of one request. err is the first failure to make a file.
type unpacker struct {
	ctx   context.Context
	files node.Files
	made  int
	err   error
}

func (u *unpacker) file(name, mediaType string, data []byte) any {
	var file node.File
	if u.made++; u.made > mostFiles {
		u.err = fmt.Errorf("it has more than %d files", mostFiles)
	} else if u.err == nil {
		file, u.err = u.files.Create(u.ctx, name, mediaType, bytes.NewReader(data))
	}
	return file.Value()
}

// readBody reads a request's body by its type. One that is no text in its charset stays a file.
func (u *unpacker) readBody(as, contentType string, data []byte) (any, error) {
	mediaType, parameters, _ := mime.ParseMediaType(contentType) // An unreadable type is no type.
	charset := parameters["charset"]
	switch {
	case len(data) == 0:
		return nil, nil
	case as == "file":
		return u.file("", contentType, data), nil
	case as == "text":
	case mediaType == "multipart/form-data":
		return u.readParts(multipart.NewReader(bytes.NewReader(data), parameters["boundary"]))
	case mediaType == formType && isStructure(data): // It is what `curl -d` calls JSON.
		mediaType = "application/json"
	case mediaType == formType:
		return u.readPairs(string(data), charset)
	}
	body := u.textOrFile(data, charset, contentType)
	if text, isText := body.(string); isText && as != "text" && isJSON(mediaType) {
		parsed, err := value.ParseJSON([]byte(text))
		if err != nil {
			return nil, fmt.Errorf("it claims to be JSON, and is not: %w", err)
		}
		return parsed, nil
	}
	return body, nil
}

// isStructure reports whether the data is an object or a list in JSON.
func isStructure(data []byte) bool {
	return bytes.IndexAny(bytes.TrimSpace(data), "{[") == 0 && json.Valid(data)
}

func (u *unpacker) textOrFile(data []byte, charset, contentType string) any {
	if text, err := formats.Text(data, charset); err == nil {
		return text
	}
	return u.file("", contentType, data)
}

// fields keeps a form's order, and makes a list of a name that repeats.
type fields struct {
	value.Object
	count int
}

func (f *fields) add(rawName, charset string, v any) error {
	name, err := formats.Text([]byte(rawName), charset)
	if err != nil {
		return fmt.Errorf("the name %.40q is not %s text", rawName, cmp.Or(charset, "UTF-8"))
	} else if f.count++; f.count > mostFields {
		return fmt.Errorf("it has more than %d fields", mostFields)
	}
	switch earlier := f.Get(name).(type) {
	case nil:
	case []any:
		earlier = append(earlier, v)
		v = earlier
	default:
		v = []any{earlier, v}
	}
	f.Set(name, v)
	return nil
}

// readPairs reads a query or a form. url.ParseQuery would lose the order.
func (u *unpacker) readPairs(encoded, charset string) (*value.Object, error) {
	var f fields
	for pair := range strings.FieldsFuncSeq(encoded, func(r rune) bool { return r == '&' }) {
		rawName, rawText, _ := strings.Cut(pair, "=")
		name, nameErr := url.QueryUnescape(rawName)
		text, textErr := url.QueryUnescape(rawText)
		if cmp.Or(nameErr, textErr) != nil {
			return nil, fmt.Errorf("the field %.40q has a %% that starts no escape, and must be written %%25", rawName)
		} else if err := f.add(name, charset, u.textOrFile([]byte(text), charset, "")); err != nil {
			return nil, err
		}
	}
	return &f.Object, nil
}

func (u *unpacker) readParts(parts *multipart.Reader) (*value.Object, error) {
	var f fields
	for {
		part, err := parts.NextPart()
		if err == io.EOF { //nolint:errorlint // A body that is cut short gives one that is wrapped.
			return &f.Object, nil
		} else if err != nil {
			return nil, err
		}
		data, err := io.ReadAll(part)
		if errors.Is(err, io.ErrUnexpectedEOF) {
			return nil, fmt.Errorf("it ends inside the part %.40q", part.FormName())
		} else if err != nil {
			return nil, err
		}
		var v any
		contentType := part.Header.Get("Content-Type")
		if _, parameters, _ := mime.ParseMediaType(contentType); part.FileName() == "" {
			v = u.textOrFile(data, parameters["charset"], contentType)
		} else {
			v = u.file(part.FileName(), contentType, data)
		}
		if err := f.add(part.FormName(), "", v); err != nil {
			return nil, err
		}
	}
}
