package serin.sdk;

import java.util.List;

/**
 * One step of the configuration. Each event of a listener starts from the values at which its last
 * one ended.
 *
 * @param changes those that the listener asked for, sorted by key
 * @param namespaces those whose content changed, or that were deleted on the server or came back
 * @param before the configuration before the step
 * @param after the configuration after it
 */
public record ChangeEvent(
    List<Change> changes, List<String> namespaces, Snapshot before, Snapshot after) {}
