package serin

import (
	"context"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"testing"
	"testing/synctest"
	"time"
)

func meteredClient() *Client { return &Client{meter: &meter{lastTaken: time.Now()}} }

func TestTrafficIsReportedFromTheIntervalAfterTheFirstRequest(t *testing.T) {
	var m meter
	now := time.Now()
	equal(t, m.take(now) == nil, true)
	m.record(time.Hour, true)
	equal(t, m.take(now) == nil, true)
	m.record(-1, false)
	m.record(5*time.Microsecond, true)
	got := m.take(now.Add(time.Second))
	equal(t, []any{got.Milliseconds, got.Requests, got.Errors, got.LatencyMicroseconds, got.LatencyBuckets},
		[]any{uint32(1000), uint64(2), uint64(1), uint64(5), []uint64{1, 0, 0, 1}})
	equal(t, m.take(now) != nil, true)
}

// unwrapOnly is an outer middleware's writer that hides Hijack from all but a ResponseController.
type unwrapOnly struct{ http.ResponseWriter }

func (u unwrapOnly) Unwrap() http.ResponseWriter { return u.ResponseWriter }

func TestMiddlewareCountsOnlyTheApplicationsFaults(t *testing.T) {
	var leave context.CancelFunc
	awaitLeaving := func(r *http.Request) {
		leave()
		<-r.Context().Done()
	}
	hijack := func(w http.ResponseWriter, _ *http.Request) {
		conn, _, err := http.NewResponseController(w).Hijack()
		equal(t, err, nil)
		conn.Close()
	}
	for path, test := range map[string]struct {
		handler          http.HandlerFunc
		requests, errors uint64
	}{
		"/404": {http.NotFound, 1, 0},
		"/103-500": {func(w http.ResponseWriter, _ *http.Request) {
			w.WriteHeader(103)
			w.WriteHeader(500)
		}, 1, 1},
		"/200-500": {func(w http.ResponseWriter, _ *http.Request) {
			io.WriteString(w, "x")
			w.WriteHeader(500)
		}, 1, 0},
		"/panic":   {func(http.ResponseWriter, *http.Request) { panic("boom") }, 1, 1},
		"/abort":   {func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }, 1, 1},
		"/healthz": {func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(503) }, 0, 0},
		"/hijack":  {hijack, 0, 0},
		"/upgrade": {hijack, 0, 0},
		"/gone": {func(w http.ResponseWriter, r *http.Request) {
			awaitLeaving(r)
			w.WriteHeader(502)
		}, 1, 0},
		"/gone-abort": {func(_ http.ResponseWriter, r *http.Request) {
			awaitLeaving(r)
			panic(http.ErrAbortHandler)
		}, 1, 0},
		"/controller": {func(w http.ResponseWriter, _ *http.Request) {
			w.(http.Flusher).Flush()
			equal(t, http.NewResponseController(w).SetWriteDeadline(time.Time{}), nil)
		}, 1, 0},
	} {
		t.Run(path[1:], func(t *testing.T) {
			c, served := meteredClient(), make(chan struct{})
			outer := func(w http.ResponseWriter, r *http.Request) {
				defer close(served)
				if path == "/upgrade" {
					w = unwrapOnly{w}
					r.Header.Set("Upgrade", "websocket")
				}
				c.Middleware("/healthz")(test.handler).ServeHTTP(w, r)
			}
			server := httptest.NewUnstartedServer(http.HandlerFunc(outer))
			server.Config.ErrorLog = log.New(io.Discard, "", 0)
			var ctx context.Context
			ctx, leave = context.WithCancel(t.Context())
			server.Start()
			defer server.Close()
			request := must(http.NewRequestWithContext(ctx, "GET", server.URL+path, nil))
			response, err := server.Client().Do(request)
			if receive(t, served); err == nil {
				response.Body.Close()
				equal(t, path == "/panic", false)
			}
			got := c.meter.take(time.Now())
			equal(t, []uint64{got.Requests, got.Errors}, []uint64{test.requests, test.errors})
		})
	}
}

func TestAStreamedResponseIsTimedToItsFirstFlush(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := meteredClient()
		c.Middleware()(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			for range 3 {
				time.Sleep(time.Second)
				equal(t, http.NewResponseController(w).Flush(), nil)
			}
		})).ServeHTTP(httptest.NewRecorder(), httptest.NewRequest("GET", "/", nil))
		equal(t, c.meter.take(time.Now()).LatencyMicroseconds, uint64(1_000_000))
	})
}
