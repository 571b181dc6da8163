package serin.spring;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;
import serin.sdk.NamespaceStatus;
import serin.sdk.Options;
import serin.sdk.SerinClient;
import serin.sdk.Snapshot;
import serin.sdk.Source;

/**
 * One application's use of Serin, from before its first bean to its shutdown.
 *
 * <p>Spring needs values to decide which beans there are, and only those beans can tell whether the
 * values are good. So it first peeks at the release, which neither reports nor caches it, and opens
 * the client once the beans are defined. It caches the release only once they have been created.
 */
final class SerinSession {
  private static final Log LOG = LogFactory.getLog(SerinSession.class);

  private final Options options;
  private final boolean isOptional;
  private final Release peeked;
  private final Set<String> keysReadEarly = ConcurrentHashMap.newKeySet();
  private final StartedWith startedWith;
  private final StartingThread startingThread = new StartingThread();
  private final ExecutorService events = Executors.newSingleThreadExecutor(daemons());

  private ConfigurableApplicationContext context;
  private ReleaseApplier applier;
  private volatile SerinClient client;

  SerinSession(ConfigurableEnvironment environment, boolean isOptional) {
    this.isOptional = isOptional;
    options =
        SpringSettings.of(environment)
            .validator(
                candidate ->
                    startingThread.call(
                        () -> offer(Release.of(candidate), candidate::needsRestartFor)))
            .holdCache(true)
            .build();
    Snapshot snapshot = SerinClient.peek(options);
    requireValues(snapshot);
    Release release = Release.of(snapshot);
    // Spring Boot would stop at a bad level, before the release could be rejected.
    peeked =
        LogLevelUpdater.areValid(release.preview(environment))
            ? release
            : release.without(LogLevelUpdater.PREFIX);
    startedWith = new StartedWith(peeked);
    peeked.install(
        environment,
        key -> {
          keysReadEarly.add(key);
          startedWith.noteRead(key);
        });
  }

  /** Checks the release against the beans' definitions, and from then on follows releases. */
  synchronized SerinClient open(
      ConfigurableApplicationContext application, PropertiesUpdater properties) {
    if (applier != null) {
      return client;
    }
    context = application;
    applier =
        new ReleaseApplier(
            application, properties, startedWith, Release.of(SerinClient.peekCache(options)));
    Set<String> readEarly = Set.copyOf(keysReadEarly);
    try {
      client = startingThread.serveDuring(() -> SerinClient.open(options));
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException("interrupted while loading from Serin", interrupted);
    }
    Snapshot snapshot = client.snapshot();
    requireValues(snapshot);
    requireNoTraceOfRejection(snapshot, readEarly);
    return client;
  }

  void finishStarting() {
    startingThread.finish();
    client.releaseCache();
  }

  /** Only a stop on purpose says goodbye, so that a rollout sees a failed start as a crash. */
  void close(boolean isOnPurpose) {
    if (client != null && isOnPurpose) {
      client.close();
    } else if (client != null) {
      client.abort();
    }
    events.shutdownNow();
  }

  // Applies it here, so that it is reported as applied only once the beans have it.
  Optional<String> offer(Release release, Consumer<String> needsRestartFor) {
    boolean isStarting = client == null;
    try {
      ReleaseApplier.Applied applied = applier.apply(release, isStarting);
      if (!applied.restartKeys().isEmpty()) {
        String stale = String.join(", ", applied.restartKeys());
        LOG.warn("Beans keep their old values of these until a restart: " + stale);
        needsRestartFor.accept(stale);
      }
      Set<String> keys = applied.keys();
      if (!isStarting && !keys.isEmpty()) {
        LOG.info("Applied a release from Serin that changes " + keys.size() + " of the keys");
        events.execute(() -> publish(new ReleaseAppliedEvent(keys)));
      }
      return Optional.empty();
    } catch (Rejection rejection) {
      return Optional.of(rejection.getMessage());
    }
  }

  private void publish(ReleaseAppliedEvent event) {
    try {
      context.publishEvent(event);
    } catch (RuntimeException failure) {
      LOG.error("A listener of ReleaseAppliedEvent failed", failure);
    }
  }

  private void requireValues(Snapshot snapshot) {
    for (NamespaceStatus namespace : snapshot.namespaces()) {
      if (namespace.source() != Source.NONE || isOptional) {
        continue;
      }
      if (!namespace.rejection().isEmpty()) {
        throw new StartFailure(
            "Serin's release of '"
                + namespace.name()
                + "' was rejected, and no earlier one is cached: "
                + namespace.rejection(),
            "Roll the release back, or publish a good one.");
      }
      throw new StartFailure(
          "Serin gave no values for the namespace '"
              + namespace.name()
              + "', and none are cached. The log above says why.",
          "Check serin.config, serin.app and the access key, and that the namespace is published."
              + " To start without it, import 'optional:serin:'.");
    }
  }

  // A condition that has read a rejected value has chosen beans that the cached values do not fit.
  private void requireNoTraceOfRejection(Snapshot snapshot, Set<String> readEarly) {
    List<String> rejections =
        snapshot.namespaces().stream()
            .map(NamespaceStatus::rejection)
            .filter(reason -> !reason.isEmpty())
            .toList();
    if (rejections.isEmpty()) {
      return;
    }
    Release inUse = Release.of(snapshot);
    inUse.install(context.getEnvironment(), key -> {});
    Set<String> used = inUse.keysChangedSince(peeked);
    used.removeIf(key -> !readEarly.contains(key) || key.startsWith(LogLevelUpdater.PREFIX));
    if (!used.isEmpty()) {
      throw new StartFailure(
          "Serin's release was rejected: "
              + String.join("; ", rejections)
              + ". Spring had already used its "
              + String.join(", ", used)
              + ", so it cannot go on with the earlier one.",
          "Roll the release back, or publish a good one.");
    }
  }

  private static CustomizableThreadFactory daemons() {
    CustomizableThreadFactory threads = new CustomizableThreadFactory("serin-events-");
    threads.setDaemon(true);
    return threads;
  }
}
