package serin

import (
	"errors"
	"maps"
	"os"
	"slices"
	"sync"
	"sync/atomic"

	"serin.invalid/serin/internal/cache"
	pb "serin.invalid/serin/internal/configpb"
)

// views decides which view of each namespace the application runs on. It makes no RPC, so that the
// rules can be tested alone.
type views struct {
	*settings
	publish func(*state)
	// folder is nil if the cache is off.
	folder *cache.Folder
	// superseded tells a running validator that more updates have arrived.
	superseded atomic.Bool

	mu sync.Mutex
	// Both are in the order of the options. layers are the last good views.
	layers     []layer
	namespaces []namespace
	// accepted has the values of layers.
	accepted *state
	revision int64
	// Until a replica has answered, each received view is only the cached one.
	answered bool
}

// A namespace is what the client knows of one besides its last good view.
type namespace struct {
	// received is what the service's changes build on. It is nil if nothing is published.
	received *view
	// candidates are the latest few that have been received since the one in use, oldest first.
	candidates []candidate
	// needsWhole makes the next stream send the view whole: after a change that could not be applied,
	// or to learn whether a cached view still has secrets.
	needsWhole bool
	// The views that the layer's rejection and trouble are about.
	rejectedID, troubledID string
	reported               *pb.WatchRequest

	// cached is from an earlier run, until it has been used or is not needed.
	cached         *view
	cachedRevision int64
	// What the file holds. The id is empty if it should be written again.
	savedID        string
	savedEncrypted bool
	saveFailed     bool
}

type candidate struct {
	*view
	isRejected bool
}

func (n *namespace) receive(v *view) {
	const maxCandidates = 8
	// A return to an earlier candidate's values is a rollback of all that followed it.
	isTakenBack := func(earlier candidate) bool { return v == nil || maps.Equal(earlier.values, v.values) }
	if i := slices.IndexFunc(n.candidates, isTakenBack); i >= 0 {
		n.candidates = slices.Delete(n.candidates, i, len(n.candidates))
	}
	if len(n.candidates) == maxCandidates {
		n.candidates = slices.Delete(n.candidates, 0, 1)
	}
	if v != nil {
		n.candidates = append(n.candidates, candidate{v, v.id == n.rejectedID})
	}
	// The service needs a new report on a view that it has sent again.
	n.received, n.needsWhole, n.reported = v, false, nil
}

func (n namespace) isTroubled() bool { return n.troubledID != "" }

// hasSkipped reports whether the received view is rejected, and an earlier one has only met trouble.
func (n namespace) hasSkipped() bool {
	return n.rejectedID != "" &&
		slices.ContainsFunc(n.candidates, func(c candidate) bool { return !c.isRejected })
}

// newViews reads the cache, and publishes an empty state.
func newViews(s *settings, publish func(*state)) *views {
	v := &views{settings: s, publish: publish, folder: cacheFolder(s), layers: emptyLayers(s)}
	v.namespaces = make([]namespace, len(v.layers))
	for i := range v.namespaces {
		v.loadCached(i)
	}
	v.accepted = newState(s, v.layers)
	v.publishAccepted()
	return v
}

func (v *views) publishAccepted() {
	v.publish(&state{values: v.accepted.values, bound: v.accepted.bound, layers: slices.Clone(v.layers)})
}

// subscription says who the client is and what it holds, for a new stream.
func (v *views) subscription() *pb.Subscribe {
	canReject := v.Validator != nil || v.bind != nil
	if v.CanReject != nil {
		canReject = *v.CanReject
	}
	id := v.ClientID
	if id == "" {
		id, _ = os.Hostname()
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	subscribe := &pb.Subscribe{
		Client: &pb.Client{
			App: v.App, Environment: v.Environment, Cluster: v.Cluster, DataCenter: v.DataCenter,
			Id: id, Ip: v.IP, Labels: v.Labels,
		},
		Revision:     v.revision,
		WillReport:   true,
		CannotReject: !canReject,
	}
	for i, n := range v.namespaces {
		held := &pb.Subscribe_Namespace{Name: v.Namespaces[i]}
		if n.received != nil && !n.needsWhole {
			held.ViewId = n.received.id
		}
		subscribe.Namespaces = append(subscribe.Namespaces, held)
	}
	return subscribe
}

// take validates only the views that the responses end at, and returns what to report. After a
// stream's first responses, every outcome is reported again. An error calls for a new stream.
func (v *views) take(responses []*pb.WatchResponse, first bool) ([]*pb.WatchRequest, error) {
	v.mu.Lock()
	defer v.mu.Unlock()
	for _, response := range responses {
		if err := v.receive(response); err != nil {
			return nil, err
		}
	}
	v.answered = true
	for i, pending := range v.pending() {
		if pending.id != v.namespaces[i].rejectedID {
			v.tryReceived()
			break
		}
	}
	// A namespace may have been rejected only for want of another, which the cache now supplies.
	if v.tryCached() && len(v.layers) > 1 {
		v.tryReceived()
	}
	return v.publishAndReport(first), nil
}

func (v *views) receive(response *pb.WatchResponse) error {
	updates := map[int]*view{}
	for _, update := range response.GetUpdates() {
		i := slices.Index(v.Namespaces, update.GetNamespace())
		if i < 0 {
			continue
		}
		var ok bool
		if updates[i], ok = v.wholeView(update.GetView(), v.namespaces[i].received); !ok {
			v.namespaces[i].needsWhole = true
			return errors.New("it sent changes to a view that it had not sent")
		}
	}
	for i, update := range updates {
		v.namespaces[i].receive(update)
	}
	v.revision = response.GetRevision()
	return nil
}

// wholeView returns false if sent holds changes to a view other than held.
func (v *views) wholeView(sent *pb.View, held *view) (*view, bool) {
	if sent == nil {
		return nil, true
	}
	whole := &view{id: sent.Id, releases: sent.Releases, values: map[string]string{}}
	// Where the service does not say, whatever it serves to an access key may be secret.
	whole.hasSecrets = sent.GetHasSecrets() || sent.HasSecrets == nil && v.AccessKey != ""
	if sent.BaseId != "" {
		if held == nil || held.id != sent.BaseId {
			return nil, false
		}
		whole.values = maps.Clone(held.values)
		for _, key := range sent.DeletedKeys {
			delete(whole.values, key)
		}
	}
	maps.Copy(whole.values, sent.Values)
	return whole, true
}
