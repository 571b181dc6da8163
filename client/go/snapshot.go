package serin

import (
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"serin.invalid/serin/internal/convert"
	"serin.invalid/serin/internal/format"
)

// A Snapshot is the whole configuration at one moment. It never changes, and may outlive its client.
// Use one to read several keys that must come from the same release.
//
// A key is looked for in the overrides, in each namespace in order, and in the environment variables.
// If it is missing, or its value is not of the type, a Get method returns its fallback and a Lookup
// method returns false. No read takes a lock or does I/O.
type Snapshot struct{ reader }

// Superseded tells a slow validator that a later release has arrived while it was judging this one.
// It may then return [TryAgain], to go straight to that.
func (s *Snapshot) Superseded() bool {
	superseded := s.current.Load().superseded
	return superseded != nil && superseded.Load()
}

// reader has the getters that Client and Snapshot share.
type reader struct{ current atomic.Pointer[state] }

var noScalars scalars

func (r *reader) scalars(key string) *scalars {
	v := r.current.Load().values[key]
	if v == nil {
		return &noScalars
	}
	if parsed := v.parsed.Load(); parsed != nil {
		return parsed
	}
	return v.parse()
}

// LookupString returns a value as it is. The other getters ignore white space around it.
func (r *reader) LookupString(key string) (string, bool) {
	if v := r.current.Load().values[key]; v != nil {
		return v.text, true
	}
	return "", false
}

// LookupInt reads a decimal integer.
func (r *reader) LookupInt(key string) (int, bool) {
	s := r.scalars(key)
	return s.integer, s.isInt
}

// LookupFloat reads a finite number.
func (r *reader) LookupFloat(key string) (float64, bool) {
	s := r.scalars(key)
	return s.float, s.isFloat
}

// LookupBool reads true, yes, on or 1, and false, no, off or 0, in any letter case.
func (r *reader) LookupBool(key string) (value, ok bool) {
	s := r.scalars(key)
	return s.boolean, s.isBool
}

// LookupDuration reads 250ms, 1.5s or 2d3h4m. A bare number is milliseconds.
func (r *reader) LookupDuration(key string) (time.Duration, bool) {
	s := r.scalars(key)
	return s.duration, s.isDuration
}

// LookupList reads key[0], key[1] and so on, or else the value split at commas. A list comes whole
// from the first place that has it in either form.
func (r *reader) LookupList(key string) ([]string, bool) {
	values := r.current.Load().values
	whole, first := values[key], values[key+"[0]"]
	if whole != nil && (first == nil || whole.rank < first.rank) {
		return convert.List(whole.text), true
	}
	var items []string
	for item := first; item != nil && item.rank <= first.rank; {
		items = append(items, item.text)
		item = values[key+"["+strconv.Itoa(len(items))+"]"]
	}
	return items, items != nil
}

// GetString is LookupString with a fallback.
func (r *reader) GetString(key, fallback string) string {
	text, ok := r.LookupString(key)
	return orElse(text, ok, fallback)
}

// GetInt is LookupInt with a fallback.
func (r *reader) GetInt(key string, fallback int) int {
	s := r.scalars(key)
	return orElse(s.integer, s.isInt, fallback)
}

// GetFloat is LookupFloat with a fallback.
func (r *reader) GetFloat(key string, fallback float64) float64 {
	s := r.scalars(key)
	return orElse(s.float, s.isFloat, fallback)
}

// GetBool is LookupBool with a fallback.
func (r *reader) GetBool(key string, fallback bool) bool {
	s := r.scalars(key)
	return orElse(s.boolean, s.isBool, fallback)
}

// GetDuration is LookupDuration with a fallback.
func (r *reader) GetDuration(key string, fallback time.Duration) time.Duration {
	s := r.scalars(key)
	return orElse(s.duration, s.isDuration, fallback)
}

// GetList is LookupList with a fallback.
func (r *reader) GetList(key string, fallback []string) []string {
	items, ok := r.LookupList(key)
	return orElse(items, ok, fallback)
}

func orElse[T any](value T, ok bool, fallback T) T {
	if ok {
		return value
	}
	return fallback
}

// File returns a namespace as a file: the exact text of YAML, JSON, XML or text, or properties sorted
// by key. It returns false if the namespace has not been loaded.
func (r *reader) File(namespace string) (string, bool) {
	namespace = namespaceName(namespace)
	for _, l := range r.current.Load().layers {
		if l.view != nil && strings.EqualFold(l.status.Name, namespace) {
			return format.Of(namespace).Write(l.view.values), true
		}
	}
	return "", false
}

// Keys returns the keys of the overrides and namespaces that start with prefix, sorted.
func (r *reader) Keys(prefix string) []string {
	var keys []string
	for key, v := range r.current.Load().values {
		if v.rank != variableRank && strings.HasPrefix(key, prefix) {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	return keys
}

// Namespaces describes each namespace, in the order of the options.
func (r *reader) Namespaces() []NamespaceStatus {
	var statuses []NamespaceStatus
	for _, l := range r.current.Load().layers {
		l.status.Releases = slices.Clone(l.status.Releases)
		statuses = append(statuses, l.status)
	}
	return statuses
}

// Source returns the worst of the namespaces' sources.
func (r *reader) Source() Source {
	worst := SourceRemote
	for _, l := range r.current.Load().layers {
		worst = min(worst, l.status.Source)
	}
	return worst
}
