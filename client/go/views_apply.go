package serin

import (
	"maps"
	"slices"

	pb "serin.invalid/serin/internal/configpb"
)

// pending returns, by namespace, the received views that are not in use.
func (v *views) pending() map[int]*view {
	pending := map[int]*view{}
	for i, n := range v.namespaces {
		if n.received != nil && n.received.id != v.layers[i].status.ViewID {
			pending[i] = n.received
		}
	}
	return pending
}

func inOrder[T any](byNamespace map[int]T) []int { return slices.Sorted(maps.Keys(byNamespace)) }

// tryReceived also gives rejected views another chance, since they may fit with the new ones.
func (v *views) tryReceived() {
	failures := v.apply(v.pending(), SourceRemote)
	for _, i := range inOrder(failures) {
		n, failure := &v.namespaces[i], failures[i]
		if failure.isTrouble {
			n.rejectedID, v.layers[i].status.Rejection = "", ""
			v.noteTrouble(i, n.received.id, failure.reason)
		} else if n.rejectedID != n.received.id {
			n.rejectedID, v.layers[i].status.Rejection = n.received.id, failure.reason
			v.trySkipped(i)
			v.log.Error("rejected a release", "namespace", v.Namespaces[i], "reason", failure.reason)
		}
	}
}

// trySkipped tries the views that were skipped for one that is now rejected. One of them may be the
// rollback of the view in use.
func (v *views) trySkipped(i int) {
	n := &v.namespaces[i]
	rejection := v.layers[i].status.Rejection
	for at, next := range slices.Backward(n.candidates) {
		if !next.isRejected && next.id != n.rejectedID {
			var failure *failure
			if next.id != v.layers[i].status.ViewID {
				failure = v.applyTogether(map[int]*view{i: next.view}, SourceRemote)
			}
			if failure == nil {
				n.candidates = slices.Delete(n.candidates, 0, at+1)
				v.layers[i].status.Rejection = rejection
			}
			if failure == nil || failure.isTrouble {
				return
			}
		}
		n.candidates[at].isRejected = true
	}
}

func (v *views) noteTrouble(i int, viewID, reason string) {
	v.namespaces[i].troubledID = viewID
	if status := &v.layers[i].status; status.Trouble != reason {
		status.Trouble = reason
		v.log.Warn("cannot apply a release yet, and will try again",
			"namespace", status.Name, "reason", reason)
	}
}

// apply puts to use as many of the views as pass validation, and returns why each other failed.
func (v *views) apply(offered map[int]*view, source Source) map[int]*failure {
	// One at a time only if they fail together, so that a bad release is not blamed on a good one.
	var together *failure
	if len(offered) > 1 {
		if together = v.applyTogether(offered, source); together == nil {
			return nil
		}
	}
	for left := inOrder(offered); ; {
		failures := map[int]*failure{}
		for _, i := range left {
			if failure := v.applyTogether(map[int]*view{i: offered[i]}, source); failure != nil {
				failures[i] = failure
			}
		}
		// A view that was applied may be what another lacked.
		if len(failures) < len(left) {
			left = inOrder(failures)
			continue
		}
		// While nothing is in use, each may have failed alone only for want of the others.
		if together != nil && !slices.ContainsFunc(v.layers, func(l layer) bool { return l.view != nil }) {
			for i := range failures {
				failures[i] = together
			}
		}
		return failures
	}
}

// applyTogether puts all of the views to use, or none.
func (v *views) applyTogether(offered map[int]*view, source Source) *failure {
	layers := slices.Clone(v.layers)
	for i, view := range offered {
		next, err := newLayer(v.settings, i, view, source)
		if err != nil {
			return newFailure(err)
		}
		next.status.Revision = v.revision
		if source == SourceCache {
			// Falling back to the cache does not take back the rejection that caused it.
			next.status.Rejection = layers[i].status.Rejection
			next.status.Revision = v.namespaces[i].cachedRevision
		}
		layers[i] = next
	}
	candidate := newState(v.settings, layers)
	candidate.superseded = &v.superseded
	if failure := validate(v.settings, candidate); failure != nil {
		return failure
	}
	for i := range offered {
		layers[i].warnOfProfiles(v.settings, v.layers[i].leftOut)
	}
	// A copy, since the validator may have kept the candidate.
	v.layers, v.accepted = slices.Clone(layers), candidate
	return nil
}

// hasRetries reports whether trouble on this machine has left a view untried, or the cache out of date.
func (v *views) hasRetries() bool {
	v.mu.Lock()
	defer v.mu.Unlock()
	return slices.ContainsFunc(v.namespaces, func(n namespace) bool {
		return n.saveFailed || n.isTroubled() || n.hasSkipped()
	})
}

// retry tries again what has met trouble, and returns what to report.
func (v *views) retry() []*pb.WatchRequest {
	v.mu.Lock()
	defer v.mu.Unlock()
	isTroubled := slices.ContainsFunc(v.namespaces, namespace.isTroubled)
	switch {
	case !v.answered:
		if isTroubled && v.tryCached() {
			v.publishAccepted()
		}
		return nil
	case isTroubled:
		v.tryReceived()
	case !slices.ContainsFunc(v.namespaces, namespace.hasSkipped):
		v.saveAll()
		return nil
	}
	for _, i := range inOrder(v.pending()) {
		if v.namespaces[i].hasSkipped() {
			v.trySkipped(i)
		}
	}
	v.tryCached()
	return v.publishAndReport(false)
}
