package serin

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"serin.invalid/serin/internal/cache"
)

// cacheFolder gives clients that could be served or could accept different views, such as a canary
// and its neighbour, different folders. It returns nil if the cache is off.
func cacheFolder(s *settings) *cache.Folder {
	if !*s.Cache {
		return nil
	}
	lines := func(texts []string) string { return strings.Join(sortedSet(texts), "\n") }
	flattens := "1"
	if s.NoFlatten {
		flattens = "0"
	}
	program := filepath.Base(os.Args[0]) + "\n" + flattens + "\n" +
		strings.ToLower(strings.Join(s.Namespaces, ","))
	if len(s.Profiles) > 0 {
		program += "\n" + lines(s.Profiles)
	}
	// The host name is left out, since a container gets a new one at each start.
	identity := strings.Join([]string{
		cmp.Or(strings.ToLower(s.Environment), lines(s.Addresses)),
		strings.ToLower(s.Cluster), strings.ToLower(s.DataCenter), s.ClientID, s.IP, lines(s.Labels),
		cmp.Or(s.CacheName, program),
	}, "\x00")
	folder := &cache.Folder{AccessKey: s.AccessKey, PreviousAccessKey: s.PreviousAccessKey}
	if s.CacheDir != "" {
		folder.Dir = filepath.Join(s.CacheDir, strings.ToLower(s.App)+"+"+cache.Fingerprint([]byte(identity)))
	}
	return folder
}

func (v *views) loadCached(i int) {
	if v.folder == nil {
		return
	}
	record, err := v.folder.Load(v.Namespaces[i])
	if err != nil {
		v.log.Warn("ignoring the cache", "file", v.folder.Path(v.Namespaces[i]), "error", err)
	}
	if record == nil {
		return
	}
	n := &v.namespaces[i]
	n.cached = &view{record.ViewID, record.Releases, record.Values, record.HasSecrets}
	n.received, n.cachedRevision, n.needsWhole = n.cached, record.Revision, record.HasSecrets
	v.revision = max(v.revision, record.Revision)
	// It moves to the new key only once a replica has answered, in case that key is wrong.
	if !record.UnderPreviousKey {
		n.savedID, n.savedEncrypted = record.ViewID, record.Encrypted
		// This encrypts a file that is in plain text and may have secrets.
		v.save(i, *record)
	}
}

// save does nothing if the file is as it should be.
func (v *views) save(i int, record cache.Record) {
	n, name := &v.namespaces[i], v.Namespaces[i]
	failedBefore := n.saveFailed
	n.saveFailed = false
	if v.folder == nil || record.ViewID == n.savedID && record.HasSecrets == n.savedEncrypted {
		return
	}
	err := v.folder.Save(name, record)
	// The old file's view may have been rolled back, so no later run may start from it. Removing it also
	// frees space.
	if err != nil && record.ViewID != n.savedID && v.folder.Remove(name) {
		n.savedID = ""
		err = v.folder.Save(name, record)
	}
	if n.saveFailed = err != nil; !n.saveFailed {
		n.savedID, n.savedEncrypted = record.ViewID, record.HasSecrets
	} else if !failedBefore {
		v.log.Warn("cannot cache a release, and will try again", "namespace", name, "error", err)
	}
}

func (v *views) saveAll() {
	for i, l := range v.layers {
		if l.view != nil {
			v.save(i, cache.Record{
				ViewID: l.view.id, Releases: l.view.releases, Values: l.view.values,
				Revision: v.revision, HasSecrets: l.status.HasSecrets,
			})
		}
	}
}

// fallBackToCache puts the cache to use, unless a replica has answered.
func (v *views) fallBackToCache() {
	v.mu.Lock()
	defer v.mu.Unlock()
	if !v.answered {
		v.tryCached()
		v.publishAccepted()
	}
}

// tryCached offers the cache to the namespaces that have nothing, and reports whether any took it.
func (v *views) tryCached() bool {
	offered := map[int]*view{}
	for i := range v.namespaces {
		n := &v.namespaces[i]
		if !v.answered {
			n.troubledID = ""
		}
		// A later view that has only met trouble may well be the rollback of the cached one.
		needed := n.cached != nil && v.layers[i].view == nil && !n.isTroubled()
		// With other namespaces, it may have been rejected only for want of one of those.
		if needed && (n.cached.id != n.rejectedID || len(v.layers) > 1) {
			offered[i] = n.cached
		}
		n.cached = nil
	}
	failures := v.apply(offered, SourceCache)
	for _, i := range inOrder(offered) {
		switch failure := failures[i]; {
		case failure == nil:
			v.log.Warn("read a namespace from the cache", "namespace", v.Namespaces[i])
		case failure.isTrouble:
			v.namespaces[i].cached = offered[i]
			v.noteTrouble(i, offered[i].id, failure.reason)
		default:
			v.log.Error("rejected the cache", "namespace", v.Namespaces[i], "reason", failure.reason)
		}
	}
	return len(failures) < len(offered)
}
