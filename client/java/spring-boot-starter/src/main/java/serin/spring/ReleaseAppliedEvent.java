package serin.spring;

import java.util.Set;

/**
 * Published once a release has reached the environment and the beans. Listeners are called in
 * order, on a thread of their own.
 *
 * @param keys those whose values were added, changed or removed, directly or through a placeholder
 */
public record ReleaseAppliedEvent(Set<String> keys) {}
