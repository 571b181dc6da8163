package serin.sdk.internal;

import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/** A reader's active Spring profiles, and its cloud platform. */
public final class Profiles {
  private final Set<String> active;
  private final boolean namesAProfile;

  private Profiles(Set<String> active) {
    this.active = active;
    namesAProfile = active.stream().anyMatch(name -> !name.startsWith(Conditions.PLATFORM_PREFIX));
  }

  /** Tells the platform by the same environment variables as Spring. */
  public static Profiles of(Collection<String> names, Map<String, String> variables) {
    Set<String> active = new HashSet<>(names);
    if (variables.containsKey("KUBERNETES_SERVICE_HOST")
        && variables.containsKey("KUBERNETES_SERVICE_PORT")) {
      active.add(Conditions.PLATFORM_PREFIX + "kubernetes");
    }
    return new Profiles(active);
  }

  /** Adds the groups and inclusions that the keys name. A reader with no profile gains none. */
  Profiles withGroups(Map<String, String> keys) {
    if (!namesAProfile) {
      return this;
    }
    SortedMap<String, String> sorted = new TreeMap<>(keys);
    Set<String> all = new HashSet<>();
    Deque<String> next = new ArrayDeque<>(active);
    addNames(sorted, "spring.profiles.include", next);
    while (!next.isEmpty()) {
      String name = next.remove();
      if (all.add(name)) {
        addNames(sorted, "spring.profiles.group." + name, next);
      }
    }
    return new Profiles(all);
  }

  /** A condition has names, !, &amp;, |, commas and parentheses. With no profile, default holds. */
  boolean meet(String condition) {
    return condition.isEmpty() || new Evaluation(condition).any(0);
  }

  /** The key has its names with commas, or as a list. */
  private static void addNames(SortedMap<String, String> keys, String key, Deque<String> names) {
    String items = String.join(",", keys.subMap(key + "[", key + "\\").values());
    for (String name :
        Conditions.withoutSpace(keys.getOrDefault(key, "") + "," + items).split(",")) {
      if (!name.isEmpty()) {
        names.add(name);
      }
    }
  }

  private final class Evaluation {
    private final String condition;
    private int at;

    Evaluation(String condition) {
      this.condition = condition;
    }

    boolean any(int depth) {
      boolean met = all(depth);
      while (take('|') || take(',')) {
        met |= all(depth);
      }
      return met;
    }

    private boolean all(int depth) {
      boolean met = one(depth);
      while (take('&')) {
        met &= one(depth);
      }
      return met;
    }

    private boolean one(int depth) {
      boolean negated = false;
      while (take('!')) {
        negated = !negated;
      }
      if (depth < Tree.MOST_LEVELS && take('(')) {
        boolean met = any(depth + 1);
        take(')');
        return met != negated;
      }
      int begin = at;
      while (at < condition.length() && "!&|,()".indexOf(condition.charAt(at)) < 0) {
        at++;
      }
      String name = condition.substring(begin, at);
      return (active.contains(name) || (name.equals("default") && !namesAProfile)) != negated;
    }

    private boolean take(char operator) {
      if (at == condition.length() || condition.charAt(at) != operator) {
        return false;
      }
      at++;
      return true;
    }
  }
}
