package formats

import (
	"bytes"
	"cmp"
	"errors"
	"strings"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const replacement = "\ufffd"

// The errors of [Text].
var (
	ErrUnknownCharset = errors.New("the charset is unknown")
	ErrNotText        = errors.New("some bytes are not text in that charset")
)

// Text decodes by a byte-order mark, or else by the charset, which is UTF-8 if it
// is empty. With [ErrNotText] it still gives the text, with U+FFFD for those bytes.
func Text(data []byte, charset string) (string, error) {
	encoding, err := htmlindex.Get(cmp.Or(charset, "utf-8"))
	if err != nil {
		return "", ErrUnknownCharset
	}
	decoded, _, err := transform.Bytes(unicode.BOMOverride(encoding.NewDecoder()), data)
	text := strings.ToValidUTF8(string(decoded), replacement) // After a UTF-8 mark, bytes pass unchecked.
	if err != nil || strings.Count(text, replacement) > bytes.Count(data, []byte(replacement)) {
		return text, ErrNotText
	}
	return text, nil
}
