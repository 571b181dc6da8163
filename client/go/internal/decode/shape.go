package decode

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"serin.invalid/serin/internal/convert"
)

// A shaper collects its own errors, which name a key as it is spelled and never a value.
type shaper struct{ problems []string }

func (s *shaper) fail(key, format string, args ...any) any {
	s.problems = append(s.problems, cmp.Or(key, "the configuration")+" "+fmt.Sprintf(format, args...))
	return nil
}

// A mapValue is the node of a map's value, and the default that the map has there, if any.
type mapValue struct {
	node
	initial reflect.Value
}

// shape is the hook. Where it returns nil, mapstructure leaves the target alone.
func (s *shaper) shape(from, to reflect.Value) (any, error) {
	n, isNode := from.Interface().(node)
	if value, ok := from.Interface().(mapValue); ok {
		// mapstructure starts from zero. The shapes below copy each part before they change it.
		if value.initial.IsValid() {
			to.Set(value.initial)
		}
		n = value.node
	} else if !isNode {
		return from.Interface(), nil
	}
	own, hasOwn := n.own()
	switch kind := to.Kind(); {
	case kind == reflect.Pointer:
		detach(to)
		return n, nil
	case isScalar(to.Type()):
		return s.shapeScalar(n, to), nil
	case kind == reflect.Slice || kind == reflect.Array:
		return s.shapeList(n, to), nil
	case kind == reflect.Interface && to.NumMethod() > 0:
		return s.fail(n.key(), "cannot be decoded into a %s", to.Type()), nil
	case kind == reflect.Interface:
		initial := to.Interface()
		to.SetZero()
		return s.shapeAny(n, initial), nil
	case kind == reflect.Map && len(n.keys("")) > 0:
		return s.shapeMap(n, to), nil
	case len(n.members(".[", exact)) == 0 && (!hasOwn || own.Text != ""):
		return s.fail(n.key(), "must be a mapping, for a %s", to.Type()), nil
	case kind == reflect.Map:
		return s.shapeMap(n, to), nil
	}
	return s.shapeStruct(n, to), nil
}

func (s *shaper) shapeScalar(n node, to reflect.Value) any {
	own, found := n.own()
	if !found {
		return s.fail(n.key(), "must be one %s, not a list or mapping", to.Type())
	}
	value, ok := parseScalar(own.Text, to.Type())
	if !ok {
		return s.fail(own.Key, "is not a valid %s", to.Type())
	}
	to.SetZero()
	return value
}

// shapeList takes a list whole from the first place that has it, as items or with commas.
func (s *shaper) shapeList(n node, to reflect.Value) any {
	own, hasOwn := n.own()
	items := n.items()
	var list []node
	if first := items[0]; first != nil {
		rank := slices.MinFunc(first, func(a, b cursor) int { return a.Rank - b.Rank }).Rank
		hasOwn = hasOwn && own.Rank < rank
		for index, item := range items {
			items[index] = slices.DeleteFunc(item, func(c cursor) bool { return c.Rank > rank })
			if len(items[index]) == 0 {
				delete(items, index)
			}
		}
	}
	switch {
	case hasOwn:
		for _, text := range convert.List(own.Text) {
			list = append(list, node{{Entry{Key: own.Key, Text: text}, len(own.Key)}})
		}
	case len(items) == 0:
		return s.fail(n.key(), "must be a list, for a %s", to.Type())
	default:
		for index := range len(items) {
			if items[index] == nil {
				return s.fail(n.key(), "has no item %d", index)
			}
			list = append(list, items[index])
		}
	}
	if to.Kind() == reflect.Array && len(list) > to.Len() {
		return s.fail(n.key(), "has too many items for a %s", to.Type())
	}
	to.SetZero()
	return list
}

// shapeMap adds to a copy of the map. The keys of a map of scalars may have dots.
func (s *shaper) shapeMap(n node, to reflect.Value) any {
	ends := ".["
	if isScalar(to.Type().Elem()) {
		ends = ""
	}
	members := map[any]mapValue{}
	for name, member := range n.keys(ends) {
		if key, ok := parseScalar(name, to.Type().Key()); ok {
			members[key] = mapValue{append(members[key].node, member...), to.MapIndex(reflect.ValueOf(key))}
		} else {
			s.fail(member.key(), "does not end in a valid %s", to.Type().Key())
		}
	}
	clone := reflect.MakeMap(to.Type())
	for key, value := range to.Seq2() {
		clone.SetMapIndex(key, value)
	}
	to.Set(clone)
	return members
}

// shapeAny adds to a copy of initial if both are mappings. Keys are a list's if all are indexes, from 0.
func (s *shaper) shapeAny(n node, initial any) any {
	if own, found := n.own(); found {
		return own.Text
	}
	keys := n.keys(".[")
	if items := n.items(); items[0] != nil && len(items) >= len(keys) {
		var list []any
		nodes, _ := s.shapeList(n, reflect.ValueOf(&list).Elem()).([]node)
		for _, item := range nodes {
			list = append(list, s.shapeAny(item, nil))
		}
		return list
	}
	members := map[string]any{}
	defaults, _ := initial.(map[string]any)
	maps.Copy(members, defaults)
	for name, member := range keys {
		members[name] = s.shapeAny(member, defaults[name])
	}
	return members
}

// shapeStruct returns the entries of each field, under the name that mapstructure knows it by.
func (s *shaper) shapeStruct(n node, to reflect.Value) any {
	members := n.members(".[", relaxed)
	fields := map[string]node{}
	for _, field := range reflect.VisibleFields(to.Type()) {
		if field.Anonymous && !field.IsExported() && field.Type.Kind() == reflect.Pointer {
			return s.fail(n.key(), "cannot be decoded into an embedded, unexported %s", field.Type)
		}
		value, err := to.FieldByIndexErr(field.Index)
		tag, _, _ := strings.Cut(field.Tag.Get(tagName), ",")
		if err != nil || !value.CanSet() || tag == "-" {
			continue
		}
		name := cmp.Or(tag, field.Name)
		path := strings.Split(relaxed(name), ".")
		member := members[path[0]]
		for _, step := range path[1:] {
			member = member.members(".[", relaxed)[step]
		}
		if member != nil {
			fields[name] = member
		}
		// mapstructure follows a field's pointer to a struct without calling the hook.
		if value.Kind() == reflect.Pointer && (member != nil || field.Anonymous) {
			detach(value)
		}
	}
	return fields
}

// detach points pointer to a copy of what it points to, or to a zero value.
func detach(pointer reflect.Value) {
	clone := reflect.New(pointer.Type().Elem())
	if !pointer.IsNil() {
		clone.Elem().Set(pointer.Elem())
	}
	pointer.Set(clone)
}
