package serin.spring;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.context.annotation.Condition;
import org.springframework.core.env.ConfigurableEnvironment;

/** The release that the application started with, and what only another start would change. */
final class StartedWith {
  private static final List<ConfigurationPropertyName> READ_BY_BOOT =
      Stream.of("spring.main", "spring.output", "logging").map(StartedWith::nameOf).toList();
  private static final StackWalker STACK =
      StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE);

  private final Set<ConfigurationPropertyName> readByConditions = ConcurrentHashMap.newKeySet();
  private final Release peeked;
  private Release ofBeans = Release.NONE;
  // What has needed a restart on each branch that the application is on.
  private final Map<String, Set<String>> byBranch = new HashMap<>();

  /** {@code peeked} is the release by which Spring sets up logging and chooses its beans. */
  StartedWith(Release peeked) {
    this.peeked = peeked;
  }

  /** Takes each key that is read before the beans exist, on the thread that reads it. */
  void noteRead(String key) {
    if (STACK.walk(
        frames ->
            frames
                .map(StackWalker.StackFrame::getDeclaringClass)
                .anyMatch(Condition.class::isAssignableFrom))) {
      readByConditions.add(nameOf(key));
    }
  }

  /** Takes the release that the beans get, and returns what of it came too late for Spring. */
  Set<String> start(ConfigurableEnvironment environment, Release release) {
    ofBeans = release;
    Set<String> keys = readOnceAmong(new Change(environment, peeked, release).visibleKeys());
    release.branchesChangedSince(Release.NONE).forEach(branch -> byBranch.put(branch, keys));
    return keys;
  }

  /**
   * Returns what a restart would change, of what {@code next} changes. A rollback to the values
   * that the application still has needs none.
   *
   * @param changed the keys that it changes
   * @param stale the property names and placeholders that beans could not take from it
   * @param branches those of the changed namespaces. Their earlier keys count too, so that a
   *     release beneath a rollout's branch does not pass it as tried
   */
  Set<String> restartKeys(
      ConfigurableEnvironment environment,
      Release next,
      Set<String> changed,
      Set<String> stale,
      Set<String> branches) {
    Set<String> keys = readOnceAmong(changed);
    keys.addAll(stale);
    byBranch.keySet().retainAll(next.branchesChangedSince(Release.NONE));
    branches.forEach(branch -> keys.addAll(byBranch.getOrDefault(branch, Set.of())));
    if (!keys.isEmpty()) {
      Change sincePeek = new Change(environment, peeked, next);
      Change sinceBeans = new Change(environment, ofBeans, next);
      keys.removeIf(
          key ->
              key.contains("${")
                  ? !sinceBeans.affects(key)
                  : !(isReadOnce(nameOf(key)) ? sincePeek : sinceBeans).showsUnder(nameOf(key)));
    }
    branches.forEach(branch -> byBranch.put(branch, keys));
    return keys;
  }

  private Set<String> readOnceAmong(Set<String> keys) {
    return keys.stream()
        .filter(key -> isReadOnce(nameOf(key)))
        .collect(Collectors.toCollection(TreeSet::new));
  }

  private boolean isReadOnce(ConfigurationPropertyName name) {
    return readByConditions.contains(name)
        || (READ_BY_BOOT.stream().anyMatch(prefix -> prefix.isAncestorOf(name))
            && !nameOf(LogLevelUpdater.PREFIX).isAncestorOf(name));
  }

  private static ConfigurationPropertyName nameOf(String key) {
    return ConfigurationPropertyName.adapt(key, '.');
  }
}
