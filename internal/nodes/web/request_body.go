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
	"net/http"
	"net/textproto"

	"strconv"
	"strings"
	"sync"

	"golang.org/x/net/http/httpguts"

	"github.com/weirflow/weir/internal/lang/php"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

// payload is a body in pieces, so that its length is known and its files are
// streamed, as often as a redirect or a renewed token has it sent.
type payload struct {
	mediaType, disposition string
	pieces                 []piece
}

// piece is a file if it has one, and otherwise text.
type piece struct {
	text string
	file *node.File
}

func payloadOf(ctx context.Context, kind string, body any) (payload, error) {
	file, isFile := node.FileOf(body)
	text, isText := body.(string)
	switch {
	case kind == BodyFile && !isFile:
		return payload{}, node.Invalid("The body type is file, but the body is no file. Wire one to it.")
	case body == nil || isText && text == "":
		return payload{}, nil
	case kind == BodyText:
		return textPayload("text/plain; charset=utf-8", value.Text(body)), nil
	case kind == BodyJSON && isText && !json.Valid([]byte(text)):
		_, err := value.ParseJSON([]byte(text))
		return payload{}, node.Invalid("The body type is json, but the body is text that is not JSON: %v.", err)
	case kind == BodyJSON && !isText:
		return textPayload("application/json", value.JSON(body)), nil
	case kind == BodyForm:
		return formPayload(ctx, body)
	case kind == BodyMultipart:
		return multipartPayload(ctx, body)
	case isFile:
		p := payload{mediaType: mediaTypeOf(file), pieces: []piece{{file: &file}}}
		if file.Name != "" {
			p.disposition = mime.FormatMediaType("attachment", map[string]string{"filename": file.Name})
		}
		return p, nil
	case isText && !json.Valid([]byte(text)):
		return textPayload("text/plain; charset=utf-8", text), nil
	}
	return textPayload("application/json", value.Text(body)), nil
}

func textPayload(mediaType, text string) payload {
	if text == "" {
		return payload{}
	}
	return payload{mediaType: mediaType, pieces: []piece{{text: text}}}
}

func mediaTypeOf(file node.File) string {
	if file.MediaType == "" || !httpguts.ValidHeaderFieldValue(file.MediaType) {
		return "application/octet-stream"
	}
	return file.MediaType
}

// fieldsOf also reads an object that was typed as JSON, as the editor's text box gives it.
func fieldsOf(body any) (*value.Object, bool) {
	if text, isText := body.(string); isText {
		body, _ = value.ParseJSON([]byte(text))
	}
	fields, ok := body.(*value.Object)
	_, isFile := node.FileOf(body)
	return fields, ok && !isFile
}

func formPayload(ctx context.Context, body any) (payload, error) {
	const mediaType = "application/x-www-form-urlencoded"
	if fields, ok := fieldsOf(body); ok {
		encoded, err := encodeFields(ctx, fields)
		return textPayload(mediaType, encoded), err
	} else if text, _ := body.(string); strings.Contains(text, "=") && !strings.HasPrefix(strings.TrimSpace(text), "{") {
		return textPayload(mediaType, text), nil
	}
	return payload{}, node.Invalid(`A form's body is an object of fields, such as {"name": "Ada"}, or text such as name=Ada.`)
}

// encodeFields writes a query or a form, in the fields' order.
func encodeFields(ctx context.Context, fields *value.Object) (string, error) {
	var pairs []string
	for name, v := range fields.All() {
		if err := flatten(ctx, name, v, func(name, text string) { pairs = append(pairs, php.EncodeURL(name)+"="+php.EncodeURL(text)) }); err != nil {
			return "", err
		}
	}
	return strings.Join(pairs, "&"), nil
}

