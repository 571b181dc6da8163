package serin.sdk;

/**
 * A change in what the getters give for a key.
 *
 * @param key the key
 * @param oldValue null if the key was added
 * @param newValue null if the key was deleted
 */
public record Change(String key, String oldValue, String newValue) {
  /** What happened to a key. */
  public enum Kind {
    ADDED,
    MODIFIED,
    DELETED
  }

  public Kind kind() {
    if (oldValue == null) {
      return Kind.ADDED;
    }
    return newValue == null ? Kind.DELETED : Kind.MODIFIED;
  }

  /** Leaves out the values, which may be secret. */
  @Override
  public String toString() {
    return kind() + " " + key;
  }
}
