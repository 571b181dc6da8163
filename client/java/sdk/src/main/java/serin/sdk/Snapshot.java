package serin.sdk;

import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/**
 * The whole configuration at one moment. It never changes, and may outlive its client. Use one to
 * read several keys that must come from the same release.
 */
public final class Snapshot extends ConfigReader {
  private final Index index;
  private final List<NamespaceStatus> namespaces;
  private final BooleanSupplier superseded;
  private final Consumer<String> onRestartNeeded;

  Snapshot(Index index, List<NamespaceStatus> namespaces) {
    this(index, namespaces, () -> false, what -> {});
  }

  Snapshot(
      Index index,
      List<NamespaceStatus> namespaces,
      BooleanSupplier superseded,
      Consumer<String> onRestartNeeded) {
    this.index = index;
    this.namespaces = List.copyOf(namespaces);
    this.superseded = superseded;
    this.onRestartNeeded = onRestartNeeded;
  }

  /**
   * Returns one namespace's own keys, or none if it has not been loaded. YAML and JSON keep the
   * file's order, and properties are sorted. An empty mapping gives no key, as in Spring. The map
   * is immutable, and is the same instance for as long as the namespace's view is.
   */
  public Map<String, String> values(String namespace) {
    return index.layer(namespace).map(Layer::values).orElse(Map.of());
  }

  /**
   * For a slow validator: whether a later release has arrived while it was judging this one. It may
   * then throw {@link TryAgainException}, to go straight to that.
   */
  public boolean superseded() {
    return superseded.getAsBoolean();
  }

  /**
   * For a validator that accepts this candidate: says that some of its changes take effect only at
   * the next start. A rollout then waits for a client that has started with them.
   *
   * @param keys names them, without their values
   */
  public void needsRestartFor(String keys) {
    onRestartNeeded.accept(keys);
  }

  @Override
  public List<NamespaceStatus> namespaces() {
    return namespaces;
  }

  @Override
  Index index() {
    return index;
  }

  /** Leaves out the values, which may be secret. */
  @Override
  public String toString() {
    return "Snapshot"
        + namespaces.stream().map(status -> status.name() + "@" + status.viewId()).toList();
  }
}
