package serin.sdk;

import io.grpc.Status;
import io.grpc.StatusException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import serin.client.v1.Config;
import serin.sdk.Validation.Failure;
import serin.sdk.internal.Text;

/**
 * Decides which view of each namespace the application runs on. It makes no call, so that the rules
 * can be tested alone. Thread-safe.
 */
final class ViewManager {
  private final Settings settings;
  private final Config.Client identity;
  private final Map<String, Namespace> byName = new LinkedHashMap<>();
  private final List<Namespace> namespaces;
  private final Validation validation;
  private final Applier applier;
  private long revision;
  private boolean hasBeenAnswered;
  private boolean isCacheHeld;

  /** Reads the cache, and publishes an empty snapshot. */
  ViewManager(Settings settings, Cache cache, Validation validation, Consumer<Snapshot> publisher) {
    this.settings = settings;
    this.validation = validation;
    identity = settings.identity();
    for (String name : settings.namespaces) {
      Namespace namespace = new Namespace(name, cache);
      byName.put(name, namespace);
      revision = Math.max(revision, namespace.loadCache());
    }
    namespaces = List.copyOf(byName.values());
    applier = new Applier(settings, namespaces, validation, publisher);
    applier.publish();
  }

  /** Returns who the client is and what it holds, for a new stream. */
  synchronized Config.Subscribe resume() {
    return Config.Subscribe.newBuilder()
        .setClient(identity)
        .addAllNamespaces(namespaces.stream().map(Namespace::subscription).toList())
        .setRevision(revision)
        .setWillReport(true)
        .setCannotReject(!settings.canReject)
        .build();
  }

  /**
   * Takes in responses, validates only the views that they end at, and returns what to report.
   *
   * @param first marks a stream's first responses, after which every outcome is reported again
   * @throws StatusException if a new stream is needed; nothing in use has changed
   */
  synchronized List<Config.WatchRequest> take(List<Config.WatchResponse> responses, boolean first)
      throws StatusException {
    for (Config.WatchResponse response : responses) {
      receive(response);
    }
    hasBeenAnswered = true;
    if (namespaces.stream()
        .anyMatch(next -> next.isPending() && !next.received.id().equals(next.rejectedViewId))) {
      tryReceived();
    }
    // A namespace may have been rejected only for want of another, which the cache now supplies.
    if (tryCached() && namespaces.size() > 1) {
      tryReceived();
    }
    return publishAndReport(first);
  }

  /** Whether trouble on this machine has left a view untried, or the cache out of date. */
  synchronized boolean hasRetries() {
    return namespaces.stream()
        .anyMatch(next -> next.cache.hasFailed() || next.isTroubled() || next.hasSkipped());
  }

  synchronized List<Config.WatchRequest> retry() {
    boolean isTroubled = namespaces.stream().anyMatch(Namespace::isTroubled);
    if (!hasBeenAnswered) {
      if (isTroubled) {
        fallBackToCache();
      }
      return List.of();
    }
    if (isTroubled) {
      tryReceived();
    }
    for (Namespace namespace : namespaces) {
      if (namespace.isPending() && namespace.hasSkipped()) {
        trySkipped(namespace);
      }
    }
    tryCached();
    return publishAndReport(false);
  }

  /** Puts the cache to use, unless a replica has answered. */
  synchronized void fallBackToCache() {
    if (!hasBeenAnswered) {
      tryCached();
      applier.publish();
    }
  }

  synchronized void holdCache(boolean hold) {
    isCacheHeld = hold;
    saveCache();
  }

  private void saveCache() {
    if (hasBeenAnswered && !isCacheHeld) {
      namespaces.forEach(namespace -> namespace.saveCache(revision));
    }
  }

  /** Sets what a running validator's candidate asks, to learn whether later updates wait. */
  void supersedeWhen(BooleanSupplier hasUpdates) {
    applier.superseded = hasUpdates;
  }

  /** Gives no more verdicts. It does not wait for a running validator. */
  void cancel() {
    validation.cancel();
  }

