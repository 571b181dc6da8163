package serin.sdk;

import java.util.List;
import java.util.Map;

/** All that is served for one namespace. A file's text is under {@link #CONTENT}. */
record View(String id, List<String> releases, Map<String, String> values, boolean hasSecrets) {
  static final String CONTENT = "content";

  /** Leaves out the values, which may be secret. */
  @Override
  public String toString() {
    return id;
  }
}
