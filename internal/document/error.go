package document

import "fmt"

// The codes of an [Error].
const (
	CodeTooLarge     = "DOC_TOO_LARGE"
	CodeTooDeep      = "DOC_TOO_DEEP"
	CodeAliases      = "DOC_ALIASES"
	CodeDuplicateKey = "DOC_DUPLICATE_KEY"
	CodeSeveral      = "DOC_SEVERAL_DOCUMENTS"
	CodeEmpty        = "DOC_EMPTY"
	CodeEncoding     = "DOC_ENCODING"
	CodeSyntax       = "DOC_SYNTAX"
	CodeNumber       = "DOC_NUMBER"
)

// Error is why a text is not a document.
type Error struct {
	Position
	Code    string
	Message string
	Hint    string
}

func (e *Error) Error() string {
	return fmt.Sprintf("line %d, column %d: %s. %s", e.Line, e.Column, e.Message, e.Hint)
}

var start = Position{1, 1}

func errTooLarge() error {
	return &Error{start, CodeTooLarge, fmt.Sprintf("the file is larger than the limit of %d MiB", MaxSize>>20),
		"Keep large data out of the file, or split it."}
}

func errTooDeep(at Position) error {
	return &Error{at, CodeTooDeep, fmt.Sprintf("lists and mappings nest deeper than the limit of %d levels", MaxDepth),
		"Flatten the data, or keep it as text."}
}

func errEmpty() error {
	return &Error{start, CodeEmpty, "the file is empty", "Check that it was saved, and that this is the file you meant."}
}

func errEncoding(at Position) error {
	return &Error{at, CodeEncoding, "the file is not UTF-8 text", "Save it with the encoding UTF-8."}
}

func errSeveral(at Position) error {
	return &Error{at, CodeSeveral, "a second document starts here", "Give each document a file of its own."}
}

func errDuplicateKey(key string, at, first Position) error {
	return &Error{at, CodeDuplicateKey, fmt.Sprintf("the key %.80q is already used on line %d", key, first.Line),
		"Rename or remove one of the two."}
}
