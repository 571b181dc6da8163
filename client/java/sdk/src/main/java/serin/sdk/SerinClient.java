package serin.sdk;

import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;

/**
 * An application's configuration, kept current by daemon threads. Thread-safe.
 *
 * <pre>{@code
 * Options options = Options.builder().app("shop").addresses("127.0.0.1:9080").build();
 * try (SerinClient config = SerinClient.open(options)) {
 *   int pool = config.getInt("pool", 8);
 * }
 * }</pre>
 */
public final class SerinClient extends ConfigReader implements AutoCloseable {
  private final Listeners listeners = new Listeners();
  private final TrafficMeter traffic = new TrafficMeter();
  private final Object closing = new Object();
  private boolean closed;

  // Both are null in local mode.
  private final ViewManager views;
  private final Follower follower;

  private volatile Snapshot current;

  private SerinClient(Options options) {
    Settings settings = Settings.of(options);
    Validation validation = new Validation(options.validator);
    if (settings.localDirectory != null) {
      views = null;
      follower = null;
      publish(LocalFiles.read(settings, validation));
      return;
    }
    views = new ViewManager(settings, Cache.of(settings), validation, this::publish);
    views.holdCache(options.holdCache);
    follower = new Follower(settings, views, traffic);
    try {
      follower.start();
      views.fallBackToCache();
    } catch (RuntimeException | Error e) {
      abort();
      throw e;
    }
  }

  /**
   * Opens a client, and returns once the first release has been loaded. If every address fails or
   * the load timeout passes first, it returns with the cache or nothing, and {@link #source} says
   * which. An outage is no error.
   *
   * @throws IllegalArgumentException for bad settings or local files
   */
  public static SerinClient open(Options options) {
    return new SerinClient(options);
  }

  /**
   * Loads once what {@link #open} would be served, from a replica, the cache or local files. It
   * calls no validator, is not counted as a client, and does not write to the cache.
   *
   * @throws IllegalArgumentException for bad settings or local files
   */
  public static Snapshot peek(Options options) {
    Settings settings = Settings.of(options);
    return settings.localDirectory == null
        ? Peek.load(settings)
        : LocalFiles.read(settings, new Validation(null));
  }

  /** Loads what the cache holds, as {@link #peek} would in an outage, but with no message. */
  public static Snapshot peekCache(Options options) {
    return Peek.loadCache(Settings.of(options));
  }

  /** Ends {@link Options.Builder#holdCache}, and caches what is in use. */
  public void releaseCache() {
    if (views != null) {
      views.holdCache(false);
    }
  }

  public Snapshot snapshot() {
    return current;
  }

  public ConnectionStatus connection() {
    return follower == null
        ? new ConnectionStatus("", "the client reads only local files", Refusal.NONE, List.of())
        : follower.status();
  }

  @Override
  public List<NamespaceStatus> namespaces() {
    return current.namespaces();
  }

  /**
   * Counts a request that the application has served, so that a rollout can tell whether a change
   * makes requests fail or slow. It takes no lock and does no I/O.
   *
   * @param failed for the application's faults, not its callers'
   */
  public void recordRequest(Duration latency, boolean failed) {
    traffic.record(latency, failed);
  }

  /**
   * Listens to every change, including that of a namespace which changes no key.
   *
   * <p>Each listener has a thread of its own, which calls it in order, once the getters show the
   * change. Changes that come while it is busy are merged, and an exception is logged. Subscribe
   * first and read afterwards, so that no change falls between the two.
   */
  public Subscription onChange(Consumer<ChangeEvent> listener) {
    return listeners.add(null, listener);
  }

  /** Listens to one key, and to its items if it is a list. See {@link #onChange}. */
  public Subscription onKey(String key, Consumer<ChangeEvent> listener) {
    String items = Objects.requireNonNull(key) + "[";
    return listeners.add(changed -> changed.equals(key) || changed.startsWith(items), listener);
  }

  /** Listens to the keys that start with a prefix. See {@link #onChange}. */
  public Subscription onPrefix(String prefix, Consumer<ChangeEvent> listener) {
    Objects.requireNonNull(prefix);
    return listeners.add(changed -> changed.startsWith(prefix), listener);
  }

  /**
   * Says goodbye, so that a rollout does not take the stop for a crash, and ends the client's
   * threads. It interrupts a running validator, and returns within a few seconds whatever that or
   * the replica does. The getters keep the last values. A second call does nothing.
   */
  @Override
  public void close() {
    stop(true);
  }

  /** Closes the client without a goodbye, for an application that has failed to start. */
  public void abort() {
    stop(false);
  }

  /** A second caller, such as a shutdown hook, waits so that the JVM outlasts the goodbye. */
  private void stop(boolean sayGoodbye) {
    listeners.close();
    synchronized (closing) {
      if (!closed && follower != null) {
        closed = true;
        follower.stop(sayGoodbye);
      }
    }
  }

  @Override
  Index index() {
    return current.index();
  }

  private void publish(Snapshot snapshot) {
    current = snapshot;
    listeners.announce(snapshot);
  }
}
