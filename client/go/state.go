package serin

import (
	"maps"
	"math"
	"slices"
	"sync/atomic"
	"time"

	"serin.invalid/serin/internal/convert"
	"serin.invalid/serin/internal/format"
)

// The namespaces rank between these, from 1.
const (
	overrideRank = 0
	variableRank = math.MaxInt
)

// A view is all that is served for one namespace. It never changes.
type view struct {
	id         string
	releases   []string
	values     map[string]string
	hasSecrets bool
}

// A value is a key's text, which is parsed at the first typed read.
type value struct {
	text   string
	rank   int
	parsed atomic.Pointer[scalars]
}

type scalars struct {
	integer                            int
	float                              float64
	duration                           time.Duration
	boolean                            bool
	isInt, isFloat, isDuration, isBool bool
}

func newValues(texts map[string]string, rank int) map[string]*value {
	values := make(map[string]*value, len(texts))
	for key, text := range texts {
		values[key] = &value{text: text, rank: rank}
	}
	return values
}

// parse may run twice at once, with the same result.
func (v *value) parse() *scalars {
	var s scalars
	integer, isInt := convert.Int(v.text)
	if s.isInt = isInt && integer == int64(int(integer)); s.isInt {
		s.integer = int(integer)
	}
	s.float, s.isFloat = convert.Float(v.text)
	s.duration, s.isDuration = convert.Duration(v.text)
	s.boolean, s.isBool = convert.Bool(v.text)
	v.parsed.Store(&s)
	return &s
}

// A layer is one namespace as the application sees it.
type layer struct {
	status NamespaceStatus
	// view is nil until something is loaded.
	view *view
	keys map[string]*value
	// leftOut has the conditions of the sections that do not count.
	leftOut []string
}

func emptyLayers(s *settings) []layer {
	layers := make([]layer, len(s.Namespaces))
	for i, name := range s.Namespaces {
		layers[i].status.Name = name
	}
	return layers
}

// newLayer fails if the view of namespace i should be flattened and cannot be.
func newLayer(s *settings, i int, v *view, source Source) (layer, error) {
	name := s.Namespaces[i]
	var flat format.Flattened
	if syntax := format.Of(name); syntax == format.Properties || !s.NoFlatten {
		var err error
		if flat, err = syntax.Flatten(v.values, s.activeProfiles); err != nil {
			return layer{}, err
		}
	}
	return layer{
		status: NamespaceStatus{
			Name: name, Source: source, ViewID: v.id, Releases: v.releases, HasSecrets: v.hasSecrets,
		},
		view:    v,
		keys:    newValues(flat.Keys, i+1),
		leftOut: sortedSet(flat.LeftOut),
	}, nil
}

func (l *layer) warnOfProfiles(s *settings, warnedOf []string) {
	if len(s.Profiles) == 0 && !s.NoFlatten && len(l.leftOut) > 0 && !slices.Equal(l.leftOut, warnedOf) {
		s.log.Warn("no profile is active, so sections are left out; name the active ones in SERIN_PROFILES",
			"namespace", l.status.Name, "sections", l.leftOut[:min(len(l.leftOut), 8)])
	}
}

func sortedSet(texts []string) []string { return slices.Compact(slices.Sorted(slices.Values(texts))) }

// A state is what a Snapshot shows. It never changes once it is published.
type state struct {
	// values has the winner of each key, so that a read is one look-up.
	values map[string]*value
	layers []layer
	// bound is the validated struct of a client from Bind.
	bound any
	// superseded is set only for a validator's candidate.
	superseded *atomic.Bool
}

func newState(s *settings, layers []layer) *state {
	size := len(s.variables) + len(s.overrides)
	for _, l := range layers {
		size += len(l.keys)
	}
	values := make(map[string]*value, size)
	maps.Copy(values, s.variables)
	for _, l := range slices.Backward(layers) {
		maps.Copy(values, l.keys)
	}
	maps.Copy(values, s.overrides)
	return &state{values: values, layers: layers}
}

func (s *state) snapshot() *Snapshot {
	snapshot := new(Snapshot)
	snapshot.current.Store(s)
	return snapshot
}
