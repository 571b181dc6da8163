package serin.sdk.internal;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;

/**
 * Properties, divided into their sections for Spring's profiles. As a namespace's keys, a section
 * is {@code %prod}, whose value is {@code #--- 1} for the first, and its own keys after {@code
 * %prod.}.
 */
public final class Sections {
  static final String BEFORE_NUMBER = "#--- ";

  private static final Pattern NUMBER = Pattern.compile(BEFORE_NUMBER + "\\s*[-+]?\\d{1,9}\\s*");

  /** The keys outside every section. */
  final SortedMap<String, String> base = new TreeMap<>(Text.BYTE_ORDER);

  /** Each section's keys by its condition, in the file's order. */
  final Map<String, SortedMap<String, String>> byCondition = new LinkedHashMap<>();

  public Sections(Map<String, String> keys) {
    List<Map.Entry<String, String>> openers = new ArrayList<>();
    keys.entrySet().stream().filter(Sections::opensSection).forEach(openers::add);
    openers.sort(
        Comparator.comparingInt(Sections::numberOf)
            .thenComparing(Map.Entry::getKey, Text.BYTE_ORDER));
    for (Map.Entry<String, String> opener : openers) {
      byCondition.put(opener.getKey().substring(1), new TreeMap<>(Text.BYTE_ORDER));
    }
    keys.entrySet().stream()
        .filter(entry -> !opensSection(entry))
        .forEach(entry -> place(entry.getKey(), entry.getValue()));
  }

  /** Returns the keys outside the sections, with those of each section that counts laid over. */
  public Flattened flatten(Profiles active) {
    Profiles counting = byCondition.isEmpty() ? active : active.withGroups(base);
    SortedMap<String, String> keys = new TreeMap<>(base);
    Set<String> leftOut = new TreeSet<>();
    byCondition.forEach(
        (condition, own) -> {
          if (counting.meet(condition)) {
            keys.putAll(own);
          } else {
            leftOut.add(condition);
          }
        });
    return new Flattened(new LinkedHashMap<>(keys), leftOut);
  }

  private void place(String key, String value) {
    int dot = key.startsWith("%") ? key.indexOf('.') : -1;
    Map<String, String> section = dot < 0 ? null : byCondition.get(key.substring(1, dot));
    if (section == null) {
      base.put(key, value);
    } else {
      section.put(key.substring(dot + 1), value);
    }
  }

  private static boolean opensSection(Map.Entry<String, String> entry) {
    String key = entry.getKey();
    return key.length() > 1
        && key.startsWith("%")
        && !key.contains(".")
        && NUMBER.matcher(entry.getValue()).matches();
  }

  private static int numberOf(Map.Entry<String, String> opener) {
    return Integer.parseInt(opener.getValue().substring(BEFORE_NUMBER.length()).strip());
  }
}
