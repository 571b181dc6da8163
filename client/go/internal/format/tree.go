package format

import (
	"fmt"
	"strconv"
	"strings"
)

const (
	maxDepth     = 100
	maxKeyBytes  = 1024
	maxFlatKeys  = 250_000
	maxFlatBytes = 32 << 20
)

var errTooDeep = fmt.Errorf("it nests deeper than the limit of %d levels", maxDepth)

type kind int

const (
	scalar kind = iota
	list
	mapping
)

// A tree is a YAML or JSON value. Aliases share theirs.
type tree struct {
	kind     kind
	text     string
	children []child
}

// A child is a mapping's member, or with no name a list's item.
type child struct {
	name string
	*tree
}

func (t *tree) isLeaf() bool { return len(t.children) == 0 }

// keyOfChild returns the key of child i, given that of t.
func (t *tree) keyOfChild(key string, i int) string {
	switch {
	case t.kind == list:
		return key + "[" + strconv.Itoa(i) + "]"
	case key == "":
		return t.children[i].name
	}
	return key + "." + t.children[i].name
}

// A flatSize bounds the result. Each leaf repeats its path, so a small text can flatten to a huge one.
type flatSize struct{ keys, bytes int }

func (s *flatSize) add(key string, t *tree) error {
	if t.isLeaf() {
		s.keys++
		s.bytes += len(key) + len(t.text)
	}
	switch {
	case len(key) > maxKeyBytes:
		return fmt.Errorf("the key that starts %.40q is over the limit of %d bytes", key, maxKeyBytes)
	case s.keys > maxFlatKeys:
		return fmt.Errorf("it has more flattened keys than the limit of %d", maxFlatKeys)
	case s.bytes > maxFlatBytes:
		return fmt.Errorf("it has more flattened bytes than the limit of %d", maxFlatBytes)
	}
	for i, child := range t.children {
		if err := s.add(t.keyOfChild(key, i), child.tree); err != nil {
			return err
		}
	}
	return nil
}

// A flattener lays trees over each other: key by key, but replacing a list whole.
type flattener struct {
	skipsCondition bool
	// clock orders the writes, so that replacing a list needs no search for its items.
	clock  int
	writes map[string]write
}

type write struct {
	text   string
	isLeaf bool
	// When the key was last written, and when last as anything but a mapping.
	at, replacedAt int
}

func newFlattener() *flattener { return &flattener{writes: map[string]write{}} }

func (f *flattener) add(key string, t *tree) {
	f.clock++
	next := write{text: t.text, isLeaf: t.isLeaf(), at: f.clock, replacedAt: f.clock}
	if t.kind == mapping {
		next.replacedAt = f.writes[key].replacedAt
	}
	f.writes[key] = next
	for i, child := range t.children {
		childKey := t.keyOfChild(key, i)
		if !f.skipsCondition || child.kind == mapping || !isConditionKey(childKey) {
			f.add(childKey, child.tree)
		}
	}
}

func (f *flattener) keys() map[string]string {
	keys := make(map[string]string, len(f.writes))
	for key, write := range f.writes {
		if write.isLeaf && !f.isInReplacedList(key, write.at) {
			keys[key] = write.text
		}
	}
	return keys
}

func (f *flattener) isInReplacedList(key string, writtenAt int) bool {
	for i := range len(key) - 1 {
		isIndex := key[i] == '[' && strings.IndexByte("0123456789", key[i+1]) >= 0
		if isIndex && f.writes[key[:i]].replacedAt > writtenAt {
			return true
		}
	}
	return false
}
