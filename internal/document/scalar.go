package document

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
)

// numberForm leaves out YAML's other spellings (007, 0x1F, +49, 1_000, 12:30):
// typed by a person they are postcodes, phone numbers and times, and reading
// them as numbers would change them.
var numberForm = regexp.MustCompile(`^-?((0|[1-9][0-9]*)(\.[0-9]+)?|\.[0-9]+)([eE][-+]?[0-9]+)?$`)

// plainScalar gives an unquoted YAML scalar its type. As in YAML 1.2, "on",
// "no" and dates are text.
func plainScalar(text string, at Position) (any, error) {
	switch text {
	case "", "~", "null", "Null", "NULL":
		return nil, nil
	case "true", "True", "TRUE":
		return true, nil
	case "false", "False", "FALSE":
		return false, nil
	}
	if numberForm.MatchString(text) {
		return number(text, at)
	}
	return text, nil
}

// number refuses what it could only round: a long id must not change silently.
func number(text string, at Position) (any, error) {
	if n, err := strconv.ParseInt(text, 10, 64); err == nil {
		return n, nil
	}
	f, _ := strconv.ParseFloat(text, 64) // The form is checked, and too large a number is infinite.
	whole := !strings.ContainsAny(text, ".eE")
	if math.IsInf(f, 0) || whole && strconv.FormatFloat(f, 'f', -1, 64) != text {
		return nil, &Error{at, CodeNumber, fmt.Sprintf("the number %.40s does not fit in 64 bits", text),
			"Put it in quotes to keep it as text."}
	}
	return f, nil
}
