package files

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"mime"
	"strings"

	"github.com/weirflow/weir/internal/nodes/formats"
	"github.com/weirflow/weir/internal/nodes/size"
	"github.com/weirflow/weir/node"
)

// Source is what every reader of a text format takes.
type Source struct {
	File     *node.File `json:"file" node:"port" doc:"The file to read, of 64 MiB at most."`
	Text     *string    `json:"text" format:"multiline" doc:"The text to read, if there is no file."`
	Encoding string     `json:"encoding" node:"hidden" group:"advanced" doc:"The file's, such as windows-1252. Without one, it is what the file declares, or else UTF-8."`
}

const byteOrderMark = "\uFEFF"

var (
	zipMark = []byte("PK\x03\x04")
	// oleMark starts an .xls file, and an .xlsx file that has a password.
	oleMark = []byte("\xD0\xCF\x11\xE0")
)

func readWhole(ctx context.Context, file node.File) ([]byte, error) {
	tooLarge := size.TooLarge("The file is larger than the %d MiB that a node reads.", size.Bytes>>20)
	if file.Size > size.Bytes {
		return nil, tooLarge
	}
	content, err := node.JobFrom(ctx).Files.Open(ctx, file)
	if err != nil {
		return nil, err
	}
	defer content.Close()
	data, err := io.ReadAll(io.LimitReader(content, size.Bytes+1))
	if len(data) > size.Bytes {
		return nil, tooLarge
	}
	return data, err
}

// read gives the text. declared, unless nil, finds the charset that the file's start names.
func (s Source) read(ctx context.Context, declared func(start []byte) string) (string, error) {
	if s.File == nil && s.Text == nil {
		return "", node.Invalid(`It has nothing to read. Give it a "file" or a "text".`)
	} else if s.File == nil {
		return strings.TrimPrefix(*s.Text, byteOrderMark), size.CheckBytes(len(*s.Text))
	}
	data, err := readWhole(ctx, *s.File)
	if err != nil {
		return "", err
	} else if bytes.HasPrefix(data, zipMark) || bytes.HasPrefix(data, oleMark) {
		return "", unreadable("The file is a workbook or an archive, and not text. The node xlsx_read reads .xlsx files.")
	}
	_, parameters, _ := mime.ParseMediaType(s.File.MediaType) // An unreadable type is no type.
	label := cmp.Or(s.Encoding, parameters["charset"])
	if label == "" && declared != nil {
		label = declared(data[:min(len(data), 1024)])
	}
	text, err := formats.Text(data, label)
	lineOf := func(fault string) int { return 1 + strings.Count(text[:max(0, strings.Index(text, fault))], "\n") }
	switch {
	case errors.Is(err, formats.ErrUnknownCharset):
		return "", node.Invalid(`The encoding %.40q is unknown. Set "encoding" to one such as utf-8, windows-1252 or shift_jis.`, label)
	case strings.Contains(text, "\x00"):
		return "", unreadable(`Line %d has a NUL character, so the file is not text, or is UTF-16. If it is, set "encoding" to utf-16le.`, lineOf("\x00"))
	case err != nil:
		return "", unreadable(`Line %d is not %s text. Set "encoding" to the file's: Excel on Windows saves windows-1252 in western Europe and the Americas.`, lineOf("\uFFFD"), cmp.Or(label, "UTF-8"))
	}
	return strings.TrimPrefix(text, byteOrderMark), nil
}
