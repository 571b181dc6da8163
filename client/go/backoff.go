package serin

import (
	"math/rand/v2"
	"slices"
	"time"
)

const (
	// attemptGap is the least time between the starts of two attempts.
	attemptGap   = 100 * time.Millisecond
	firstPause   = 250 * time.Millisecond
	longestPause = 15 * time.Second
	// A replica that refuses a client is up, and a rollback or an opened app should reach it soon.
	longestPauseWhenRefused = 4 * time.Second
	lastingStream           = 10 * time.Second
)

// A backoff doubles the pause between rounds of attempts. Only a stream that lasts resets it, so a
// replica that answers and then fails cannot make a client spin.
type backoff struct{ pause time.Duration }

// next returns the pause after a round whose stream, if it had one, lasted so long.
func (b *backoff) next(lasted time.Duration, isKeyRefused bool) time.Duration {
	limit := longestPause
	if isKeyRefused {
		limit = longestPauseWhenRefused
	}
	if b.pause = min(2*b.pause, limit); b.pause == 0 || lasted >= lastingStream {
		b.pause = firstPause
	}
	return jittered(b.pause)
}

// jittered returns from half of span to all of it, so that clients that started together drift apart.
func jittered(span time.Duration) time.Duration { return span - rand.N(span/2+1) }

// newRound returns the replicas in random order, with last at the end.
func newRound(replicas []string, last string) []string {
	round := slices.Clone(replicas)
	rand.Shuffle(len(round), func(i, j int) { round[i], round[j] = round[j], round[i] })
	if i := slices.Index(round, last); i >= 0 {
		round = append(slices.Delete(round, i, i+1), last)
	}
	return round
}
