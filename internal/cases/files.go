package cases

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/weirflow/weir/internal/document"
	"github.com/weirflow/weir/internal/engine"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

// keyFile marks a mapping that stands for a file. Once read, it has a name, and "text" or "base64".
const keyFile = "$file"

// keyPlain wraps data that is taken as it stands, even if it has one of these two keys.
const keyPlain = "$plain"

// byteOrderMark is kept apart from the text, where nobody would see it.
const byteOrderMark = "\uFEFF"

// value reads any value, and the files in it.
func (p part) value() any {
	switch v := p.v.(type) {
	case []any:
		list := make([]any, len(v))
		for i, item := range p.items() {
			list[i] = item.value()
		}
		return list
	case *value.Object:
		if v.Has(keyPlain) {
			if v.Len() > 1 || v.Object(keyPlain) == nil {
				p.refuse("", "%q takes a mapping, and no other key beside it.", keyPlain)
			}
			return v
		} else if v.Has(keyFile) {
			return p.file()
		}
		return p.object("", nil)
	}
	return p.v
}

// data reads a mapping whose keys are not names that Weir knows.
func (p part) data() *value.Object {
	o, ok := p.value().(*value.Object)
	if !ok {
		p.mustBe("a mapping")
	}
	return o
}

func (p part) file() *value.Object {
	given := &value.Object{}
	for key, member := range p.keyed("part of a file", keyFile, "text", "base64", "media_type", "bom") {
		if key == "bom" {
			given.Set(key, member.flag())
		} else {
			given.Set(key, member.text())
		}
	}
	name := given.Text(keyFile)
	content, err := contentOf(given)
	switch {
	case given.Has("text") || given.Has("base64"):
	case p.name == "": // Cases that no file holds, as on a server, read no file.
		err = errors.New("its content is missing")
	default:
		path := name
		if !filepath.IsAbs(path) {
			path = filepath.Join(filepath.Dir(p.name), path)
		}
		name = filepath.Base(name)
		content, err = readBeside(path)
	}
	if err != nil {
		p.refuse(`Give its path from this file's folder, or its content as "text" or "base64".`, "The file cannot be read: %v.", err)
	}
	file := fileValue(name, content)
	if given.Has("media_type") {
		file.Set("media_type", given.Get("media_type"))
	}
	return file
}

func readBeside(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return readWhole(file)
}

func readWhole(r io.Reader) ([]byte, error) {
	content, err := document.ReadAll(r)
	if len(content) > document.MaxSize {
		return nil, fmt.Errorf("it is larger than the limit of %d MiB", document.MaxSize>>20)
	}
	return content, err
}

func fileValue(name string, content []byte) *value.Object {
	if utf8.Valid(content) && !strings.Contains(string(content), "\x00") {
		text, marked := strings.CutPrefix(string(content), byteOrderMark)
		file := value.ObjectOf(keyFile, name, "text", text)
		if marked {
			file.Set("bom", true)
		}
		return file
	}
	return value.ObjectOf(keyFile, name, "base64", base64.StdEncoding.EncodeToString(content))
}

func contentOf(file *value.Object) ([]byte, error) {
	if file.Has("base64") {
		return base64.StdEncoding.DecodeString(file.Text("base64"))
	}
	if file.Get("bom") == true {
		return []byte(byteOrderMark + file.Text("text")), nil
	}
	return []byte(file.Text("text")), nil
}

// converter turns the files in values from a case's form to a run's, and back. It keeps its first error.
type converter struct {
	ctx   context.Context
	files node.Files
	mask  *engine.Mask
	err   error
}

// replaced copies a value, with each object for which swap gives another replaced by that.
func replaced(v any, swap func(*value.Object) *value.Object) any {
	switch v := v.(type) {
	case []any:
		list := make([]any, len(v))
		for i, item := range v {
			list[i] = replaced(item, swap)
		}
		return list
	case *value.Object:
		if v == nil {
			return v
		} else if other := swap(v); other != nil {
			return other
		}
		o := value.NewObject(v.Len())
		for key, member := range v.All() {
			o.Set(key, replaced(member, swap))
		}
		return o
	}
	return v
}

func (c *converter) stored(o *value.Object) *value.Object {
	return replaced(o, func(given *value.Object) *value.Object {
		if !given.Has(keyFile) {
			return given.Object(keyPlain)
		}
		content, _ := contentOf(given) // Reading the case has checked it.
		file, err := c.files.Create(c.ctx, given.Text(keyFile), given.Text("media_type"), strings.NewReader(string(content)))
		c.note(file, err)
		return file.Value()
	}).(*value.Object)
}

func (c *converter) written(o *value.Object) *value.Object {
	return replaced(o, func(given *value.Object) *value.Object {
		file, isFile := node.FileOf(given)
		if given.Has(keyFile) || given.Has(keyPlain) { // A sender must not be able to name a file of whoever runs the case.
			return value.ObjectOf(keyPlain, given)
		} else if !isFile {
			return nil
		}
		content, err := c.read(file)
		c.note(file, err)
		written := fileValue(file.Name, []byte(c.mask.Text(string(content))))
		written.Set("media_type", file.MediaType)
		return written
	}).(*value.Object)
}

func (c *converter) read(file node.File) ([]byte, error) {
	source, err := c.files.Open(c.ctx, file)
	if err != nil {
		return nil, err
	}
	defer source.Close()
	return readWhole(source)
}

func (c *converter) note(file node.File, err error) {
	if err != nil && c.err == nil {
		c.err = fmt.Errorf("the file %.80q: %w", file.Name, err)
	}
}
