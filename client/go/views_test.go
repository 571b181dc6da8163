package serin

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	pb "serin.invalid/serin/internal/configpb"
)

// judged returns options whose validator meets trouble with the key slow while *isTroubled.
func judged(t *testing.T, isTroubled *bool) Options {
	options := testOptions(t)
	options.Validator = func(candidate *Snapshot) error {
		switch pool := candidate.GetInt("pool", 1); {
		case pool < 1 || pool > candidate.GetInt("max", 10):
			return errors.New("bad")
		case candidate.GetBool("panic", false):
			panic("boom")
		case candidate.GetBool("slow", false) && *isTroubled:
			return TryAgain(errors.New("later"))
		}
		return nil
	}
	return options
}

func TestChangesBuildOnARejectedView(t *testing.T) {
	c := newOffline(t, judged(t, nil))
	equal(t, c.take(app("pool=2")), "applied pool=2")
	equal(t, c.take(app("pool=0 a=1")), "rejected pool=0 a=1: bad")
	equal(t, c.GetInt("pool", 0), 2)
	equal(t, c.take(), "")
	equal(t, must(c.views.take(nil, true))[0].GetReport().RunningReleases, []string{"of pool=2"})

	delta := app("b=2")
	delta.Updates[0].View.BaseId, delta.Updates[0].View.DeletedKeys = "pool=0 a=1", []string{"pool"}
	equal(t, c.take(delta), "applied b=2")
	equal(t, c.Keys(""), []string{"a", "b"})

	_, err := c.views.take([]*pb.WatchResponse{delta}, false)
	wantError(t, err, "had not sent")
	equal(t, c.views.subscription().Namespaces[0].ViewId, "")
	equal(t, c.take(app("panic=1")), "rejected panic=1: the validator panicked: boom")
}

func TestOnlyTheBadNamespaceIsBlamedAndItIsAppliedOnceItFits(t *testing.T) {
	options := judged(t, nil)
	options.Namespaces = []string{"application", "limits"}
	c := newOffline(t, options)
	equal(t, c.take(app("pool=20"), release("limits", "max=15")), "rejected pool=20: bad; applied max=15")
	equal(t, c.take(release("limits", "max=20")), "applied pool=20; applied max=20")
	equal(t, c.take(app("pool=1"), release("limits", "max=1")), "applied pool=1; applied max=1")
}

func TestARollbackIsNotLostToALaterReleaseThatIsRejected(t *testing.T) {
	isTroubled := true
	c := newOffline(t, judged(t, &isTroubled))
	c.take(app("pool=2"))
	equal(t, c.take(app("pool=3"), app("pool=0")), "rejected pool=0: bad")
	equal(t, c.GetInt("pool", 0), 3)

	c.take(app("pool=4 slow=1"), app("pool=-1"))
	equal(t, c.views.hasRetries(), true)
	isTroubled = false
	c.views.retry()
	equal(t, c.GetInt("pool", 0), 4)
	equal(t, c.Namespaces()[0].Rejection, "bad")

	// The second pool=-1 takes back pool=5.
	c.take(app("pool=-2"), app("pool=5"), app("pool=-2"))
	equal(t, c.GetInt("pool", 0), 4)
}

func TestTroubleIsNoVerdict(t *testing.T) {
	isTroubled := true
	c := newOffline(t, judged(t, &isTroubled))
	equal(t, c.take(app("slow=1")), "trouble: later")
	equal(t, describe(c.views.retry()...), "")
	isTroubled = false
	equal(t, describe(c.views.retry()...), "applied slow=1")
	equal(t, c.views.hasRetries(), false)
}

func TestAReasonIsShortAndValidUTF8(t *testing.T) {
	got := newFailure(errors.New("\xff" + strings.Repeat("é", 3000))).reason
	equal(t, got, "\uFFFD"+strings.Repeat("é", 2046)+"...")
}

func TestARestartGetsTheLastGoodReleaseIfItIsStillValid(t *testing.T) {
	options := judged(t, nil)
	first := newOffline(t, options)
	first.take(app("pool=2"))
	first.take(app("pool=0"))

	second := newOffline(t, options)
	equal(t, second.take(app("pool=0")), "rejected pool=0: bad")
	equal(t, []any{second.GetInt("pool", 0), second.Source()}, []any{2, SourceCache})
	second.take(&pb.WatchResponse{Updates: []*pb.WatchResponse_Update{{Namespace: defaultNamespace}}})
	equal(t, []any{second.GetInt("pool", 0), second.Namespaces()[0].Deleted}, []any{2, true})

	canary := options
	canary.Labels = []string{"canary"}
	options.Overrides = map[string]string{"max": "1"}
	for _, options := range []Options{options, canary} {
		c := newOffline(t, options)
		c.views.fallBackToCache()
		equal(t, c.Source(), SourceNone)
	}
}

func TestACacheMovesToANewKeyOnlyOnceAReplicaHasAnswered(t *testing.T) {
	options := testOptions(t)
	start := func(key, previous string) offline {
		options.AccessKey, options.PreviousAccessKey = key, previous
		c := newOffline(t, options)
		c.views.fallBackToCache()
		return c
	}
	start("old", "").take(app("a=1"))
	rotated := start("new", "old")
	equal(t, rotated.Source(), SourceCache)
	equal(t, start("new", "").Source(), SourceNone)
	rotated.take(app("a=1"))
	equal(t, start("new", "").Source(), SourceCache)
}

func TestACacheThatCannotBeWrittenIsTriedAgain(t *testing.T) {
	options := testOptions(t)
	options.CacheDir = filepath.Join(writeFiles(t, map[string]string{"file": ""}), "file")
	c := newOffline(t, options)
	equal(t, c.take(app("a=1")), "applied a=1")
	equal(t, c.views.hasRetries(), true)
	os.Remove(options.CacheDir)
	c.views.retry()
	equal(t, must(c.views.folder.Load(defaultNamespace)).ViewID, "a=1")
}
