package files

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"io"
	"strings"

	"golang.org/x/net/html/charset"

	"github.com/weirflow/weir/internal/nodes/size"
)

// mostTags bounds the tree that a document becomes.
const mostTags = 2_000_000

func checkTags(markup string) error {
	if strings.Count(markup, "<") > mostTags {
		return size.TooLarge("The document has more than the limit of %d tags.", mostTags)
	}
	return nil
}

// xmlCharset is the one that a document's declaration names, if any.
func xmlCharset(start []byte) (label string) {
	decoder := xml.NewDecoder(bytes.NewReader(bytes.TrimSpace(start)))
	decoder.CharsetReader = func(declared string, input io.Reader) (io.Reader, error) {
		if !strings.EqualFold(declared, "utf-16") { // .NET writes that into UTF-8 files.
			label = declared
		}
		return input, nil
	}
	_, _ = decoder.RawToken() // Its faults are for the node to name.
	return label
}

// htmlCharset is the one that a page names, or else UTF-8. The library would
// guess for a page that names none, so it is shown one that is plainly UTF-8.
func htmlCharset(start []byte) string {
	_, label, _ := charset.DetermineEncoding(append([]byte("é"), bytes.ToValidUTF8(start, nil)...), "")
	return cmp.Or(xmlCharset(start), label)
}
