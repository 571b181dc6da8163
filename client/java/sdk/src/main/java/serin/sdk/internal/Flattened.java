package serin.sdk.internal;

import java.util.Map;
import java.util.Set;

/**
 * The keys that a namespace gives a reader.
 *
 * @param keys in the order in which to show them
 * @param leftOut the conditions of the profiles' sections that did not count
 */
public record Flattened(Map<String, String> keys, Set<String> leftOut) {}
