package serin.spring;

import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.context.annotation.Condition;
import org.springframework.core.env.ConfigurableEnvironment;

/** The release that the application started with, and what only another start would change. */
final class StartedWith {
  private static final ConfigurationPropertyName SPRING_MAIN =
      ConfigurationPropertyName.of("spring.main");
  private static final StackWalker STACK =
      StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE);

  private final Set<ConfigurationPropertyName> readByConditions = ConcurrentHashMap.newKeySet();
  private Release release = Release.NONE;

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

  void set(Release started) {
    release = started;
  }

  /**
   * Returns what a restart would change, of what {@code next} changes.
   *
   * @param changed the keys that it changes
   * @param stale the property names and placeholders that beans could not take from it
   */
  Set<String> restartKeys(
      ConfigurableEnvironment environment, Release next, Set<String> changed, Set<String> stale) {
    Set<String> keys = new TreeSet<>(stale);
    changed.stream().filter(key -> isReadOnce(nameOf(key))).forEach(keys::add);
    if (!keys.isEmpty()) {
      // A rollback returns to the values that the beans still have.
      Change sinceStart = new Change(environment, release, next);
      keys.removeIf(
          key ->
              key.contains("${")
                  ? !sinceStart.affects(key)
                  : sinceStart.under(nameOf(key)).isEmpty());
    }
    return keys;
  }

  private boolean isReadOnce(ConfigurationPropertyName name) {
    return readByConditions.contains(name) || SPRING_MAIN.isAncestorOf(name);
  }

  private static ConfigurationPropertyName nameOf(String key) {
    return ConfigurationPropertyName.adapt(key, '.');
  }
}
