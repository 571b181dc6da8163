package serin.sdk;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import serin.sdk.internal.Text;

/**
 * The getters of {@link SerinClient} and {@link Snapshot}. They are thread-safe, take no lock and
 * do no I/O.
 *
 * <p>A key is looked for in the overrides, each namespace in order, and the environment variables.
 * If it is missing, or its value is not of the type, a getter gives its fallback or nothing. All
 * but {@code getString} ignore white space around the value.
 */
public abstract sealed class ConfigReader permits SerinClient, Snapshot {
  ConfigReader() {}

  abstract Index index();

  /** Returns the state of each namespace, in the order of the options. */
  public abstract List<NamespaceStatus> namespaces();

  /** Returns the worst of the namespaces' sources. */
  public final Source source() {
    return namespaces().stream().map(NamespaceStatus::source).min(Source::compareTo).orElseThrow();
  }

  public final Optional<String> getString(String key) {
    return Optional.ofNullable(index().find(key).text);
  }

  public final String getString(String key, String fallback) {
    String text = index().find(key).text;
    return text == null ? fallback : text;
  }

  /** Reads a decimal integer of 32 bits. */
  public final OptionalInt getInt(String key) {
    return index().find(key).asInt();
  }

  public final int getInt(String key, int fallback) {
    return getInt(key).orElse(fallback);
  }

  /** Reads a decimal integer of 64 bits. */
  public final OptionalLong getLong(String key) {
    return index().find(key).asLong();
  }

  public final long getLong(String key, long fallback) {
    return getLong(key).orElse(fallback);
  }

  /** Reads a finite number, with "." for the point in any locale. */
  public final OptionalDouble getDouble(String key) {
    return index().find(key).asDouble();
  }

  public final double getDouble(String key, double fallback) {
    return getDouble(key).orElse(fallback);
  }

  /** Reads true, yes, on or 1; or false, no, off or 0. Letter case does not matter. */
  public final Optional<Boolean> getBoolean(String key) {
    return index().find(key).asBoolean();
  }

  public final boolean getBoolean(String key, boolean fallback) {
    return getBoolean(key).orElse(fallback);
  }

  /** Reads whole milliseconds from 250ms, 1.5s or 2d3h4m. A bare number is milliseconds. */
  public final Optional<Duration> getDuration(String key) {
    return index().find(key).asDuration();
  }

  public final Duration getDuration(String key, Duration fallback) {
    return getDuration(key).orElse(fallback);
  }

  /** Reads key[0], key[1] and so on, or else the value split at commas, without empty parts. */
  public final Optional<List<String>> getList(String key) {
    return index().list(key);
  }

  public final List<String> getList(String key, List<String> fallback) {
    return getList(key).orElse(fallback);
  }

  /**
   * Returns a namespace as a file: the exact text of YAML, JSON, XML or text, or properties sorted
   * by key. Empty if it has not been loaded.
   */
  public final Optional<String> getFile(String namespace) {
    return index().layer(namespace).map(Layer::file);
  }

  /** Returns the keys of the overrides and the namespaces, sorted. */
  public final List<String> keys() {
    return keys("");
  }

  public final List<String> keys(String prefix) {
    return index().keys().stream()
        .filter(key -> key.startsWith(prefix))
        .sorted(Text.BYTE_ORDER)
        .toList();
  }
}
