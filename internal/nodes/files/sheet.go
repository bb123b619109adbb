package files

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"

	"github.com/weirflow/weir/internal/nodes/rows"
)

// format is what a cell's number format says that it holds.
type format int

const (
	general format = iota
	plainText
	day
	clock
	// padded is a code that is stored as a number, and shown with its leading zeros.
	padded
)

var (
	// decoration is the part of a format that is shown as it is, or is a colour or a locale.
	decoration  = regexp.MustCompile(`"[^"]*"|[\\_*].|\[[^hms][^]]*]|\[magenta]|general`)
	zeroPadding = regexp.MustCompile(`^00[0 -]*$`)
)

func formatOf(style *excelize.Style) format {
	if style.CustomNumFmt != nil {
		switch code := decoration.ReplaceAllString(strings.ToLower(*style.CustomNumFmt), ""); {
		case code == "@":
			return plainText
		case strings.ContainsAny(code, "dy") || strings.Contains(code, "mmm"):
			return day
		case strings.ContainsAny(code, "hs"):
			return clock
		case zeroPadding.MatchString(code):
			return padded
		}
		return general
	}
	switch id := style.NumFmt; { // The ids are those of ECMA-376, 18.8.30.
	case id == textFormat:
		return plainText
	case 18 <= id && id <= 21, 32 <= id && id <= 35, 45 <= id && id <= 47:
		return clock
	case 14 <= id && id <= 22, 27 <= id && id <= 36, 50 <= id && id <= 58:
		return day
	}
	return general
}

// sheet reads cells as the values that they hold, and not as they are shown.
type sheet struct {
	book     *excelize.File
	name     string
	from1904 bool
	formats  map[int]format
	// warned has the kinds of warning that were given, as a column may have a thousand of each.
	warned map[string]bool
}

func readSheet(ctx context.Context, book *excelize.File, name string) (*grid, error) {
	damaged := func(err error) error { return unreadable("The sheet %q cannot be read: %v.", name, err) }
	properties, propertiesErr := book.GetWorkbookProps()
	texts, rowsErr := book.GetRows(name, excelize.Options{RawCellValue: true})
	merged, mergedErr := book.GetMergeCells(name, true)
	if err := cmp.Or(propertiesErr, rowsErr, mergedErr); err != nil {
		return nil, damaged(err)
	}
	if len(merged) > 0 { // The library would search them all, for each cell.
		if err := book.UnmergeCell(name, "A1", cellName(excelize.MaxColumns-1, excelize.TotalRows)); err != nil {
			return nil, damaged(err)
		}
	}
	s := &sheet{book, name, properties.Date1904 != nil && *properties.Date1904, map[int]format{}, map[string]bool{}}
	cells := make([][]any, len(texts))
	for r, row := range texts {
		cells[r] = make([]any, len(row))
		for c, text := range row {
			var err error
			if cells[r][c], err = s.cell(ctx, cellName(c, r+1), text); err != nil {
				return nil, damaged(err)
			}
		}
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
	}
	fillDown(cells, merged)
	g := &grid{}
	for r, row := range cells {
		afterGap := len(g.lines) > 0 && g.lines[len(g.lines)-1].number < r
		if err := g.add(r+1, row, afterGap); err != nil {
			return nil, err
		}
	}
	for i := range g.lines {
		g.lines[i].width = 0 // A sheet's rows have no end.
	}
	return g, nil
}

// fillDown gives a cell that is merged over several rows to each of them.
func fillDown(cells [][]any, merged []excelize.MergeCell) {
	for _, area := range merged {
		column, top, err := excelize.CellNameToCoordinates(area.GetStartAxis())
		_, bottom, _ := excelize.CellNameToCoordinates(area.GetEndAxis())
		for r := top; err == nil && r < min(bottom, len(cells)) && column <= len(cells[top-1]); r++ {
			if len(cells[r]) > 0 {
				cells[r] = append(cells[r], make([]any, max(0, column-len(cells[r])))...)
				cells[r][column-1] = cells[top-1][column-1]
			}
		}
	}
}

func (s *sheet) warn(ctx context.Context, message, place string) {
	if !s.warned[message] {
		s.warned[message] = true
		warn(ctx, message, place)
	}
}

func (s *sheet) cell(ctx context.Context, place, text string) (any, error) {
	kind, err := s.book.GetCellType(s.name, place)
	if err != nil {
		return nil, err
	} else if text == "" {
		if formula, _ := s.book.GetCellFormula(s.name, place); formula != "" && kind != excelize.CellTypeFormula {
			s.warn(ctx, "The formula in %s has no saved result, so it is empty, like any other such. Open the workbook in a spreadsheet, and save it.", place)
		}
		return nil, nil
	}
	f, err := s.formatAt(place)
	switch n, notNumber := strconv.ParseFloat(text, 64); {
	case err != nil:
		return nil, err
	case kind == excelize.CellTypeBool:
		return text == "1" || strings.EqualFold(text, "true"), nil
	case kind == excelize.CellTypeError:
		s.warn(ctx, "The cell %s holds a formula's error, which is given as text, like any other such.", place)
		return text, nil
	case kind == excelize.CellTypeDate:
		return strings.TrimSuffix(strings.TrimSuffix(text, "Z"), "T00:00:00"), nil
	case kind == excelize.CellTypeNumber || kind == excelize.CellTypeUnset:
		if notNumber == nil && !math.IsInf(n, 0) && !math.IsNaN(n) {
			return s.number(ctx, place, text, n, f)
		}
	case f == plainText:
		return text, nil
	}
	return speltOrEmpty(text), nil
}

func (s *sheet) formatAt(place string) (format, error) {
	id, err := s.book.GetCellStyle(s.name, place)
	if _, known := s.formats[id]; err == nil && !known {
		if style, err := s.book.GetStyle(id); err == nil { // A workbook need have no styles.
			s.formats[id] = formatOf(style)
		}
	}
	return s.formats[id], err
}

func (s *sheet) number(ctx context.Context, place, text string, n float64, f format) (any, error) {
	const lastDay = 2_958_465 // 9999-12-31
	switch {
	case f == padded:
		return s.book.GetCellValue(s.name, place)
	case n < 0 || n > lastDay:
	case f == clock: // It may be a duration, of more than a day.
		seconds := int64(math.Round(n * 24 * 3600))
		return fmt.Sprintf("%02d:%02d:%02d", seconds/3600, seconds/60%60, seconds%60), nil
	case f == day:
		t, err := excelize.ExcelDateToTime(n, s.from1904)
		return strings.TrimSuffix(t.Round(time.Second).Format(localMoment), "T00:00:00"), err
	}
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(n, 'e', exactDigits-1, 64), 64) // As it is shown: 0.3, and not 0.30000000000000004.
	if math.Abs(n) <= largestExact {
		return rows.Plain(rounded), nil
	}
	whole, err := strconv.ParseInt(text, 10, 64)
	if err != nil || whole%10 == 0 {
		s.warn(ctx, "The number in %s has more than the 15 digits that a spreadsheet keeps. If it is an id, its last digits are lost: format the column as text, and enter them again.", place)
	}
	if err != nil {
		if whole, err = strconv.ParseInt(strconv.FormatFloat(rounded, 'f', -1, 64), 10, 64); err != nil {
			return rounded, nil
		}
	}
	return whole, nil
}
