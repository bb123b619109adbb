package php

import (
	"maps"
	"math"
	"slices"
	"strings"
)

var constants = map[string]any{
	"PHP_EOL": "\n", "PHP_INT_MAX": int64(math.MaxInt64), "PHP_INT_MIN": int64(math.MinInt64), "PHP_INT_SIZE": int64(8),
	"PHP_FLOAT_EPSILON": 0x1p-52, "PHP_FLOAT_MAX": math.MaxFloat64, "PHP_FLOAT_MIN": 0x1p-1022,
	"M_PI": math.Pi, "M_E": math.E, "M_SQRT2": math.Sqrt2,

	"JSON_HEX_TAG": int64(JSONHexTag), "JSON_HEX_AMP": int64(JSONHexAmp),
	"JSON_HEX_APOS": int64(JSONHexApos), "JSON_HEX_QUOT": int64(JSONHexQuot),
	"JSON_FORCE_OBJECT": int64(JSONForceObject), "JSON_NUMERIC_CHECK": int64(JSONNumericCheck),
	"JSON_UNESCAPED_SLASHES": int64(JSONUnescapedSlashes), "JSON_PRETTY_PRINT": int64(JSONPrettyPrint),
	"JSON_UNESCAPED_UNICODE": int64(JSONUnescapedUnicode), "JSON_PRESERVE_ZERO_FRACTION": int64(JSONPreserveZeroFraction),
	"JSON_UNESCAPED_LINE_TERMINATORS": int64(JSONUnescapedLineTerminators), "JSON_THROW_ON_ERROR": int64(1 << 22),

	"DATE_ATOM": `Y-m-d\TH:i:sP`, "DATE_RFC3339": `Y-m-d\TH:i:sP`, "DATE_W3C": `Y-m-d\TH:i:sP`,
	"DATE_RFC3339_EXTENDED": `Y-m-d\TH:i:s.vP`, "DATE_ISO8601": `Y-m-d\TH:i:sO`, "DATE_COOKIE": "l, d-M-Y H:i:s T",
	"DATE_RFC822": "D, d M y H:i:s O", "DATE_RFC850": "l, d-M-y H:i:s T", "DATE_RFC1123": "D, d M Y H:i:s O",
	"DATE_RFC2822": "D, d M Y H:i:s O", "DATE_RSS": "D, d M Y H:i:s O", "DATE_RFC7231": `D, d M Y H:i:s \G\M\T`,
}

var dateClasses = strings.NewReplacer("DateTimeInterface::", "DATE_", "DateTimeImmutable::", "DATE_", "DateTime::", "DATE_")

// Constant returns one of PHP's constants for numbers, JSON and dates.
func Constant(name string) (any, bool) {
	v, ok := constants[dateClasses.Replace(strings.TrimPrefix(name, `\`))]
	return v, ok
}

// Constants lists the names that [Constant] knows.
func Constants() []string { return slices.Sorted(maps.Keys(constants)) }
