package node

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/weirflow/weir/value"
)

// layout maps one Go struct to an object.
type layout struct {
	fields  []field
	dynamic []int // The index of the field that takes every other key.
}

type field struct {
	name     string
	index    []int
	omitZero bool
	flags    []string
	codec    codec
	schema   *value.Object
}

func (f *field) has(flag string) bool { return slices.Contains(f.flags, flag) }

var knownFlags = []string{"required", "hidden", "setting", "port", "closed", "verbatim", "dynamic"}

// layoutOf reads a struct's fields. Enclosing lists the structs that hold it.
func layoutOf(t reflect.Type, enclosing []reflect.Type) (*layout, error) {
	if t.Kind() != reflect.Struct {
		return nil, fmt.Errorf("%v is not a struct", t)
	}
	l := &layout{}
	return l, l.add(t, nil, append(slices.Clip(enclosing), t))
}

func (l *layout) add(t reflect.Type, prefix []int, enclosing []reflect.Type) error {
	for declared := range t.Fields() {
		index := slices.Concat(prefix, declared.Index)
		name, options, _ := strings.Cut(declared.Tag.Get("json"), ",")
		var err error
		switch {
		case declared.Anonymous && name == "" && declared.Type.Kind() == reflect.Struct:
			err = l.add(declared.Type, index, enclosing)
		case declared.Tag.Get("node") == "dynamic":
			l.dynamic = index
			if declared.Type != objectType || !declared.IsExported() {
				err = fmt.Errorf("a dynamic field must be an exported %v", objectType)
			}
		case declared.IsExported() && name != "-":
			f := field{name: name, index: index, omitZero: strings.Contains(options, "omit")}
			err = l.addField(f, declared, enclosing)
		}
		if err != nil {
			return fmt.Errorf("%v.%s: %w", t, declared.Name, err)
		}
	}
	return nil
}

func (l *layout) addField(f field, declared reflect.StructField, enclosing []reflect.Type) (err error) {
	if f.name == "" {
		f.name = declared.Name
	}
	if l.declares(f.name) {
		return fmt.Errorf("the name %q is used twice", f.name)
	}
	f.flags = strings.FieldsFunc(declared.Tag.Get("node"), func(r rune) bool { return r == ',' })
	for _, flag := range f.flags {
		if !slices.Contains(knownFlags, flag) {
			return fmt.Errorf("unknown flag %q; the flags are %s", flag, strings.Join(knownFlags, ", "))
		}
	}
	if f.codec, err = codecOf(declared.Type, enclosing); err != nil {
		return err
	}
	if f.schema, err = annotate(f.codec.schema, f.name, declared.Tag); err != nil {
		return err
	}
	l.fields = append(l.fields, f)
	return nil
}

func (l *layout) declares(name string) bool {
	return slices.ContainsFunc(l.fields, func(f field) bool { return f.name == name })
}

func (l *layout) decode(o *value.Object, target reflect.Value) error {
	for i := range l.fields {
		f := &l.fields[i]
		if v := o.Get(f.name); v != nil {
			if err := f.codec.decode(v, target.FieldByIndex(f.index)); err != nil {
				return at(f.name, err)
			}
		}
	}
	if l.dynamic != nil {
		rest := &value.Object{}
		for key, v := range o.All() {
			if !l.declares(key) {
				rest.Set(key, v)
			}
		}
		target.FieldByIndex(l.dynamic).Set(reflect.ValueOf(rest))
	}
	return nil
}

func (l *layout) encode(source reflect.Value) (*value.Object, error) {
	o := value.NewObject(len(l.fields))
	for i := range l.fields {
		f := &l.fields[i]
		goValue := source.FieldByIndex(f.index)
		if f.omitZero && goValue.IsZero() {
			continue
		}
		v, err := f.codec.encode(goValue)
		if err != nil {
			return nil, at(f.name, err)
		}
		o.Set(f.name, v)
	}
	if l.dynamic == nil {
		return o, nil
	}
	checked, err := value.From(source.FieldByIndex(l.dynamic).Interface())
	rest, _ := checked.(*value.Object)
	for key, v := range rest.All() {
		if !l.declares(key) { // A declared name beats a dynamic one (DYN-5).
			o.Set(key, v)
		}
	}
	return o, err
}

// at adds one step to the front of the path in an error such as "at b: cause".
func at(step string, err error) error {
	if inner, ok := strings.CutPrefix(err.Error(), "at "); ok {
		return fmt.Errorf("at %s.%s", step, inner)
	}
	return fmt.Errorf("at %s: %w", step, err)
}
