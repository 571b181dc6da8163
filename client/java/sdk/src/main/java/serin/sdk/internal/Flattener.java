package serin.sdk.internal;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;

/** Puts the scalars of YAML or JSON under keys such as {@code a.b[0].c}. */
public final class Flattener {
  private static final int MOST_KEY_BYTES = 1024;
  private static final int MOST_KEYS = 250_000;
  private static final int MOST_BYTES = 32 << 20;

  private final Map<String, String> keys = new LinkedHashMap<>();

  /** Those of the keys that have an index in them, to find a list's items by. */
  private final TreeSet<String> indexed = new TreeSet<>();

  private final Set<String> emptyMappings = new TreeSet<>();

  private long leaves;
  private long bytes;

  private Flattener() {}

  /**
   * Flattens a text, in its own order. A later YAML document overrides an earlier one key by key,
   * and replaces a list whole. One with a condition counts only if the profiles meet it.
   */
  public static Flattened flatten(Format format, String file, Profiles active)
      throws FormatException {
    String text = Text.withoutByteOrderMark(file);
    if (format == Format.OTHER || Text.strip(text).isEmpty()) {
      return new Flattened(Map.of(), Set.of());
    }
    boolean isYaml = format == Format.YAML;
    List<Tree> all = isYaml ? YamlTrees.read(text) : List.of(JsonTrees.read(text));
    // A bare scalar has no key to go under.
    List<Tree> documents = all.stream().filter(document -> !document.isLeaf()).toList();
    Flattener flattener = new Flattener();
    for (Tree document : documents) {
      flattener.measure("", document);
    }
    Profiles counting = isYaml ? active.withGroups(springKeys(documents)) : active;
    Set<String> leftOut = new TreeSet<>();
    for (Tree document : documents) {
      String condition = isYaml ? Conditions.of(document) : "";
      if (counting.meet(condition)) {
        flattener.add("", document, !condition.isEmpty());
      } else {
        leftOut.add(condition);
      }
    }
    return new Flattened(flattener.keys, leftOut, flattener.emptyMappings);
  }

  private static Map<String, String> springKeys(List<Tree> documents) {
    Flattener base = new Flattener();
    for (Tree document : documents) {
      if (Conditions.of(document).isEmpty()) {
        document.members().entrySet().stream()
            .filter(member -> member.getKey().startsWith("spring"))
            .forEach(member -> base.add(member.getKey(), member.getValue(), false));
      }
    }
    return base.keys;
  }

  /** Each leaf repeats its whole path, so a small text can flatten to a huge one. */
  private void measure(String key, Tree tree) throws FormatException {
    int keyBytes = Text.utf8Length(key);
    FormatException.checkLimit("bytes in a key", keyBytes, MOST_KEY_BYTES);
    if (tree.isLeaf()) {
      bytes += keyBytes + Text.utf8Length(tree.scalar());
      FormatException.checkLimit("flattened keys", ++leaves, MOST_KEYS);
      FormatException.checkLimit("flattened bytes", bytes, MOST_BYTES);
    }
    for (int i = 0; i < tree.items().size(); i++) {
      measure(key + "[" + i + "]", tree.items().get(i));
    }
    for (Map.Entry<String, Tree> member : tree.members().entrySet()) {
      measure(path(key, member.getKey()), member.getValue());
    }
  }

  private void add(String key, Tree tree, boolean skipCondition) {
    if (!tree.isMapping()) {
      dropList(key);
    }
    if (tree.isLeaf()) {
      keys.put(key, tree.scalar());
      if (tree.isMapping()) {
        emptyMappings.add(key);
      } else {
        emptyMappings.remove(key);
      }
      if (key.contains("[")) {
        indexed.add(key);
      }
      return;
    }
    keys.remove(key);
    indexed.remove(key);
    for (int i = 0; i < tree.items().size(); i++) {
      add(key + "[" + i + "]", tree.items().get(i), skipCondition);
    }
    for (Map.Entry<String, Tree> member : tree.members().entrySet()) {
      String path = path(key, member.getKey());
      if (!skipCondition || member.getValue().isMapping() || !Conditions.isKey(path)) {
        add(path, member.getValue(), skipCondition);
      }
    }
  }

  /** Otherwise a shorter list in a later document would keep the earlier one's tail. */
  private void dropList(String key) {
    String first = indexed.ceiling(key + "[0]");
    if (first != null && first.startsWith(key + "[0]")) {
      // The backslash is the character after the bracket.
      SortedSet<String> items = indexed.subSet(key + "[", key + "\\");
      items.forEach(keys::remove);
      items.clear();
    }
  }

  private static String path(String parent, String name) {
    return parent.isEmpty() ? name : parent + "." + name;
  }
}
