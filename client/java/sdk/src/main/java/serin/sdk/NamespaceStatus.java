package serin.sdk;

import java.util.List;

/**
 * The state of one namespace. Text that does not apply is empty.
 *
 * @param name as in the options, without any ".properties"
 * @param source where the values in use came from
 * @param viewId the view in use
 * @param releases the resource names of the releases that the view is made of
 * @param rejection why the service's current release was rejected
 * @param trouble why the service's current release could not be tried yet
 * @param deleted whether the service no longer has the namespace; its last values stay in use
 * @param hasSecrets whether the values may include secrets, and so should not be logged
 */
public record NamespaceStatus(
    String name,
    Source source,
    String viewId,
    List<String> releases,
    String rejection,
    String trouble,
    boolean deleted,
    boolean hasSecrets) {}
