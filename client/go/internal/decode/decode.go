// Package decode fills Go values from flat keys such as db.hosts[0].port.
//
// Keys alone do not tell whether a.b is a path or a map's key, or whether a value with commas is a
// list. So mapstructure walks the target, and a hook gives each level the shape that its type needs.
package decode

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/go-viper/mapstructure/v2"
)

const (
	tagName     = "serin"
	maxProblems = 10
)

// Into sets what target points to from the entries under prefix. It never writes through a pointer,
// map or slice that it finds there, so those may be shared with other values.
func Into(target any, prefix string, entries []Entry) error {
	if pointer := reflect.ValueOf(target); pointer.Kind() != reflect.Pointer || pointer.IsNil() {
		return fmt.Errorf("cannot decode into %T: it takes a pointer that is not nil", target)
	}
	var root node
	for _, entry := range entries {
		rest, ok := strings.CutPrefix(entry.Key, prefix)
		if ok && (prefix == "" || rest == "" || rest[0] == '.' || rest[0] == '[') {
			root = append(root, cursor{entry, len(prefix)})
		}
	}
	if root == nil {
		return nil
	}
	var s shaper
	decoder, err := mapstructure.NewDecoder(&mapstructure.DecoderConfig{
		Result:     target,
		TagName:    tagName,
		Squash:     true,
		DecodeHook: mapstructure.DecodeHookFuncValue(s.shape),
		MatchName:  func(key, field string) bool { return key == field },
	})
	if err != nil {
		return err
	}
	if err := decoder.Decode(root); err != nil || s.problems == nil {
		return err
	}
	// Sorted, so that a release is always rejected in the same words.
	slices.Sort(s.problems)
	problems := slices.Compact(s.problems)
	if more := len(problems) - maxProblems; more > 0 {
		problems = append(problems[:maxProblems], fmt.Sprintf("and %d more", more))
	}
	return errors.New(strings.Join(problems, "; "))
}