  private void receive(Config.WatchResponse response) throws StatusException {
    Map<Namespace, View> views = new LinkedHashMap<>();
    for (Config.WatchResponse.Update update : response.getUpdatesList()) {
      Namespace namespace = byName.get(update.getNamespace());
      if (namespace == null) {
        continue;
      }
      View view = null;
      if (update.hasView()) {
        view = namespace.complete(update.getView(), !settings.accessKey.isEmpty());
        if (view == null) {
          throw Status.INTERNAL
              .withDescription("it sent changes to a view that it had not sent")
              .asException();
        }
      }
      views.put(namespace, view);
    }
    views.forEach(Namespace::receive);
    revision = response.getRevision();
  }

  /** Views that were rejected before get another chance, since they may fit with the new ones. */
  private void tryReceived() {
    Map<Namespace, View> views = new LinkedHashMap<>();
    namespaces.stream()
        .filter(Namespace::isPending)
        .forEach(next -> views.put(next, next.received));
    applier.apply(views, Source.REMOTE).forEach(this::noteFailure);
  }

  private void noteFailure(Namespace namespace, Failure failure) {
    String viewId = namespace.received.id();
    if (failure.isTrouble()) {
      namespace.noteRejection("", "");
      namespace.noteTrouble(viewId, failure.reason());
    } else if (!viewId.equals(namespace.rejectedViewId)) {
      namespace.noteRejection(viewId, failure.reason());
      trySkipped(namespace);
      Log.error("rejected a release of " + namespace.name + ": " + Text.quote(failure.reason()));
    }
  }

  /** A view that was skipped for one that is now rejected may be the rollback of the one in use. */
  private void trySkipped(Namespace namespace) {
    for (int i = namespace.candidates.size() - 1; i >= 0; i--) {
      Namespace.Candidate next = namespace.candidates.get(i);
      next.isRejected |= next.view.id().equals(namespace.rejectedViewId);
      if (next.isRejected) {
        continue;
      }
      Failure failure =
          namespace.uses(next.view)
              ? null
              : applier.apply(Map.of(namespace, next.view), Source.REMOTE).get(namespace);
      if (failure == null) {
        namespace.candidates.subList(0, i + 1).clear();
      }
      if (failure == null || failure.isTrouble()) {
        return;
      }
      next.isRejected = true;
    }
  }

  /** Returns whether it put any cached view to use. */
  private boolean tryCached() {
    Map<Namespace, View> views = new LinkedHashMap<>();
    for (Namespace namespace : namespaces) {
      View cached = namespace.cached;
      namespace.cached = null;
      if (!hasBeenAnswered) {
        namespace.troubledViewId = "";
      }
      // A later view that has only met trouble may well be the rollback of this one.
      boolean needed = cached != null && namespace.layer == null && !namespace.isTroubled();
      // With other namespaces, it may have been rejected only for want of one of those.
      if (needed && (!cached.id().equals(namespace.rejectedViewId) || namespaces.size() > 1)) {
        views.put(namespace, cached);
      }
    }
    Map<Namespace, Failure> failures = applier.apply(views, Source.CACHE);
    views.forEach(
        (namespace, view) -> {
          Failure failure = failures.get(namespace);
          if (failure == null) {
            Log.warning("read " + namespace.name + " from the cache");
          } else if (failure.isTrouble()) {
            namespace.cached = view;
            namespace.noteTrouble(view.id(), failure.reason());
          } else {
            Log.error(
                "rejected the cache of " + namespace.name + ": " + Text.quote(failure.reason()));
          }
        });
    return failures.size() < views.size();
  }

  private List<Config.WatchRequest> publishAndReport(boolean first) {
    for (Namespace namespace : namespaces) {
      namespace.settle();
      if (first && namespace.received == null && namespace.layer == null) {
        Log.warning("nothing is published for " + settings.describe(namespace.name));
      }
    }
    applier.publish();
    // Only now, so that a slow disk does not hold up the application.
    saveCache();
    return namespaces.stream().flatMap(namespace -> namespace.newReport(first).stream()).toList();
  }
}
