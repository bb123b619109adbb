package files

import (
	"cmp"
	"context"
	"regexp"
	"strconv"
	"strings"

	"github.com/weirflow/weir/internal/nodes/rows"
)

// marks is the set of decimal marks with which a text is a number.
type marks int

const (
	point marks = 1 << iota
	comma
	eitherMark = point | comma
)

// exactDigits is how many a spreadsheet, or a float, keeps.
const exactDigits = 15

// A leading zero or plus, or groups that only plain spaces part, make a code or a telephone number.
func numberPattern(group, mark string) *regexp.Regexp {
	return regexp.MustCompile(`^[-−]?(?:(?:0|[1-9]\d*|[1-9]\d{0,2}(?:[` + group + `'’\x{a0}\x{202f}]\d{3})+)(?:` + mark + `\d+)?` +
		`|[1-9]\d{0,2}(?: \d{3})+` + mark + `\d+|` + mark + `\d+|\d(?:` + mark + `\d+)?[eE][-+]\d\d?)$`)
}

var (
	withPoint, withComma = numberPattern(`,`, `\.`), numberPattern(`.`, `,`)
	// mangledID is how a spreadsheet saves a long id that it took for a number.
	mangledID = regexp.MustCompile(`^\d[.,]\d+E\+(?:1[1-9]|[2-9]\d)$`)
	withUnit  = regexp.MustCompile(`^-?\p{Sc}\s*-?\d[\d.,]*$|^-?\d[\d.,]*\s*[\p{Sc}%]$`)

	pointSpelling = strings.NewReplacer("−", "-", ",", "", "'", "", "’", "", " ", "", "\u00a0", "", "\u202f", "")
	commaSpelling = strings.NewReplacer("−", "-", ",", ".", ".", "", "'", "", "’", "", " ", "", "\u00a0", "", "\u202f", "")
)

func marksOf(text string) (fit marks) {
	if len(text) > 40 || !strings.ContainsAny(text, "0123456789") || mangledID.MatchString(text) {
		return 0
	} else if strings.Trim(text, "0123456789") == "" && len(text) <= exactDigits && (text[0] != '0' || text == "0") {
		return eitherMark
	}
	text = signFirst(text)
	if _, exact := numberOf(text, point); exact && withPoint.MatchString(text) {
		fit |= point
	}
	if _, exact := numberOf(text, comma); exact && withComma.MatchString(text) {
		fit |= comma
	}
	return fit
}

// signFirst rewrites the (1.50) and 1.50- of accounts. Without decimals, they may be a footnote or a range.
func signFirst(text string) string {
	switch {
	case !strings.ContainsAny(text, ".,"):
	case strings.HasPrefix(text, "(") && strings.HasSuffix(text, ")"):
		return "-" + text[1:len(text)-1]
	case strings.HasSuffix(text, "-"):
		return "-" + text[:len(text)-1]
	}
	return text
}

// numberOf is not exact where digits before the decimal mark would be lost.
func numberOf(text string, mark marks) (n any, exact bool) {
	if text = signFirst(text); mark == comma {
		text = commaSpelling.Replace(text)
	} else {
		text = pointSpelling.Replace(text)
	}
	digits, decimals, _ := strings.Cut(text, ".")
	if !strings.ContainsAny(digits, "eE") && strings.Trim(decimals, "0") == "" {
		whole, err := strconv.ParseInt(cmp.Or(digits, "0"), 10, 64)
		return whole, err == nil
	}
	f, err := strconv.ParseFloat(text, 64)
	return rows.Plain(f), err == nil && len(strings.TrimPrefix(digits, "-")) <= exactDigits
}

// survey is what the cells of a column say about it.
type survey struct {
	fit             marks
	numbers, others int
	// odd is the first cell that is no number, and doubtful the first that the two marks read differently.
	odd, doubtful line
	// proven is the mark that some cell has beyond doubt.
	proven marks
}

func surveyOf(c *column, body []line, allowed marks) survey {
	s := survey{fit: allowed}
	for _, l := range body {
		var fit marks
		switch cell := l.cell(c.index).(type) {
		case nil:
			continue
		case int64, float64:
			fit = allowed
		case spelt:
			fit = marksOf(string(cell)) & allowed
			if fit == eitherMark && s.doubtful.number == 0 && strings.ContainsAny(string(cell), ".,") {
				s.doubtful = l
			} else if fit != eitherMark && strings.Count(string(cell), ".") < 2 { // More may be an IP address.
				s.proven |= fit
			}
		}
		if fit&s.fit != 0 {
			s.fit, s.numbers = s.fit&fit, s.numbers+1
		} else if s.others++; s.odd.number == 0 {
			s.odd = l
		}
	}
	return s
}

// readNumbers converts the columns that hold nothing else. Where 1,234 may be
// either number, the other cells of the column decide, and then those of the file.
func (layout Layout) readNumbers(ctx context.Context, columns []*column, body []line, commaLikely bool) error {
	allowed := map[string]marks{"auto": eitherMark, "point": point, "comma": comma}[layout.Numbers]
	surveys, proven := map[*column]survey{}, marks(0)
	for _, c := range columns {
		if !c.isText && allowed != 0 {
			if surveys[c] = surveyOf(c, body, allowed); surveys[c].others == 0 {
				proven |= surveys[c].proven
			}
		}
	}
	for _, c := range columns {
		s := surveys[c]
		if s.others > 0 || s.numbers == 0 {
			s.explain(ctx, c)
			continue
		}
		if s.fit == eitherMark && s.doubtful.number != 0 {
			text := textOf(s.doubtful.cell(c.index))
			switch {
			case proven == point || proven == comma:
				s.fit = proven
			case commaLikely || strings.Contains(text, ",") || proven != 0:
				return unreadable(`Row %d has %q in the column %.80q, which may have decimals or thousands. Set "numbers" to the decimal mark, point or comma, or list the column in "text_columns".`,
					s.doubtful.number, text, c.name)
			}
		} else if s.fit == comma && s.proven == 0 && proven != comma && allowed != comma {
			continue
		}
		c.hasNumbers = true
		for _, l := range body {
			if text, isSpelt := l.cell(c.index).(spelt); isSpelt {
				l.cells[c.index], _ = numberOf(string(text), s.fit)
			}
		}
	}
	return nil
}

// explain warns of a column that an author may expect to be numbers.
func (s survey) explain(ctx context.Context, c *column) {
	switch text := textOf(s.odd.cell(c.index)); {
	case mangledID.MatchString(text):
		warn(ctx, "Row %d has %q in the column %.80q. If that was an id, a spreadsheet has dropped its last digits: format the column as text, and export it again.", s.odd.number, text, c.name)
	case withUnit.MatchString(text), s.others > 0 && s.numbers >= s.others && strings.Trim(text, "0123456789") != "":
		warn(ctx, `The column %.80q is not read as numbers, since row %d has %.40q. If it is text, list it in "text_columns".`, c.name, s.odd.number, text)
	}
}
