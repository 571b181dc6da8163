package serin

import (
	"context"
	"encoding/pem"
	"errors"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"

	pb "serin.invalid/serin/internal/configpb"
)

func TestAClientOutlivesItsContextAndSaysGoodbye(t *testing.T) {
	t.Parallel()
	r := startReplica(t, app("a=1"))
	ctx, cancel := context.WithCancel(t.Context())
	c := must(Open(ctx, testOptions(t, r.address)))
	cancel()
	equal(t, await(t, r, (*pb.WatchRequest).GetSubscribe).CannotReject, true)

	large := app("a=2")
	large.Updates[0].View.Values["large"] = strings.Repeat("x", 5<<20)
	r.responses <- large
	eventually(t, func() bool { return c.GetInt("a", 0) == 2 })
	c.Close()
	equal(t, r.hasHeardGoodbye(), true)
	equal(t, []any{c.GetInt("a", 0), c.Connection().Address}, []any{2, ""})
}

func TestAPanicSaysNoGoodbye(t *testing.T) {
	t.Parallel()
	r := startReplica(t, app("a=1"))
	defer func() { equal(t, []any{recover(), r.hasHeardGoodbye()}, []any{"boom", false}) }()
	c := must(Open(t.Context(), testOptions(t, r.address)))
	defer c.Close()
	panic("boom")
}

func TestOpenEndsWithItsContextOrItsTimeout(t *testing.T) {
	t.Parallel()
	silent := startReplica(t, nil)
	options := testOptions(t, silent.address)
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		<-silent.requests
		cancel()
	}()
	_, err := Open(ctx, options)
	equal(t, errors.Is(err, context.Canceled), true)

	options.LoadTimeout = time.Millisecond
	c := must(Open(t.Context(), options))
	defer c.Close()
	equal(t, c.Source(), SourceNone)
}

func TestTrafficAndTheGoodbyePassASlowValidator(t *testing.T) {
	t.Parallel()
	r := startReplica(t, app("a=1"))
	judging, proceed := make(chan *Snapshot, 1), make(chan struct{})
	options := testOptions(t, r.address)
	options.TrafficInterval = time.Second
	options.Validator = func(candidate *Snapshot) error {
		if candidate.GetInt("a", 0) == 2 {
			judging <- candidate
			<-proceed
		}
		return nil
	}
	c := must(Open(t.Context(), options))
	r.responses <- app("a=2")
	candidate := receive(t, judging)
	equal(t, candidate.Superseded(), false)
	r.responses <- app("a=3")
	eventually(t, candidate.Superseded)

	c.RecordRequest(time.Millisecond, false)
	await(t, r, (*pb.WatchRequest).GetTraffic)
	defer c.Close()
	defer close(proceed)
	go c.Close()
	await(t, r, (*pb.WatchRequest).GetGoodbye)
}

func TestACheckMovesToADiscoveredReplicaThatIsAhead(t *testing.T) {
	t.Parallel()
	stale, ahead := startReplica(t, app("a=1")), startReplica(t, app("a=2"))
	stale.peerList.Store(&[]string{ahead.address, "not an address"})
	options := testOptions(t, stale.address)
	options.CheckInterval = time.Second
	c := must(Open(t.Context(), options))
	defer c.Close()
	eventually(t, func() bool { return c.GetInt("a", 0) == 2 })
	equal(t, c.Connection().Replicas, sortedSet([]string{stale.address, ahead.address}))
}

func TestTLSTrustsOnlyItsAuthorityAndDiscoversNoPlainReplica(t *testing.T) {
	t.Parallel()
	lender := httptest.NewTLSServer(nil)
	lender.Close()
	certificate := credentials.NewServerTLSFromCert(&lender.TLS.Certificates[0])
	r := startReplica(t, app("a=1"), grpc.Creds(certificate))
	r.peerList.Store(&[]string{"127.0.0.1:1", "grpcs://127.0.0.1:1"})
	options := testOptions(t, tlsScheme+r.address)
	untrusting := must(Open(t.Context(), options))
	wantError(t, untrusting.Connection().Err, "certificate")
	untrusting.Close()

	authority := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: lender.Certificate().Raw})
	options.TLSCAFile = filepath.Join(writeFiles(t, map[string]string{"ca": string(authority)}), "ca")
	options.AccessKey = "good"
	c := must(Open(t.Context(), options))
	defer c.Close()
	eventually(t, func() bool { return len(c.Connection().Replicas) > 1 })
	equal(t, c.Connection().Replicas, []string{"grpcs://127.0.0.1:1", tlsScheme + r.address})
}

func TestARefusalIsShown(t *testing.T) {
	t.Parallel()
	options := testOptions(t, startReplica(t, app("a=1")).address)
	options.AccessKey = "revoked"
	c := must(Open(t.Context(), options))
	defer c.Close()
	equal(t, c.Connection().Refusal, RefusalAccessKey)
	wantError(t, c.Connection().Err, "a bad key")
}

func TestPausesDoubleUntilAStreamLasts(t *testing.T) {
	var b backoff
	expect := func(pause, most time.Duration) {
		t.Helper()
		if pause < most/2 || pause > most {
			t.Errorf("got %v; want from half of %v to all of it", pause, most)
		}
	}
	for i := range 8 {
		expect(b.next(time.Second, false), min(firstPause<<i, longestPause))
	}
	expect(b.next(0, true), longestPauseWhenRefused)
	expect(b.next(lastingStream, false), firstPause)
	equal(t, newRound([]string{"left", "a", "b"}, "left")[2], "left")
}
