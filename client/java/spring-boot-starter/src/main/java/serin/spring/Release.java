package serin.spring;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.core.env.AbstractEnvironment;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.MutablePropertySources;
import org.springframework.core.env.PropertySource;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.util.StringUtils;
import serin.sdk.Snapshot;

/**
 * Serin's values as Spring sees them: a property source for each namespace, so that a list comes
 * whole from one of them.
 *
 * @param origins by namespace, the resource names of the releases that its values come from
 */
record Release(Map<String, Map<String, String>> namespaces, Map<String, List<String>> origins) {
  static final Release NONE = new Release(Map.of(), Map.of());

  private static final String SOURCE_PREFIX = "serin:";
  private static final Pattern BRANCH =
      Pattern.compile("(.*/namespaces/[^/]+/branches/[^/]+)/releases/\\d+");

  static Release of(Snapshot snapshot) {
    Map<String, Map<String, String>> namespaces = new LinkedHashMap<>();
    snapshot.namespaces().forEach(ns -> namespaces.put(ns.name(), snapshot.values(ns.name())));
    Map<String, List<String>> origins = new LinkedHashMap<>();
    snapshot.namespaces().forEach(ns -> origins.put(ns.name(), ns.releases()));
    // A release must not change how releases are loaded or judged.
    return new Release(namespaces, origins).without("serin.");
  }

  Release without(String prefix) {
    Map<String, Map<String, String>> kept = new LinkedHashMap<>();
    namespaces.forEach((name, values) -> kept.put(name, new LinkedHashMap<>(values)));
    kept.values()
        .forEach(
            values ->
                values.keySet().removeIf(key -> StringUtils.startsWithIgnoreCase(key, prefix)));
    return new Release(kept, origins);
  }

  /** Puts the values below the environment variables, and above every file. */
  void install(ConfigurableEnvironment environment, Consumer<String> onRead) {
    MutablePropertySources sources = environment.getPropertySources();
    String above = StandardEnvironment.SYSTEM_ENVIRONMENT_PROPERTY_SOURCE_NAME;
    for (var namespace : namespaces.entrySet()) {
      String name = SOURCE_PREFIX + namespace.getKey();
      PropertySource<?> source = new Source(name, namespace.getValue(), onRead);
      if (sources.contains(name)) {
        sources.replace(name, source);
      } else if (sources.contains(above)) {
        sources.addAfter(above, source);
      } else {
        sources.addLast(source);
      }
      above = name;
    }
  }

  /** A copy of the environment as it would be with these values. */
  ConfigurableEnvironment preview(ConfigurableEnvironment environment) {
    ConfigurableEnvironment copy = new AbstractEnvironment() {};
    environment.getPropertySources().stream()
        .filter(
            source -> !ConfigurationPropertySources.isAttachedConfigurationPropertySource(source))
        .map(
            source ->
                source.getName().startsWith(SOURCE_PREFIX)
                    ? new MapPropertySource(source.getName(), Map.of())
                    : source)
        .forEach(copy.getPropertySources()::addLast);
    install(copy, key -> {});
    ConfigurationPropertySources.attach(copy);
    return copy;
  }

  /**
   * The branches that it is on, in the namespaces whose releases are not those of {@code before}.
   */
  Set<String> branchesChangedSince(Release before) {
    return origins.entrySet().stream()
        .filter(ns -> !ns.getValue().equals(before.origins.get(ns.getKey())))
        .flatMap(ns -> ns.getValue().stream())
        .map(BRANCH::matcher)
        .filter(Matcher::matches)
        .map(name -> name.group(1))
        .collect(Collectors.toSet());
  }

  /** The keys that any namespace has added, changed or removed. */
  Set<String> keysChangedSince(Release before) {
    Set<String> keys = new TreeSet<>();
    namespaces.forEach(
        (name, now) -> {
          Map<String, String> then = before.namespaces.getOrDefault(name, Map.of());
          Stream.concat(then.keySet().stream(), now.keySet().stream())
              .filter(key -> !Objects.equals(then.get(key), now.get(key)))
              .forEach(keys::add);
        });
    return keys;
  }

  private static final class Source extends MapPropertySource {
    private final Consumer<String> onRead;

    Source(String name, Map<String, String> values, Consumer<String> onRead) {
      super(name, Collections.unmodifiableMap(values));
      this.onRead = onRead;
    }

    @Override
    public Object getProperty(String key) {
      onRead.accept(key);
      return super.getProperty(key);
    }
  }
}
