package serin

import (
	"context"
	"errors"
	"io"
	"sync"
	"time"

	pb "serin.invalid/serin/internal/configpb"
)

const (
	connectTimeout = 2 * time.Second
	sendTimeout    = 10 * time.Second
	pingInterval   = 25 * time.Second
	// When the client closes, a report on the release in hand has lastReportTimeout to precede the
	// goodbye. The stream is cut after leaveTimeout in any case.
	lastReportTimeout = 250 * time.Millisecond
	leaveTimeout      = time.Second
)

// The causes with which a client's context ends. Only the first is told to the service.
var (
	errClosed  = errors.New("the client is closed")
	errAborted = errors.New("the client was closed after a failure")
)

// A stream is one Watch call. It sends and receives on goroutines of its own, so that pings, traffic
// and the goodbye flow while a validator runs.
type stream struct {
	*follower
	call pb.ConfigService_WatchClient
	// alive ends with the call, and its cause says why.
	alive context.Context
	end   context.CancelCauseFunc
	tasks sync.WaitGroup

	reports chan *pb.WatchRequest
	// arrived has a token when inbox may have responses.
	arrived chan struct{}
	inboxMu sync.Mutex
	inbox   []*pb.WatchResponse
}

// openStream subscribes. When ctx ends, the stream says goodbye.
func (f *follower) openStream(ctx context.Context, r *replica) (*stream, error) {
	subscribe := &pb.WatchRequest{Request: &pb.WatchRequest_Subscribe{Subscribe: f.views.subscription()}}
	s := &stream{follower: f, reports: make(chan *pb.WatchRequest), arrived: make(chan struct{}, 1)}
	s.alive, s.end = context.WithCancelCause(context.Background())

	timeout := s.endAfter(connectTimeout, "it did not answer the connection in time")
	detach := context.AfterFunc(ctx, func() { s.end(context.Cause(ctx)) })
	var err error
	s.call, err = r.Watch(s.alive)
	timeout.Stop()
	detach()
	if err != nil {
		s.end(err)
		return nil, context.Cause(s.alive)
	}
	s.tasks.Go(s.receiveAll)
	s.tasks.Go(func() { s.sendAll(ctx, subscribe) })
	s.tasks.Go(func() {
		select {
		case <-ctx.Done():
			defer s.endAfter(leaveTimeout, "it did not answer the goodbye in time").Stop()
			<-s.alive.Done()
		case <-s.alive.Done():
		}
	})
	return s, nil
}

func (s *stream) endAfter(timeout time.Duration, cause string) *time.Timer {
	return time.AfterFunc(timeout, func() { s.end(errors.New(cause)) })
}

// close waits for the goodbye if ctx has ended, and otherwise cuts the call.
func (s *stream) close(ctx context.Context) {
	close(s.reports)
	if ctx.Err() == nil {
		s.end(nil)
	}
	s.tasks.Wait()
	s.views.superseded.Store(false)
}

func (s *stream) receiveAll() {
	for first := true; ; first = false {
		response, err := s.call.Recv()
		if err == io.EOF {
			err = errors.New("it ended the stream")
		}
		if err != nil {
			s.end(err)
			return
		}
		hasUpdates := len(response.Updates) > 0
		if !first && !hasUpdates && response.Revision == 0 {
			continue // The answer to a ping.
		}
		s.inboxMu.Lock()
		s.inbox = append(s.inbox, response)
		if hasUpdates {
			s.views.superseded.Store(true)
		}
		s.inboxMu.Unlock()
		notify(s.arrived)
	}
}

// drain returns all the responses that have arrived, so that the caller can skip to the last.
func (s *stream) drain() []*pb.WatchResponse {
	s.inboxMu.Lock()
	defer s.inboxMu.Unlock()
	responses := s.inbox
	s.inbox = nil
	s.views.superseded.Store(false)
	return responses
}

func (s *stream) report(reports []*pb.WatchRequest) {
	for _, report := range reports {
		select {
		case s.reports <- report:
		case <-s.alive.Done():
		}
	}
}

func (s *stream) send(request *pb.WatchRequest) {
	defer s.endAfter(sendTimeout, "it stopped reading").Stop()
	// After io.EOF, Recv has the cause.
	if err := s.call.Send(request); err != nil && err != io.EOF {
		s.end(err)
	}
}

func (s *stream) sendAll(ctx context.Context, subscribe *pb.WatchRequest) {
	s.send(subscribe)
	// What was served while there was no stream would be taken for what is served now.
	s.meter.take(time.Now())
	pings, traffic := time.Tick(pingInterval), time.Tick(s.TrafficInterval)
	closing := ctx.Done()
	var lastReport <-chan time.Time
	for {
		select {
		case report, ok := <-s.reports:
			if !ok {
				s.leave(ctx)
				return
			}
			s.send(report)
		case <-pings:
			s.send(&pb.WatchRequest{Request: &pb.WatchRequest_Ping{Ping: &pb.Ping{}}})
		case <-traffic:
			if counts := s.meter.take(time.Now()); counts != nil {
				s.send(&pb.WatchRequest{Request: &pb.WatchRequest_Traffic{Traffic: counts}})
			}
		case <-closing:
			closing, lastReport = nil, time.After(lastReportTimeout)
		case <-lastReport:
			s.leave(ctx)
			return
		case <-s.alive.Done():
			return
		}
	}
}

// leave lets the replica or leaveTimeout end the call, since cancelling it could lose what has been sent.
func (s *stream) leave(ctx context.Context) {
	if context.Cause(ctx) == errClosed {
		s.send(&pb.WatchRequest{Request: &pb.WatchRequest_Goodbye{Goodbye: &pb.Goodbye{}}})
	}
}

// notify leaves a token in a channel of capacity 1.
func notify(tokens chan<- struct{}) {
	select {
	case tokens <- struct{}{}:
	default:
	}
}
