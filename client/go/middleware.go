package serin

import (
	"bufio"
	"context"
	"io"
	"net"
	"net/http"
	"slices"
	"time"

	"github.com/felixge/httpsnoop"
)

// Middleware returns net/http middleware that calls [Client.RecordRequest] for each request, except
// those for the given paths, such as those of probes:
//
//	http.ListenAndServe(":8080", client.Middleware("/healthz", "/metrics")(mux))
//
// A status of 500 or more is an error, and so is a panic, which is passed on. A request whose client
// went away first is no error, but its time counts, so that a release that makes requests hang is seen.
// A streamed response is timed to its first flush. A hijacked connection is not counted.
func (c *Client) Middleware(exceptPaths ...string) func(http.Handler) http.Handler {
	exceptPaths = slices.Clone(exceptPaths)
	return func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if slices.Contains(exceptPaths, r.URL.Path) {
				next.ServeHTTP(w, r)
				return
			}
			e := &exchange{ctx: r.Context(), start: time.Now()}
			defer func() {
				cause := recover()
				// A hijack bypasses the hooks if an outer middleware offers it only through Unwrap.
				upgraded := cause == nil && !e.hasStatus && r.Header.Get("Upgrade") != ""
				if !e.hijacked && !upgraded {
					// A proxy aborts in this way when its client has gone.
					crashed := cause != nil && (cause != http.ErrAbortHandler || !e.isAbandoned())
					e.stopClock()
					c.RecordRequest(e.latency, e.failed || crashed)
				}
				if cause != nil {
					panic(cause)
				}
			}()
			next.ServeHTTP(httpsnoop.Wrap(w, e.hooks()), r)
		})
	}
}

// An exchange is what a handler has done with its response.
type exchange struct {
	ctx                         context.Context
	start                       time.Time
	latency                     time.Duration
	hasStatus, failed, hijacked bool
}

// isAbandoned is false for a deadline, which is the server's own.
func (e *exchange) isAbandoned() bool { return e.ctx.Err() == context.Canceled }

func (e *exchange) stopClock() {
	if e.latency == 0 {
		e.latency = time.Since(e.start)
	}
}

func (e *exchange) setStatus(code int) {
	if code == http.StatusSwitchingProtocols {
		e.hijacked = true
	}
	if !e.hasStatus && code >= http.StatusOK {
		e.hasStatus, e.failed = true, code >= http.StatusInternalServerError && !e.isAbandoned()
	}
}

func (e *exchange) hooks() httpsnoop.Hooks {
	return httpsnoop.Hooks{
		WriteHeader: func(next httpsnoop.WriteHeaderFunc) httpsnoop.WriteHeaderFunc {
			return func(code int) {
				e.setStatus(code)
				next(code)
			}
		},
		Write: func(next httpsnoop.WriteFunc) httpsnoop.WriteFunc {
			return func(data []byte) (int, error) {
				e.setStatus(http.StatusOK)
				return next(data)
			}
		},
		ReadFrom: func(next httpsnoop.ReadFromFunc) httpsnoop.ReadFromFunc {
			return func(source io.Reader) (int64, error) {
				// net/http sends no status until the source has given something.
				written, err := next(source)
				if written > 0 {
					e.setStatus(http.StatusOK)
				}
				return written, err
			}
		},
		Flush: func(next httpsnoop.FlushFunc) httpsnoop.FlushFunc {
			return func() {
				e.setStatus(http.StatusOK)
				e.stopClock()
				next()
			}
		},
		Hijack: func(next httpsnoop.HijackFunc) httpsnoop.HijackFunc {
			return func() (net.Conn, *bufio.ReadWriter, error) {
				conn, buffer, err := next()
				e.hijacked = e.hijacked || err == nil
				return conn, buffer, err
			}
		},
	}
}
