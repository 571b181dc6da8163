// Package serin keeps an application's configuration current from Serin's config service, and starts
// from a disk cache when that is down.
//
// [Bind] keeps a struct current, and rejects a release that does not fit it. [Open] gives a client that
// reads key by key. [Client.Middleware] reports the application's requests, so that a rollout takes
// back a change that hurts them.
package serin

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"runtime"
	"sync"
	"time"
)

// A Client is an application's configuration, kept current in the background. It is safe for
// concurrent use. It has the getters of a [Snapshot], but two of its reads may see different releases.
type Client struct {
	reader
	log *slog.Logger
	// follower is nil in local mode.
	follower *follower
	meter    *meter

	// ctx ends with Close.
	ctx    context.Context
	cancel context.CancelCauseFunc
	tasks  sync.WaitGroup

	mu        sync.Mutex
	listeners map[chan struct{}]struct{}
}

// Open returns a client once the first release has loaded, every address has failed, or the load
// timeout has passed. An outage is no error: the client then has the cache or nothing, which its Source
// method tells, and keeps trying. Bad settings and bad local files are errors.
//
// If ctx ends first, Open returns its error. Once Open has returned, ctx has no effect: the client runs
// until [Client.Close], so that it still serves an application that is shutting down.
func Open(ctx context.Context, options Options) (*Client, error) {
	return open(ctx, options, nil)
}

func open(ctx context.Context, options Options, bind func(*Snapshot) (any, error)) (*Client, error) {
	s, err := newSettings(options, processVariables())
	if err != nil {
		return nil, fmt.Errorf("serin: %w", err)
	}
	s.bind = bind
	c := newClient(s)
	if err := c.load(ctx, s); err != nil {
		c.Close()
		return nil, fmt.Errorf("serin: %w", err)
	}
	return c, nil
}

func newClient(s *settings) *Client {
	c := &Client{log: s.log, meter: new(meter), listeners: map[chan struct{}]struct{}{}}
	c.ctx, c.cancel = context.WithCancelCause(context.Background())
	return c
}

func (c *Client) load(ctx context.Context, s *settings) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	if s.LocalDir != "" {
		loaded, err := loadLocal(s)
		c.publish(loaded)
		return err
	}
	views := newViews(s, c.publish)
	c.follower = newFollower(s, views, c.meter)
	c.tasks.Go(func() { c.follower.run(c.ctx) })
	select {
	case <-c.follower.firstRound:
	case <-time.After(s.LoadTimeout):
	case <-ctx.Done():
		return ctx.Err()
	}
	views.fallBackToCache()
	return nil
}

// Snapshot returns the configuration as it is now.
func (c *Client) Snapshot() *Snapshot { return c.current.Load().snapshot() }

// Connection says which replica is being followed, or why none is.
func (c *Client) Connection() Connection {
	if c.follower == nil {
		return Connection{Err: errors.New("the client reads only local files")}
	}
	return c.follower.connection()
}

// Close says goodbye, so that a rollout does not take the stop for a crash, and waits up to a second for
// the replica to hear it. During a panic, as when it is deferred, it says no goodbye. The getters keep
// their last values, and further calls do nothing.
//
// It waits for the validator and the listeners to return, so they must not call it themselves.
func (c *Client) Close() {
	if isPanicking() {
		c.stop(errAborted)
	} else {
		c.stop(errClosed)
	}
}

func (c *Client) stop(cause error) {
	// Under the lock, so that no listener starts during the wait.
	c.mu.Lock()
	c.cancel(cause)
	c.mu.Unlock()
	c.tasks.Wait()
}

// isPanicking looks at the stack, since recover would end the panic, and sees none from a nested call.
func isPanicking() bool {
	var callers [64]uintptr
	frames := runtime.CallersFrames(callers[:runtime.Callers(0, callers[:])])
	for {
		frame, more := frames.Next()
		if found := frame.Function == "runtime.gopanic"; found || !more {
			return found
		}
	}
}
