package web

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"mime"
	"mime/multipart"
	"net/url"
	"strings"

	"golang.org/x/text/encoding/htmlindex"

	"github.com/weirflow/weir/value"
)

const (
	mostFields = 10_000
	formType   = "application/x-www-form-urlencoded"
)

// readBody reads a request's body by its type. One that is no text in its charset stays a file.
func readBody(as, contentType string, data []byte) (any, error) {
	mediaType, parameters, _ := mime.ParseMediaType(contentType) // An unreadable type is no type.
	charset := parameters["charset"]
	switch {
	case len(data) == 0:
		return nil, nil
	case as == "file":
		return fileOf("", contentType, data), nil
	case as == "text":
	case mediaType == "multipart/form-data":
		return readParts(multipart.NewReader(bytes.NewReader(data), parameters["boundary"]))
	case mediaType == formType && isStructure(data): // It is what `curl -d` calls JSON.
		mediaType = "application/json"
	case mediaType == formType:
		return readPairs(string(data), charset)
	}
	body := textOrFile(data, charset, contentType)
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

func textOrFile(data []byte, charset, contentType string) any {
	if encoding, err := htmlindex.Get(cmp.Or(charset, "utf-8")); err == nil {
		if text, whole := textOf(data, encoding); whole {
			return text
		}
	}
	return fileOf("", contentType, data)
}

// fields keeps a form's order, and makes a list of a name that repeats.
type fields struct {
	value.Object
	count int
}

func (f *fields) add(rawName, charset string, v any) error {
	name, isText := textOrFile([]byte(rawName), charset, "").(string)
	if !isText {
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
func readPairs(encoded, charset string) (*value.Object, error) {
	var f fields
	for pair := range strings.FieldsFuncSeq(encoded, func(r rune) bool { return r == '&' }) {
		rawName, rawText, _ := strings.Cut(pair, "=")
		name, nameErr := url.QueryUnescape(rawName)
		text, textErr := url.QueryUnescape(rawText)
		if cmp.Or(nameErr, textErr) != nil {
			return nil, fmt.Errorf("the field %.40q has a %% that starts no escape, and must be written %%25", rawName)
		} else if err := f.add(name, charset, textOrFile([]byte(text), charset, "")); err != nil {
			return nil, err
		}
	}
	return &f.Object, nil
}

func readParts(parts *multipart.Reader) (*value.Object, error) {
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
			v = textOrFile(data, parameters["charset"], contentType)
		} else {
			v = fileOf(part.FileName(), contentType, data)
		}
		if err := f.add(part.FormName(), "", v); err != nil {
			return nil, err
		}
	}
}
