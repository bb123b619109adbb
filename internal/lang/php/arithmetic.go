package php

import (
	"errors"
	"math"
	"math/bits"
	"strconv"
	"strings"

	"github.com/weirflow/weir/internal/lang/limit"
)

// ErrDivisionByZero is the error of dividing by zero, or of a remainder by it.
var ErrDivisionByZero = errors.New("division by zero")

// arithmetic works on integers while the result is exact, and on floats otherwise.
func arithmetic(a, b any, whole func(x, y int64) (int64, bool), fractional func(x, y float64) float64) (any, error) {
	if !isInteger(a) || !isInteger(b) {
		var err error
		if a, b, err = operands(a, b); err != nil {
			return nil, err
		}
	}
	if isInteger(a) && isInteger(b) {
		if n, exact := whole(a.(int64), b.(int64)); exact {
			return n, nil
		}
	}
	return fractional(Float(a), Float(b)), nil
}

func isInteger(v any) bool {
	_, is := v.(int64)
	return is
}

func operands(a, b any) (x, y any, err error) {
	if x, err = Number(a); err == nil {
		y, err = Number(b)
	}
	return x, y, err
}

// Add is PHP's +. On two arrays it adds the keys of b that a lacks.
func Add(a, b any) (any, error) {
	if IsArray(a) && IsArray(b) {
		return union(a, b), nil
	}
	return arithmetic(a, b,
		func(x, y int64) (int64, bool) { return x + y, (x+y > x) == (y > 0) },
		func(x, y float64) float64 { return x + y })
}

func union(a, b any) any {
	var all Array
	for key, v := range Entries(a) {
		all.Set(key, v)
	}
	for key, v := range Entries(b) {
		if _, taken := Index(a, key); !taken {
			all.Set(key, v)
		}
	}
	return all.Value()
}

// Subtract is PHP's -.
func Subtract(a, b any) (any, error) {
	return arithmetic(a, b,
		func(x, y int64) (int64, bool) { return x - y, (x-y < x) == (y > 0) },
		func(x, y float64) float64 { return x - y })
}

// Multiply is PHP's *.
func Multiply(a, b any) (any, error) {
	return arithmetic(a, b, product, func(x, y float64) float64 { return x * y })
}

func product(x, y int64) (int64, bool) {
	n := x * y
	return n, x == 0 || n/x == y && (x != -1 || y != math.MinInt64)
}

// Divide is PHP's /. The result is an integer when nothing is left over.
func Divide(a, b any) (any, error) {
	if divisor, err := Number(b); err == nil && !Truthy(divisor) {
		return nil, ErrDivisionByZero
	}
	return arithmetic(a, b,
		func(x, y int64) (int64, bool) { return x / y, x%y == 0 && (y != -1 || x != math.MinInt64) },
		func(x, y float64) float64 { return x / y })
}

// Power is PHP's **.
func Power(a, b any) (any, error) {
	return arithmetic(a, b, func(base, exponent int64) (n int64, exact bool) {
		n, exact = 1, exponent >= 0
		for bit := bits.Len64(uint64(exponent)) - 1; bit >= 0 && exact; bit-- {
			if n, exact = product(n, n); exact && exponent>>bit&1 == 1 {
				n, exact = product(n, base)
			}
		}
		return n, exact
	}, math.Pow)
}

// Integers converts the operands of % and of the bitwise operators.
func Integers(a, b any) (x, y int64, err error) {
	a, b, err = operands(a, b)
	return Int(a), Int(b), err
}

// Modulo is PHP's %, which drops its operands' fractions.
func Modulo(a, b any) (any, error) {
	x, y, err := Integers(a, b)
	if err != nil {
		return nil, err
	}
	if y == 0 {
		return nil, ErrDivisionByZero
	}
	return x % y, nil
}

// Round is PHP's round: halves go away from zero, and 1.005 counts as a half.
func Round(f float64, places int) float64 {
	scale := math.Pow10(max(places, -places))
	scaled := f * scale
	if places < 0 {
		scaled = f / scale
	}
	if math.IsNaN(scaled) || math.Abs(scaled) >= 1e15 {
		return f
	}
	scaled, _ = strconv.ParseFloat(strconv.FormatFloat(scaled, 'e', 14, 64), 64)
	if scaled = math.Round(scaled); scaled == 0 {
		return scaled
	}
	if places < 0 {
		return scaled * scale
	}
	return scaled / scale
}

// mostDecimals is more than any float64 can fill.
const mostDecimals = 1100

// NumberFormat is PHP's number_format.
func NumberFormat(f float64, decimals int, point, thousands string) string {
	decimals = min(max(decimals, 0), mostDecimals)
	f = Round(f, decimals)
	if math.IsNaN(f) || math.IsInf(f, 0) {
		return strings.ToLower(String(f))
	}
	whole, fraction, _ := strings.Cut(strconv.FormatFloat(math.Abs(f), 'f', decimals, 64), ".")
	var out strings.Builder
	if f < 0 {
		out.WriteByte('-')
	}
	for i := range len(whole) {
		if i > 0 && (len(whole)-i)%3 == 0 {
			out.WriteString(thousands)
		}
		out.WriteByte(whole[i])
	}
	if decimals > 0 {
		out.WriteString(point + fraction)
	}
	return out.String()
}

// Range is PHP's range, over numbers or letters. The step's sign is ignored.
func Range(low, high, step any) ([]any, error) {
	stride := math.Abs(Float(step))
	low, high, letters := rangeEnds(low, high)
	from, fromIsWhole := low.(int64)
	to, toIsWhole := high.(int64)
	whole := fromIsWhole && toIsWhole && stride == math.Trunc(stride)
	span, descending := math.Abs(Float(high)-Float(low)), Compare(low, high) > 0
	if whole {
		span = float64(uint64(max(from, to) - min(from, to)))
	}
	if span == 0 {
		stride = 1
	} else if stride == 0 || stride > span {
		return nil, errors.New("the step of a range must not be 0, nor longer than the range")
	}
	count := math.Floor(span/stride+1e-9) + 1
	if math.IsNaN(count) || count > limit.Range {
		return nil, limit.ErrRange
	}
	if descending {
		stride = -stride
	}
	items := make([]any, int(count))
	for i := range items {
		switch n := from + int64(i)*int64(stride); {
		case whole && letters:
			items[i] = string(rune(n))
		case whole:
			items[i] = n
		default:
			items[i] = Float(low) + float64(float64(i)*stride) // The conversion forbids a fused multiply-add.
		}
	}
	return items, nil
}

func rangeEnds(low, high any) (from, to any, letters bool) {
	letter := func(v any) (int64, bool) {
		text, _ := v.(string)
		if _, numeric := Numeric(text); !numeric {
			for _, first := range text {
				return int64(first), true
			}
		}
		return 0, false
	}
	if from, ok := letter(low); ok {
		if to, ok := letter(high); ok {
			return from, to, true
		}
	}
	return cast(low), cast(high), false
}