// flatten repeats the name for a list's items, and writes deeper values as a[b][0][c].
func flatten(ctx context.Context, name string, v any, add func(name, text string)) (err error) {
	if _, isFile := node.FileOf(v); isFile {
		return node.Invalid("The field %q is a file, which only a multipart body can hold.", name)
	}
	switch v := v.(type) {
	case nil:
		warnOfNull(ctx, name)
	case *value.Object:
		for key, member := range v.All() {
			err = cmp.Or(err, flatten(ctx, name+"["+key+"]", member, add))
		}
	case []any:
		for i, item := range v {
			switch item.(type) {
			case *value.Object, []any:
				err = cmp.Or(err, flatten(ctx, name+"["+strconv.Itoa(i)+"]", item, add))
			default:
				err = cmp.Or(err, flatten(ctx, name, item, add))
			}
		}
	default:
		add(name, value.Text(v))
	}
	return err
}

func warnOfNull(ctx context.Context, name string) {
	node.Warn(ctx, fmt.Sprintf("The field %s was left out, because its value is null.", name))
}

// lineBreaks are escaped in a part's names as browsers do it.
var lineBreaks = strings.NewReplacer("\r", "%0D", "\n", "%0A")

func multipartPayload(ctx context.Context, body any) (payload, error) {
	fields, ok := fieldsOf(body)
	if !ok {
		return payload{}, node.Invalid(`A multipart body is an object of fields, such as {"title": "Report", "upload": FILE}.`)
	}
	var p payload
	var written bytes.Buffer // Writing to it cannot fail.
	parts := multipart.NewWriter(&written)
	for name, given := range fields.All() {
		items, isList := given.([]any)
		if !isList {
			items = []any{given}
		}
		for _, item := range items {
			name := lineBreaks.Replace(name)
			if file, isFile := node.FileOf(item); isFile {
				disposition := multipart.FileContentDisposition(name, lineBreaks.Replace(cmp.Or(file.Name, "file")))
				_, _ = parts.CreatePart(textproto.MIMEHeader{"Content-Disposition": {disposition}, "Content-Type": {mediaTypeOf(file)}})
				p.pieces = append(p.pieces, piece{text: written.String()}, piece{file: &file})
				written.Reset()
			} else if item == nil {
				warnOfNull(ctx, name)
			} else {
				_ = parts.WriteField(name, value.Text(item))
			}
		}
	}
	_ = parts.Close()
	p.mediaType, p.pieces = parts.FormDataContentType(), append(p.pieces, piece{text: written.String()})
	return p, nil
}

// attach opens no file until the body is read.
func (p payload) attach(req *http.Request) {
	if p.pieces == nil {
		return
	}
	req.Header.Set("Content-Type", p.mediaType)
	if p.disposition != "" {
		req.Header.Set("Content-Disposition", p.disposition)
	}
	for _, piece := range p.pieces {
		if req.ContentLength += int64(len(piece.text)); piece.file != nil {
			req.ContentLength += piece.file.Size
		}
	}
	if req.ContentLength == 0 {
		return
	}
	req.GetBody = func() (io.ReadCloser, error) { return p.open(req.Context()), nil }
	req.Body = p.open(req.Context())
}

func (p payload) open(ctx context.Context) io.ReadCloser {
	if len(p.pieces) == 1 && p.pieces[0].file == nil {
		return io.NopCloser(strings.NewReader(p.pieces[0].text))
	}
	return &pieceReader{ctx: ctx, rest: p.pieces}
}

// pieceReader has a lock because the transport may close a body while it reads it.
type pieceReader struct {
	ctx     context.Context
	mu      sync.Mutex
	rest    []piece
	current io.ReadCloser
	closed  bool
}

func (r *pieceReader) Read(buffer []byte) (n int, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	switch {
	case r.closed:
		return 0, http.ErrBodyReadAfterClose
	case r.current != nil:
	case len(r.rest) == 0:
		return 0, io.EOF
	case r.rest[0].file == nil:
		r.current = io.NopCloser(strings.NewReader(r.rest[0].text))
	default:
		if r.current, err = node.JobFrom(r.ctx).Files.Open(r.ctx, *r.rest[0].file); err != nil {
			r.current = nil
			return 0, err
		}
	}
	if n, err = r.current.Read(buffer); errors.Is(err, io.EOF) {
		err, r.current, r.rest = r.current.Close(), nil, r.rest[1:]
	}
	return n, err
}

func (r *pieceReader) Close() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	open := r.current
	if r.current, r.closed = nil, true; open == nil {
		return nil
	}
	return open.Close()
}
