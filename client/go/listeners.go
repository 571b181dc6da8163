package serin

import (
	"context"
	"maps"
	"runtime/debug"
	"slices"
	"strings"
)

// ChangeKind says what happened to a key.
type ChangeKind int

// The kinds of change.
const (
	Added ChangeKind = iota
	Modified
	Deleted
)

// String returns added, modified or deleted.
func (k ChangeKind) String() string { return [...]string{"added", "modified", "deleted"}[k] }

// A Change is one in what the getters give for a key. One that an override or an earlier namespace
// hides is no change.
type Change struct {
	Kind ChangeKind
	Key  string
	// Old is empty for an added key, and New for a deleted one.
	Old, New string
}

// String leaves out the values, which may be secret.
func (c Change) String() string { return c.Key + " " + c.Kind.String() }

// An Event is one step of the configuration. Each event of a listener starts where its last one ended.
type Event struct {
	// Changes are those that the listener asked for, sorted by key.
	Changes []Change
	// Namespaces are those whose content changed, or that were deleted on the server or came back.
	Namespaces    []string
	Before, After *Snapshot
}

// OnChange calls listener with each later change, once the getters show it. It also hears of a
// namespace that changed without changing a key. Subscribe first and read afterwards, so that no change
// falls between the two.
//
// Each listener has a goroutine of its own. Changes that come while it is busy are merged, and a panic
// is logged. The stop function ends the calls. It does not wait for one that is under way, so the
// listener itself may use it.
func (c *Client) OnChange(listener func(Event)) (stop func()) { return c.listen(nil, listener) }

// OnKey is [Client.OnChange] for one key, and for key[0] and the other items of a list.
func (c *Client) OnKey(key string, listener func(Event)) (stop func()) {
	return c.listen(func(changed string) bool {
		rest, ok := strings.CutPrefix(changed, key)
		return ok && (rest == "" || rest[0] == '[')
	}, listener)
}

// OnPrefix is [Client.OnChange] for the keys that start with prefix.
func (c *Client) OnPrefix(prefix string, listener func(Event)) (stop func()) {
	return c.listen(func(changed string) bool { return strings.HasPrefix(changed, prefix) }, listener)
}

func (c *Client) publish(next *state) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.current.Store(next)
	for wake := range c.listeners {
		notify(wake)
	}
}

// listen takes a nil filter for all changes.
func (c *Client) listen(filter func(key string) bool, listener func(Event)) (stop func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	ctx, stop := context.WithCancel(c.ctx)
	if ctx.Err() != nil {
		return stop
	}
	wake := make(chan struct{}, 1)
	c.listeners[wake] = struct{}{}
	before := c.current.Load()
	c.tasks.Go(func() {
		defer func() {
			c.mu.Lock()
			defer c.mu.Unlock()
			delete(c.listeners, wake)
		}()
		for {
			select {
			case <-wake:
			case <-ctx.Done():
				return
			}
			after := c.current.Load()
			event := newEvent(before, after, filter)
			before = after
			if ctx.Err() == nil && (event.Changes != nil || filter == nil && event.Namespaces != nil) {
				c.call(listener, event)
			}
		}
	})
	return stop
}

func (c *Client) call(listener func(Event), event Event) {
	defer func() {
		if cause := recover(); cause != nil {
			c.log.Error("a listener panicked", "panic", cause, "stack", string(debug.Stack()))
		}
	}()
	listener(event)
}

func newEvent(before, after *state, filter func(key string) bool) Event {
	event := Event{Before: before.snapshot(), After: after.snapshot()}
	for key, is := range after.values {
		if filter != nil && !filter(key) {
			continue
		}
		if was := before.values[key]; was == nil {
			event.Changes = append(event.Changes, Change{Kind: Added, Key: key, New: is.text})
		} else if was.text != is.text {
			event.Changes = append(event.Changes, Change{Modified, key, was.text, is.text})
		}
	}
	for key, was := range before.values {
		if (filter == nil || filter(key)) && after.values[key] == nil {
			event.Changes = append(event.Changes, Change{Kind: Deleted, Key: key, Old: was.text})
		}
	}
	slices.SortFunc(event.Changes, func(a, b Change) int { return strings.Compare(a.Key, b.Key) })
	for i, is := range after.layers {
		was := before.layers[i]
		isSame := was.view == is.view ||
			was.view != nil && is.view != nil && maps.Equal(was.view.values, is.view.values)
		if !isSame || was.status.Deleted != is.status.Deleted {
			event.Namespaces = append(event.Namespaces, is.status.Name)
		}
	}
	return event
}
