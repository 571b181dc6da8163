package serin.sdk;

import java.io.IOException;

/** Keeps one namespace's cache file in step with the view in use. */
final class CacheSlot {
  private final Cache cache;
  private final String namespace;

  /** Empty if the file should be written again. */
  private String savedViewId = "";

  private boolean savedEncrypted;
  private boolean failed;

  CacheSlot(Cache cache, String namespace) {
    this.cache = cache;
    this.namespace = namespace;
  }

  /** Null if there is none. */
  Cache.Entry load() {
    Cache.Entry entry = cache.load(namespace);
    // A file moves to the new key only once a replica has answered, in case that key is wrong.
    if (entry != null && !entry.underPreviousKey()) {
      savedViewId = entry.view().id();
      savedEncrypted = entry.encrypted();
      // Encrypts a file that was written in plain text and may have secrets.
      save(entry.view(), entry.revision(), entry.view().hasSecrets());
    }
    return entry;
  }

  /** Does nothing if the file is as it should be. */
  void save(View view, long revision, boolean hasSecrets) {
    boolean failedBefore = failed;
    failed = false;
    if (view.id().equals(savedViewId) && hasSecrets == savedEncrypted) {
      return;
    }
    try {
      write(view, revision, hasSecrets);
      savedViewId = view.id();
      savedEncrypted = hasSecrets;
    } catch (IOException e) {
      failed = true;
      if (!failedBefore) {
        Log.warning("cannot cache " + namespace + ", and will try again: " + Log.describe(e));
      }
    }
  }

  boolean hasFailed() {
    return failed;
  }

  private void write(View view, long revision, boolean hasSecrets) throws IOException {
    try {
      cache.save(namespace, view, revision, hasSecrets);
    } catch (IOException e) {
      // The old file's view may have been rolled back, so no later run may start from it. Removing
      // it also frees space.
      if (view.id().equals(savedViewId) || !cache.remove(namespace)) {
        throw e;
      }
      savedViewId = "";
      cache.save(namespace, view, revision, hasSecrets);
    }
  }
}
