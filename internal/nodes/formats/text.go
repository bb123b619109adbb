package formats

import (
	"bytes"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const replacement = "\ufffd"

// Text decodes by a byte-order mark, or else by the charset. It reports as not
// whole a text in which some bytes had to be replaced.
func Text(data []byte, charset encoding.Encoding) (text string, whole bool) {
	decoded, _, err := transform.Bytes(unicode.BOMOverride(charset.NewDecoder()), data)
	text = strings.ToValidUTF8(string(decoded), replacement) // After a UTF-8 mark, bytes pass unchecked.
	return text, err == nil && strings.Count(text, replacement) <= bytes.Count(data, []byte(replacement))
}
