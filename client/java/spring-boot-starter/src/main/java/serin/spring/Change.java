package serin.spring;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.env.RandomValuePropertySource;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.EnumerablePropertySource;
import org.springframework.core.env.PropertySource;

/** What going from one release to another would do to an application's properties. */
final class Change {
  private final ConfigurableEnvironment before;
  private final ConfigurableEnvironment after;
  private final Set<String> keys;
  private final List<ConfigurationPropertyName> names;

  Change(ConfigurableEnvironment environment, Release from, Release to) {
    before = repeatable(from.preview(environment));
    after = repeatable(to.preview(environment));
    keys = to.keysChangedSince(from);
    keysWithPlaceholders().stream().filter(this::differs).forEach(keys::add);
    names = keys.stream().map(key -> ConfigurationPropertyName.adapt(key, '.')).toList();
  }

  /** The changed keys that no other source hides. */
  Set<String> visibleKeys() {
    return keys.stream().filter(this::differs).collect(Collectors.toCollection(TreeSet::new));
  }

  /** The changed names that are {@code prefix}, or below it. */
  List<ConfigurationPropertyName> under(ConfigurationPropertyName prefix) {
    return names.stream().filter(name -> prefix.equals(name) || prefix.isAncestorOf(name)).toList();
  }

  /** Whether anything at or below {@code prefix} would read differently. */
  boolean showsUnder(ConfigurationPropertyName prefix) {
    // A list comes whole from one source, so an equal element may yet shorten it.
    return keys.stream()
        .filter(key -> key.contains("[") || differs(key))
        .map(key -> ConfigurationPropertyName.adapt(key, '.'))
        .anyMatch(name -> prefix.equals(name) || prefix.isAncestorOf(name));
  }

  /** Whether the placeholders in {@code text} would resolve differently. */
  boolean affects(String text) {
    return differs(environment -> environment.resolvePlaceholders(text));
  }

  private boolean differs(String key) {
    return differs(environment -> environment.getProperty(key));
  }

  private boolean differs(Function<ConfigurableEnvironment, String> read) {
    return !Objects.equals(resolve(read, before), resolve(read, after));
  }

  // A placeholder that refers to itself matters only to a bean that uses it.
  private static String resolve(
      Function<ConfigurableEnvironment, String> read, ConfigurableEnvironment environment) {
    try {
      return read.apply(environment);
    } catch (IllegalArgumentException circular) {
      return circular.getMessage();
    }
  }

  private List<String> keysWithPlaceholders() {
    List<String> found = new ArrayList<>();
    for (PropertySource<?> source : after.getPropertySources()) {
      if (source instanceof EnumerablePropertySource<?> listed) {
        for (String key : listed.getPropertyNames()) {
          if (listed.getProperty(key) instanceof CharSequence text
              && text.toString().contains("${")) {
            found.add(key);
          }
        }
      }
    }
    return found;
  }

  // Otherwise ${random.uuid} would change with every release.
  private static ConfigurableEnvironment repeatable(ConfigurableEnvironment environment) {
    environment.getPropertySources().remove(RandomValuePropertySource.RANDOM_PROPERTY_SOURCE_NAME);
    environment.setIgnoreUnresolvableNestedPlaceholders(true);
    return environment;
  }
}
