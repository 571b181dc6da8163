package serin

import (
	"log/slog"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"

	pb "serin.invalid/serin/internal/configpb"
)

func TestMain(m *testing.M) {
	for name := range processVariables() {
		if strings.HasPrefix(name, "SERIN_") {
			os.Unsetenv(name)
		}
	}
	goleak.VerifyTestMain(m)
}

const patience = 30 * time.Second

func testOptions(t testing.TB, addresses ...string) Options {
	return Options{
		App: "shop", Addresses: addresses, CacheDir: t.TempDir(), LoadTimeout: patience,
		ServerProperties: os.DevNull, Logger: slog.New(slog.DiscardHandler),
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func equal(t *testing.T, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v; want %+v", got, want)
	}
}

func wantError(t *testing.T, err error, part string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), part) {
		t.Errorf("got %v; want an error with %q", err, part)
	}
}

func receive[T any](t *testing.T, from <-chan T) T {
	t.Helper()
	select {
	case value := <-from:
		return value
	case <-time.After(patience):
		t.Fatal("nothing came")
		panic("unreachable")
	}
}

func eventually(t *testing.T, condition func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !condition(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("the condition was never met")
		}
	}
}

func writeFiles(t testing.TB, files map[string]string) (dir string) {
	dir = t.TempDir()
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

// release returns a response with one whole view, whose id is its key=value pairs.
func release(namespace, pairs string) *pb.WatchResponse {
	view := &pb.View{Id: pairs, Releases: []string{"of " + pairs}, Values: map[string]string{}}
	for _, pair := range strings.Fields(pairs) {
		key, value, _ := strings.Cut(pair, "=")
		view.Values[key] = value
	}
	updates := []*pb.WatchResponse_Update{{Namespace: namespace, View: view}}
	return &pb.WatchResponse{Revision: 1, Updates: updates}
}

func app(pairs string) *pb.WatchResponse { return release(defaultNamespace, pairs) }

// offline is a client whose responses come from the test, with no stream.
type offline struct {
	*Client
	views *views
}

func newOffline(t *testing.T, options Options) offline {
	options.Addresses = []string{"127.0.0.1:1"}
	s := must(newSettings(options, nil))
	client := newClient(s)
	t.Cleanup(client.Close)
	return offline{client, newViews(s, client.publish)}
}

func (o offline) take(responses ...*pb.WatchResponse) string {
	return describe(must(o.views.take(responses, false))...)
}

func describe(reports ...*pb.WatchRequest) string {
	var lines []string
	for _, request := range reports {
		if report := request.GetReport(); report == nil {
			lines = append(lines, "trouble: "+request.GetTrouble().GetReason())
		} else if report.Outcome == pb.Report_OUTCOME_APPLIED {
			lines = append(lines, "applied "+report.ViewId)
		} else {
			lines = append(lines, "rejected "+report.ViewId+": "+report.Reason)
		}
	}
	return strings.Join(lines, "; ")
}
