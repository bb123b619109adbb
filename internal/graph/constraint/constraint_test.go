package constraint_test

import (
	"testing"

	"github.com/weirflow/weir/internal/graph/constraint"
	"github.com/weirflow/weir/internal/testkit"
	"github.com/weirflow/weir/internal/testkit/graphtest"
	"github.com/weirflow/weir/value"
)

// check takes rows of a schema, the values that pass it, and the values that
// fail it by keyword.
func check(t *testing.T, apply func(*value.Object, any) *constraint.Violation, table string) {
	t.Helper()
	for _, item := range graphtest.Parse(t, table).([]any) {
		row := item.([]any)
		schema, verdicts := row[0].(*value.Object), row[2].(*value.Object)
		verdicts.Set("", row[1])
		for want := range verdicts.All() {
			for _, v := range verdicts.List(want) {
				got := ""
				if violation := apply(schema, v); violation != nil {
					got = violation.Keyword
				}
				if got != want {
					t.Errorf("%s against %s breaks %q, want %q", value.JSON(v), schema, got, want)
				}
			}
		}
	}
}

func TestTypes(t *testing.T) {
	testkit.Covers(t, "CFG-11")
	check(t, constraint.Parameter, `
- [{type: string}, ["", "1", null], {type: [1, true, []]}]
- [{type: integer}, [1], {type: ["1", 1.5, 1.0]}]
- [{type: number}, [1, 1.5], {type: ["1", false]}]
- [{type: boolean}, [false], {type: [0, "true"]}]
- [{type: array}, [[]], {type: ["[]", {a: 1}]}]
- [{type: object}, [{}, []], {type: [[1], "{}"]}]
- [{type: [integer, string]}, [1, a], {type: [true]}]
- [{type: "null"}, [null], {type: [0, ""]}]
- [{type: unheard_of}, [1, a, []], {}]
- [{type: [integer, unheard_of]}, [a], {}]
- [{type: []}, [1], {}]`)
}

func TestConstraintsGoByTheValuesOwnType(t *testing.T) {
	testkit.Covers(t, "CFG-10")
	check(t, constraint.Parameter, `
- [{type: string, enum: [ab], maxLength: 1}, [null], {type: [1], enum: [abc], maxLength: [ab]}]
- [{minimum: 2, maximum: 3}, [2, 3.0, "2.5", word, [], true], {minimum: [1, "1"], maximum: [3.5, "4"]}]
- [{exclusiveMinimum: 2, exclusiveMaximum: 3}, [2.5, "2.5"], {exclusiveMinimum: [2, "2"], exclusiveMaximum: [3, "3"]}]
- [{multipleOf: 0.1}, [0.3, 7], {multipleOf: [0.35, "0.35"]}]
- [{multipleOf: 3}, [0, -6, "9"], {multipleOf: [4, 3.5]}]
- [{enum: [1, a], minimum: 5}, [a], {enum: ["1", true, A, 2], minimum: [1]}]
- [{type: string, minimum: 0, maxLength: 2}, ["5"], {minimum: ["-1"], maxLength: ["100"]}]
- [{minLength: 2, maxLength: 2, pattern: b}, [éb, 123], {minLength: [b], maxLength: [abc], pattern: [aa]}]
- [{minItems: 1, maxItems: 2, uniqueItems: true}, [[1], [1, "1"], "", abc], {minItems: [[]], maxItems: [[1, 2, 3]], uniqueItems: [[1, 1], [{a: 1}, {a: 1}]]}]
- [{uniqueItems: true}, [[]], {uniqueItems: [[1, 2, 1]]}]
- [{type: null, maximum: null, minLength: null, maxLength: null, pattern: null, format: null, maxItems: null, multipleOf: null}, [5, a, [1]], {}]
- [{minimum: null, enum: null, uniqueItems: false}, [-1, [1, 1]], {}]`)
}

func TestFormats(t *testing.T) {
	testkit.Covers(t, "CFG-12", "CFG-10")
	check(t, constraint.Parameter, `
- [{format: email}, [a@example.com, "", 5], {format: [a, "A <a@example.com>"]}]
- [{format: uri}, ["mailto:a@example.com"], {format: [/path]}]
- [{format: url}, ["https://example.com/a?b"], {format: [example.com, "mailto:a@example.com"]}]
- [{format: date}, [2024-02-29], {format: [2023-02-29, 29/02/2024]}]
- [{format: time}, ["23:59:59", "08:30", "08:30:00+02:00"], {format: ["24:00:00"]}]
- [{format: date-time}, ["2024-02-29T08:30:00.5Z"], {format: [2024-02-29]}]
- [{format: uuid}, [0192F0C1-7e5a-7b3c-8d4e-5f6a7b8c9d0e], {format: [0192f0c17e5a, 0192f0c1-7e5a-7b3c-8d4e-5f6a7b8c9d0e0, x0192f0c1-7e5a-7b3c-8d4e-5f6a7b8c9d0e]}]
- [{format: ipv4}, [192.0.2.1], {format: [192.0.2, "2001:db8::1"]}]
- [{format: ipv6}, ["2001:db8::1"], {format: [192.0.2.1]}]
- [{format: multiline}, [anything], {}]`)
}

func TestASaveStopsAtTheFirstOfItsRules(t *testing.T) {
	testkit.Covers(t, "R6.d", "R6.e", "R6.f", "R6.g", "R6.h", "R6.i")
	check(t, constraint.Setting, `
- [{type: integer, enum: [1, 9], minimum: 2, maximum: 0}, [null], {type: [a], enum: [0], minimum: [1], maximum: [9]}]
- [{minLength: 2, maxLength: 3, pattern: z, format: email}, [zz], {minLength: [a], maxLength: [aaaa], pattern: [aa]}]
- [{enum: [aa], minLength: 3, maxLength: 1}, [], {enum: [a], minLength: [aa]}]
- [{type: unheard_of}, [1], {}]`)
}
