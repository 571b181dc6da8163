package serin

import (
	"context"
	"fmt"
	"reflect"
	"strings"

	"serin.invalid/serin/internal/decode"
)

// Decode sets what target points to from the keys under prefix, such as "db", or with "" from all keys.
// Environment variables take no part, or a field called Path would get $PATH.
//
//   - A field takes the key of its name, or of its `serin:"name"` tag, whatever the letter case, hyphens
//     and underscores: pool-size sets PoolSize. A tag may be a path with dots, or "-" to leave the field
//     alone. The fields of an embedded struct count as the outer struct's own.
//   - A field with no key keeps its value, and a key with no field is ignored.
//   - Numbers, bools and durations are spelled as for the getters. A [net/url.URL], a []byte and an
//     [encoding.TextUnmarshaler] take the text.
//   - A slice is replaced whole, from a list or from text with commas. A map is added to.
//
// An error names each bad key and its type, and never a value. The other fields may have been set.
func (r *reader) Decode(prefix string, target any) error {
	snapshot := r.current.Load().snapshot()
	prefix = strings.TrimSuffix(prefix, ".")
	var entries []decode.Entry
	for _, key := range snapshot.Keys(prefix) {
		v := snapshot.current.Load().values[key]
		entries = append(entries, decode.Entry{Key: key, Text: v.text, Rank: v.rank})
	}
	return decode.Into(target, prefix, entries)
}

// Bound is a [Client] that also keeps a struct current.
type Bound[T any] struct {
	*Client
	// initial is for as long as no release has been accepted.
	initial *T
}

// Bind is [Open] for an application whose configuration is a struct. Each release is decoded over a copy
// of defaults, by the rules of Decode. If T or *T has a method Validate() error, that is called next,
// and then any Options.Validator. A release that fails any of these is rejected, and the application
// never sees it.
//
// If no release can be used at the start, not even from the cache, the struct is the defaults with any
// overrides. If that is not valid either, Bind returns an error.
func Bind[T any](ctx context.Context, options Options, defaults T) (*Bound[T], error) {
	if t := reflect.TypeFor[T](); t.Kind() != reflect.Struct {
		return nil, fmt.Errorf("serin: Bind takes a struct, not a %s", t)
	}
	bind := func(snapshot *Snapshot) (any, error) {
		value := new(defaults)
		if err := snapshot.Decode("", value); err != nil {
			return nil, err
		}
		if validator, ok := any(value).(interface{ Validate() error }); ok {
			return value, validator.Validate()
		}
		return value, nil
	}
	client, err := open(ctx, options, bind)
	if err != nil {
		return nil, err
	}
	b := &Bound[T]{Client: client}
	if start := client.current.Load(); start.bound == nil {
		initial, err := bind(start.snapshot())
		if err != nil {
			why := whyEmpty(start, client.Connection())
			client.stop(errAborted)
			return nil, fmt.Errorf("serin: %s, and the defaults are not valid: %w", why, err)
		}
		b.initial = initial.(*T)
	}
	return b, nil
}

func whyEmpty(start *state, connection Connection) string {
	for _, l := range start.layers {
		if reason := l.status.Rejection + l.status.Trouble; reason != "" {
			return fmt.Sprintf("the release of %s cannot be used (%s)", l.status.Name, reason)
		}
	}
	if connection.Err != nil {
		return fmt.Sprintf("nothing has been loaded (%v)", connection.Err)
	}
	return "nothing is published"
}

// Current returns the struct of the release in use. It takes no lock. Every caller gets the same
// struct, so do not change it. A later release makes a new one.
func (b *Bound[T]) Current() *T { return b.of(&b.reader) }

func (b *Bound[T]) of(r *reader) *T {
	if value, ok := r.current.Load().bound.(*T); ok {
		return value
	}
	return b.initial
}

// OnUpdate is [Client.OnChange] for the releases that change the struct.
func (b *Bound[T]) OnUpdate(listener func(before, after *T)) (stop func()) {
	return b.OnChange(func(event Event) {
		before, after := b.of(&event.Before.reader), b.of(&event.After.reader)
		if !reflect.DeepEqual(before, after) {
			listener(before, after)
		}
	})
}
