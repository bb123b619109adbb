package script

import (
	"context"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dop251/goja"

	"github.com/weirflow/weir/value"
)

const (
	largestExact = 1<<53 - 1
	deepest      = 64
	longestList  = 10_000_000
)

// imported copies a value, so that a script can change nothing that other jobs see.
func (m *machine) imported(v any) goja.Value {
	switch v := v.(type) {
	case int64:
		if v > largestExact || v < -largestExact {
			return m.ToValue(big.NewInt(v))
		}
	case []any:
		items := make([]any, len(v))
		for i, item := range v {
			items[i] = m.imported(item)
		}
		return m.NewArray(items...)
	case *value.Object:
		o := m.NewObject()
		for key, member := range v.All() { // Defined and not set, so that "__proto__" is a key like any other.
			_ = o.DefineDataProperty(key, m.imported(member), goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_TRUE)
			if m.orders[o] == nil && key != "" && strings.Trim(key, "0123456789") == "" {
				m.orders[o] = v.Keys()
			}
		}
		return o
	}
	return m.ToValue(v)
}

// export refuses what JSON would drop or round. The place names the value in such an error.
func (m *machine) export(v goja.Value, place string, depth int) (any, error) {
	if o, isObject := v.(*goja.Object); isObject {
		return m.exportObject(o, place, depth)
	} else if _, isSymbol := v.(*goja.Symbol); isSymbol {
		return nil, unfit(place, "a symbol")
	} else if v == nil {
		return nil, nil
	}
	switch plain := v.Export().(type) {
	case *big.Int:
		if !plain.IsInt64() {
			return nil, unfit(place, "an integer that needs more than 64 bits")
		}
		return plain.Int64(), nil
	case float64:
		if math.IsNaN(plain) || math.IsInf(plain, 0) {
			return nil, unfit(place, v.String())
		} else if plain == math.Trunc(plain) && math.Abs(plain) <= largestExact {
			return int64(plain), nil
		}
		return plain, nil
	default:
		return plain, nil
	}
}

func unfit(place, what string) error {
	return failure("The script's result is not JSON: %.200s is %s.", place, what)
}

func (m *machine) exportObject(o *goja.Object, place string, depth int) (any, error) {
	if m.ctx.Err() != nil {
		return nil, context.Cause(m.ctx)
	} else if depth > deepest {
		return nil, unfit(place, "nested too deeply, or holds itself")
	}
	switch tag := o.GetSymbol(goja.SymToStringTag); {
	case o.ClassName() == "Array":
		return m.exportList(o, place, depth)
	case o.ClassName() == "Date":
		if moment, isValid := o.Export().(time.Time); isValid {
			return moment.UTC().Format("2006-01-02T15:04:05.000Z"), nil
		}
		return nil, unfit(place, "an invalid date")
	case tag != nil:
		return nil, unfit(place, "a "+tag.String())
	case o.ClassName() != "Object":
		return nil, unfit(place, "a "+o.ClassName())
	}
	keys, members := o.Keys(), &value.Object{}
	for _, key := range slices.Concat(m.orders[o], keys) {
		if members.Has(key) || m.orders[o] != nil && !slices.Contains(keys, key) {
			continue
		} else if member := o.Get(key); !goja.IsUndefined(member) {
			v, err := m.export(member, place+"."+key, depth+1)
			if err != nil {
				return nil, err
			}
			members.Set(key, v)
		}
	}
	return members, nil
}

func (m *machine) exportList(o *goja.Object, place string, depth int) (_ any, err error) {
	length := o.Get("length").ToInteger()
	if length > longestList {
		return nil, unfit(place, "a list of more than ten million items")
	}
	items := make([]any, length)
	for i := range items {
		index := strconv.Itoa(i)
		if items[i], err = m.export(o.Get(index), place+"."+index, depth+1); err != nil {
			return nil, err
		}
	}
	return items, nil
}
