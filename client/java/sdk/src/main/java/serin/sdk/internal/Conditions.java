package serin.sdk.internal;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The condition of a file's section, such as {@code prod} or {@code (dev,test)&cloud:kubernetes},
 * and the Spring keys that spell it. A section that always counts has an empty one.
 */
final class Conditions {
  static final String PLATFORM_PREFIX = "cloud:";

  private static final String PROFILE_KEY = "spring.config.activate.on-profile";
  private static final String PLATFORM_KEY = "spring.config.activate.on-cloud-platform";
  private static final Set<String> PROFILE_KEYS =
      Set.of(PROFILE_KEY, "spring.config.activate.onProfile", "spring.profiles");
  private static final Set<String> PLATFORM_KEYS =
      Set.of(PLATFORM_KEY, "spring.config.activate.onCloudPlatform");

  private Conditions() {}

  static boolean isKey(String key) {
    return PROFILE_KEYS.contains(key) || PLATFORM_KEYS.contains(key);
  }

  static String of(Tree document) {
    List<Map.Entry<String, String>> found = new ArrayList<>();
    find(document, "", found);
    return from(found);
  }

  static String from(Iterable<Map.Entry<String, String>> keys) {
    List<String> alternatives = new ArrayList<>();
    String platform = "";
    for (Map.Entry<String, String> key : keys) {
      if (PLATFORM_KEYS.contains(key.getKey())) {
        platform = Text.lower(withoutSpace(key.getValue()));
      } else if (PROFILE_KEYS.contains(key.getKey())) {
        alternatives.add(key.getValue());
      }
    }
    String profiles = withoutSpace(String.join(",", alternatives));
    if (platform.isEmpty()) {
      return profiles;
    }
    String grouped = hasAlternatives(profiles) ? "(" + profiles + ")" : profiles;
    return (grouped.isEmpty() ? "" : grouped + "&") + PLATFORM_PREFIX + platform;
  }

  /** The reverse of {@link #from}. */
  static List<Map.Entry<String, String>> keysOf(String condition) {
    List<Map.Entry<String, String>> asProfiles = List.of(Map.entry(PROFILE_KEY, condition));
    int at = condition.lastIndexOf(PLATFORM_PREFIX);
    if (at < 0) {
      return asProfiles;
    }
    String profiles = condition.substring(0, at).replaceFirst("&$", "");
    if (hasAlternatives(profiles)) {
      profiles = profiles.replaceAll("^\\(|\\)$", "");
    }
    List<Map.Entry<String, String>> keys = new ArrayList<>();
    if (!profiles.isEmpty()) {
      keys.add(Map.entry(PROFILE_KEY, profiles));
    }
    keys.add(Map.entry(PLATFORM_KEY, condition.substring(at + PLATFORM_PREFIX.length())));
    return from(keys).equals(condition) ? keys : asProfiles;
  }

  static String withoutSpace(String text) {
    return text.replaceAll("\\s", "");
  }

  private static boolean hasAlternatives(String profiles) {
    return profiles.contains(",") || profiles.contains("|");
  }

  private static void find(Tree mapping, String path, List<Map.Entry<String, String>> found) {
    for (Map.Entry<String, Tree> member : mapping.members().entrySet()) {
      String key = path + member.getKey();
      Tree value = member.getValue();
      if (value.isMapping()) {
        if (PROFILE_KEY.startsWith(key + ".")) {
          find(value, key + ".", found);
        }
      } else if (isKey(key)) {
        if (!value.scalar().isEmpty()) {
          found.add(Map.entry(key, value.scalar()));
        }
        value.items().forEach(item -> found.add(Map.entry(key, item.scalar())));
      }
    }
  }
}
