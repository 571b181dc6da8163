package serin

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	pb "serin.invalid/serin/internal/configpb"
)

const (
	// Long, since the first answer may carry many whole namespaces over a slow link.
	firstAnswerTimeout = 30 * time.Second
	// retryPause is how soon to try again what trouble on this machine has stopped.
	retryPause = 2 * time.Second
)

// follow passes one replica's responses to the views, and returns why it has stopped.
func (f *follower) follow(ctx context.Context, address string) error {
	r, err := dial(f.settings, address)
	if err != nil {
		return err
	}
	defer r.Close()
	s, err := f.openStream(ctx, r)
	if err != nil {
		return err
	}
	defer s.close(ctx)

	select {
	case <-s.arrived:
	case <-s.alive.Done():
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-time.After(firstAnswerTimeout):
		return errors.New("it did not answer the subscription in time")
	}
	answer := s.drain()
	if len(answer) == 0 {
		return context.Cause(s.alive)
	}
	f.noteConnected(address)
	if err := f.take(s, answer, true); err != nil {
		return err
	}
	f.endFirstRound()
	return f.followChanges(ctx, r, s)
}

func (f *follower) followChanges(ctx context.Context, r *replica, s *stream) error {
	f.discover(ctx, r)
	check := time.After(jittered(f.CheckInterval))
	for ctx.Err() == nil {
		var retry <-chan time.Time
		if f.views.hasRetries() {
			retry = time.After(time.Until(f.nextRetry))
		}
		isCheckDue := false
		select {
		case <-s.arrived:
		case <-s.alive.Done():
		case <-retry:
		case <-check:
			isCheckDue = true
		case <-ctx.Done():
			return context.Cause(ctx)
		}
		// What has arrived comes first: it may roll back what was to be retried.
		ending := context.Cause(s.alive)
		if responses := s.drain(); len(responses) > 0 {
			if err := f.take(s, responses, false); err != nil {
				return err
			}
		} else if ending == nil && retry != nil {
			s.report(f.retryIfDue())
		}
		if ending != nil {
			return ending
		}
		if isCheckDue {
			if err := f.crossCheck(ctx); err != nil {
				return err
			}
			f.discover(ctx, r)
			check = time.After(jittered(f.CheckInterval))
		}
	}
	return context.Cause(ctx)
}

func (f *follower) take(s *stream, responses []*pb.WatchResponse, first bool) error {
	reports, err := f.views.take(responses, first)
	f.nextRetry = time.Now().Add(retryPause)
	s.report(reports)
	return err
}

func (f *follower) retryIfDue() []*pb.WatchRequest {
	if time.Now().Before(f.nextRetry) {
		return nil
	}
	reports := f.views.retry()
	f.nextRetry = time.Now().Add(retryPause)
	return reports
}

// discover adds the replicas that r knows of. A failed or empty answer keeps the last list.
func (f *follower) discover(ctx context.Context, r *replica) {
	if !*f.Discover {
		return
	}
	// A client that was given TLS must not be led to send its key in the clear.
	needsTLS := slices.ContainsFunc(f.Addresses, usesTLS)
	peers := slices.DeleteFunc(r.peers(ctx), func(address string) bool {
		return !isAddress(address) || needsTLS && !usesTLS(address)
	})
	if len(peers) > 0 {
		f.mu.Lock()
		defer f.mu.Unlock()
		f.status.Replicas = sortedSet(append(peers, f.Addresses...))
	}
}

// crossCheck fails if another replica has newer views. Keep-alives cannot tell a quiet replica from one
// that has lost its database.
func (f *follower) crossCheck(ctx context.Context) error {
	address := newRound(f.connection().Replicas, f.followed)[0]
	other, err := dial(f.settings, address)
	if err != nil {
		return nil
	}
	defer other.Close()
	if !other.differs(ctx, f.views.subscription()) {
		return nil
	}
	f.preferred = address
	return fmt.Errorf("a check found a newer release at %s", address)
}
