package serin.sdk.internal;

import java.util.Map;
import java.util.Set;

/**
 * The keys that a namespace gives a reader.
 *
 * @param keys in the order in which to show them
 * @param leftOut the conditions of the profiles' sections that did not count
 * @param emptyMappings those of the keys whose value was {@code {}}
 */
public record Flattened(Map<String, String> keys, Set<String> leftOut, Set<String> emptyMappings) {
  Flattened(Map<String, String> keys, Set<String> leftOut) {
    this(keys, leftOut, Set.of());
  }
}
