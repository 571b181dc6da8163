package serin.sdk;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import serin.client.v1.Config;
import serin.sdk.internal.Text;

/**
 * One namespace's state: the view last received, which the service's changes build on, and the last
 * good one, which is in use. {@link ViewManager} guards it.
 */
final class Namespace {
  private static final int MOST_CANDIDATES = 8;

  /** A view that has been received since the one in use. */
  static final class Candidate {
    final View view;
    boolean isRejected;

    Candidate(View view, boolean isRejected) {
      this.view = view;
      this.isRejected = isRejected;
    }
  }

  final String name;
  final CacheSlot cache;

  /** The latest few, oldest first. */
  final List<Candidate> candidates = new ArrayList<>();

  /** Null if nothing is published. Until a replica has answered, it is the cached one. */
  View received;

  /** From an earlier run, until it has been used or is not needed. */
  View cached;

  /** Null until something is in use. */
  Layer layer;

  /** The views that the rejection and the trouble are about, or empty. */
  String rejectedViewId = "";

  String troubledViewId = "";

  /**
   * Makes the next stream send the view whole: after a change that could not be applied, or to
   * learn whether a cached view still has secrets.
   */
  private boolean needsWhole;

  private Source source = Source.NONE;
  private String rejection = "";
  private String trouble = "";
  private String restartKeys = "";
  private boolean deleted;
  private boolean hasSecrets;
  private Config.WatchRequest reported;

  Namespace(String name, Cache cache) {
    this.name = name;
    this.cache = new CacheSlot(cache, name);
  }

  /** Returns the cached view's revision, or 0. */
  long loadCache() {
    Cache.Entry entry = cache.load();
    if (entry == null) {
      return 0;
    }
    received = entry.view();
    cached = entry.view();
    needsWhole = cached.hasSecrets();
    return entry.revision();
  }

  void saveCache(long revision) {
    if (layer != null) {
      cache.save(layer.view(), revision, hasSecrets);
    }
  }

  Config.Subscribe.Namespace subscription() {
    String held = received == null || needsWhole ? "" : received.id();
    return Config.Subscribe.Namespace.newBuilder().setName(name).setViewId(held).build();
  }

  /** Makes a whole view of one that may hold only changes. Null if it builds on another. */
  View complete(Config.View sent, boolean hasAccessKey) {
    Map<String, String> values = new HashMap<>();
    if (!sent.getBaseId().isEmpty()) {
      if (received == null || !received.id().equals(sent.getBaseId())) {
        needsWhole = true;
        return null;
      }
      values.putAll(received.values());
      sent.getDeletedKeysList().forEach(values::remove);
    }
    values.putAll(sent.getValuesMap());
    // Where the service does not say, whatever it serves to an access key may be secret.
    boolean isSecret = sent.hasHasSecrets() ? sent.getHasSecrets() : hasAccessKey;
    return new View(sent.getId(), List.copyOf(sent.getReleasesList()), values, isSecret);
  }

  /** Takes null if nothing is published. */
  void receive(View view) {
    // A return to an earlier candidate's values is a rollback of all that followed it.
    for (int i = 0; i < candidates.size(); i++) {
      if (view == null || candidates.get(i).view.values().equals(view.values())) {
        candidates.subList(i, candidates.size()).clear();
      }
    }
    if (candidates.size() == MOST_CANDIDATES) {
      candidates.remove(0);
    }
    if (view != null) {
      candidates.add(new Candidate(view, view.id().equals(rejectedViewId)));
    }
    received = view;
    needsWhole = false;
    // The service needs a new report on a view that it has sent again.
    reported = null;
  }

  boolean uses(View view) {
    return layer != null && view != null && layer.view().id().equals(view.id());
  }

  /** Whether the received view is not the one in use. */
  boolean isPending() {
    return received != null && !uses(received);
  }

  boolean isTroubled() {
    return !troubledViewId.isEmpty();
  }

  /** Whether the received view is rejected, and an earlier one has only met trouble. */
  boolean hasSkipped() {
    return !rejectedViewId.isEmpty() && candidates.stream().anyMatch(next -> !next.isRejected);
  }

  NamespaceStatus status() {
    View view = layer == null ? new View("", List.of(), Map.of(), false) : layer.view();
    return new NamespaceStatus(
        name, source, view.id(), view.releases(), rejection, trouble, deleted, hasSecrets);
  }

  /** The status with another view in use. Using an earlier view takes back no rejection. */
  NamespaceStatus statusWith(View view, Source from) {
    String stillRejected = view == received ? "" : rejection;
    boolean isSecret = view.hasSecrets() || (received != null && received.hasSecrets());
    return new NamespaceStatus(
        name, from, view.id(), view.releases(), stillRejected, "", false, isSecret);
  }

  /** {@code keysForRestart} names what takes effect only at the next start, or is empty. */
  void use(Layer next, Source from, String keysForRestart) {
    if (!next.warning().isEmpty() && (layer == null || !layer.warning().equals(next.warning()))) {
      Log.warning(next.warning());
    }
    NamespaceStatus status = statusWith(next.view(), from);
    layer = next;
    source = from;
    restartKeys = Text.shorten(keysForRestart, Validation.LONGEST_REASON);
    rejection = status.rejection();
    trouble = status.trouble();
    deleted = status.deleted();
    hasSecrets = status.hasSecrets();
  }

  /** Takes an empty id and reason to withdraw a rejection. */
  void noteRejection(String viewId, String reason) {
    rejectedViewId = viewId;
    rejection = reason;
  }

  void noteTrouble(String viewId, String reason) {
    troubledViewId = viewId;
    if (!trouble.equals(reason)) {
      Log.warning("cannot apply " + name + " yet, and will try again: " + Text.quote(reason));
    }
    trouble = reason;
  }

  /** Brings the status up to date once the received view has been tried. */
  void settle() {
    boolean inUse = uses(received);
    if (inUse) {
      source = Source.REMOTE;
    }
    if (received != null) {
      // Marking a key as secret covers its earlier values too, so a rejected view's flag also holds
      // for the last good one.
      hasSecrets = received.hasSecrets() || (!inUse && hasSecrets);
    }
    if (!isPending()) {
      noteRejection("", "");
      candidates.clear();
    }
    if (!isPending() || rejectedViewId.equals(received.id())) {
      trouble = "";
      troubledViewId = "";
    }
    boolean wasDeleted = deleted;
    deleted = received == null && layer != null;
    if (deleted && !wasDeleted) {
      Log.warning(name + " is no longer published; keeping its last values");
    }
  }

  /** Returns what to say of the received view, unless this stream has been told so already. */
  Optional<Config.WatchRequest> newReport(boolean isNewStream) {
    Config.WatchRequest last = isNewStream ? null : reported;
    reported = received == null ? null : report();
    return Optional.ofNullable(reported).filter(report -> !report.equals(last));
  }

  private Config.WatchRequest report() {
    Config.WatchRequest.Builder request = Config.WatchRequest.newBuilder();
    if (!trouble.isEmpty()) {
      request.getTroubleBuilder().setNamespace(name).setViewId(received.id()).setReason(trouble);
      return request.build();
    }
    Config.Report.Builder report = request.getReportBuilder();
    report.setNamespace(name).setViewId(received.id());
    if (uses(received)) {
      report.setOutcome(Config.Report.Outcome.OUTCOME_APPLIED);
      report.setNeedsRestart(!restartKeys.isEmpty()).setReason(restartKeys);
    } else {
      report.setOutcome(Config.Report.Outcome.OUTCOME_REJECTED).setReason(rejection);
      report.addAllRunningReleases(status().releases());
    }
    return request.build();
  }
}
