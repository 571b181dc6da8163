package serin

import (
	"math"
	"math/bits"
	"sync/atomic"
	"time"

	pb "serin.invalid/serin/internal/configpb"
)

const latencyBuckets = 32

// RecordRequest counts a request that the application has served, so that a rollout can tell whether a
// change makes requests fail or slow. Set failed for the application's faults, not its callers'. It
// takes no lock and does no I/O. For HTTP, see [Client.Middleware].
func (c *Client) RecordRequest(latency time.Duration, failed bool) { c.meter.record(latency, failed) }

type meter struct {
	// A request is in one of the two, so that no report has more errors than requests.
	succeeded, failed [latencyBuckets]atomic.Uint64
	microseconds      atomic.Uint64
	// lastTaken is zero until there has been a request.
	lastTaken time.Time
}

func (m *meter) record(latency time.Duration, failed bool) {
	microseconds := uint64(max(0, latency.Microseconds()))
	buckets := &m.succeeded
	if failed {
		buckets = &m.failed
	}
	buckets[min(bits.Len64(microseconds), latencyBuckets-1)].Add(1)
	m.microseconds.Add(microseconds)
}

// take returns the counts since the last call, and resets them. Calls must not overlap. It returns nil
// up to and including the interval of the first request, which the application may have spent starting.
func (m *meter) take(now time.Time) *pb.Traffic {
	traffic := &pb.Traffic{LatencyMicroseconds: m.microseconds.Swap(0)}
	var buckets [latencyBuckets]uint64
	for i := range buckets {
		errors := m.failed[i].Swap(0)
		if buckets[i] = m.succeeded[i].Swap(0) + errors; buckets[i] > 0 {
			traffic.Requests += buckets[i]
			traffic.Errors += errors
			traffic.LatencyBuckets = buckets[:i+1]
		}
	}
	since := m.lastTaken
	if !since.IsZero() || traffic.Requests > 0 {
		m.lastTaken = now
	}
	if since.IsZero() {
		return nil
	}
	traffic.Milliseconds = uint32(min(max(now.Sub(since).Milliseconds(), 1), math.MaxUint32))
	return traffic
}
