package serin.sdk.internal;

import java.util.List;
import java.util.Map;

/** A YAML or JSON value. An alias shares the tree of its anchor. */
record Tree(Kind kind, String scalar, List<Tree> items, Map<String, Tree> members) {
  static final int MOST_LEVELS = 100;

  enum Kind {
    SCALAR,
    LIST,
    MAPPING
  }

  static Tree scalar(String text) {
    return new Tree(Kind.SCALAR, text, List.of(), Map.of());
  }

  static Tree list(List<Tree> items) {
    return new Tree(Kind.LIST, "", items, Map.of());
  }

  static Tree mapping(Map<String, Tree> members) {
    return new Tree(Kind.MAPPING, "", List.of(), members);
  }

  boolean isLeaf() {
    return items.isEmpty() && members.isEmpty();
  }

  boolean isMapping() {
    return kind == Kind.MAPPING;
  }
}
