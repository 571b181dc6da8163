package serin

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
)

// A follower keeps a stream open to some replica.
type follower struct {
	*settings
	views *views
	meter *meter
	// firstRound is closed once a replica has answered, or every one has failed.
	firstRound    chan struct{}
	endFirstRound func()

	// Only the goroutine of run uses these.
	// The last replica to answer, the one to try next, and the last to refuse.
	followed, preferred, refusedBy string
	nextRetry                      time.Time
	// logged has the failures of this outage, so that each is logged once.
	logged map[loggedFailure]bool

	mu     sync.Mutex
	status Connection
}

type loggedFailure struct {
	address string
	code    codes.Code
	refusal string
}

func newFollower(s *settings, views *views, meter *meter) *follower {
	f := &follower{
		settings:   s,
		views:      views,
		meter:      meter,
		firstRound: make(chan struct{}),
		logged:     map[loggedFailure]bool{},
	}
	f.status = Connection{Err: errors.New("no replica has answered yet"), Replicas: sortedSet(s.Addresses)}
	f.endFirstRound = sync.OnceFunc(func() { close(f.firstRound) })
	return f
}

func (f *follower) connection() Connection {
	f.mu.Lock()
	defer f.mu.Unlock()
	connection := f.status
	connection.Replicas = slices.Clone(connection.Replicas)
	return connection
}

// run tries the replicas in rounds until ctx ends.
func (f *follower) run(ctx context.Context) {
	defer func() {
		f.mu.Lock()
		defer f.mu.Unlock()
		f.status.Address, f.status.Err = "", errClosed
	}()
	var pauses backoff
	var started time.Time
	for {
		round := newRound(f.connection().Replicas, f.followed)
		if f.preferred != "" {
			round, f.preferred = slices.Insert(round, 0, f.preferred), ""
		}
		var lasted time.Duration
		for _, address := range round {
			if !sleep(ctx, time.Until(started.Add(attemptGap))) {
				return
			}
			started = time.Now()
			if f.attempt(ctx, address) {
				lasted = time.Since(started)
				break
			}
		}
		f.endFirstRound()
		if !sleep(ctx, pauses.next(lasted, lasted == 0 && f.connection().Refusal == RefusalAccessKey)) {
			return
		}
	}
}

// attempt follows a replica for as long as it can, and reports whether it answered.
func (f *follower) attempt(ctx context.Context, address string) bool {
	ending := f.follow(ctx, address)
	answered := f.connection().Address != ""
	if ctx.Err() == nil {
		f.noteFailure(address, ending)
		// Only after the attempt, which might have shown that the view was rolled back.
		f.retryIfDue()
	}
	return answered
}

func (f *follower) noteConnected(address string) {
	f.followed = address
	clear(f.logged)
	f.mu.Lock()
	f.status = Connection{Address: address, Replicas: f.status.Replicas}
	f.mu.Unlock()
	f.log.Info("following the config service", "address", address)
}

func (f *follower) noteFailure(address string, ending error) {
	cause := status.Convert(ending)
	message := shorten(cause.Message(), 1000)
	refusal := RefusalNone
	switch cause.Code() {
	case codes.Unauthenticated:
		if refusal = RefusalAccessKey; f.AccessKey == "" {
			message += " (SERIN_ACCESS_KEY is not set)"
		}
	case codes.InvalidArgument, codes.AlreadyExists:
		refusal = RefusalSettings
	}
	level, entry := slog.LevelWarn, loggedFailure{address: address, code: cause.Code()}
	if refusal != RefusalNone {
		level, entry.refusal, f.refusedBy = slog.LevelError, message, address
	}

	f.mu.Lock()
	f.status.Address = ""
	// A refusal stands even if another replica is down.
	if f.status.Refusal == RefusalNone || f.refusedBy == address {
		f.status.Err = fmt.Errorf("cannot follow the config service at %s: %s", address, message)
		f.status.Refusal = refusal
	}
	f.mu.Unlock()

	if !f.logged[entry] {
		f.logged[entry] = true
		f.log.Log(context.Background(), level, "cannot follow the config service", "address", address,
			"error", message)
	}
}

// sleep returns false if ctx has ended.
func sleep(ctx context.Context, span time.Duration) bool {
	select {
	case <-time.After(span):
	case <-ctx.Done():
	}
	return ctx.Err() == nil
}
