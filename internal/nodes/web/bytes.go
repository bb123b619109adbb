package web

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/weirflow/weir/value"
)

const replacement = "\ufffd"

// textOf reports as not whole a text in which some bytes had to be replaced.
func textOf(data []byte, charset encoding.Encoding) (text string, whole bool) {
	decoded, _, err := transform.Bytes(unicode.BOMOverride(charset.NewDecoder()), data)
	text = strings.ToValidUTF8(string(decoded), replacement) // After a UTF-8 mark, bytes pass unchecked.
	return text, err == nil && strings.Count(text, replacement) <= bytes.Count(data, []byte(replacement))
}

// fileOf holds bytes that are no text, or that were sent as a file.
func fileOf(name, mediaType string, data []byte) *value.Object {
	return value.ObjectOf(
		"name", strings.ToValidUTF8(name, replacement),
		"media_type", strings.ToValidUTF8(cmp.Or(mediaType, "application/octet-stream"), replacement),
		"size", len(data), "base64", base64.StdEncoding.EncodeToString(data))
}

func isJSON(mediaType string) bool {
	return strings.HasSuffix(mediaType, "/json") || strings.HasSuffix(mediaType, "+json")
}
