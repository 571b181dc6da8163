package serin.sdk.internal;

import java.io.IOException;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;

/** Converts between a properties file and a namespace's keys. See {@link Sections}. */
public final class PropertiesFile {
  private PropertiesFile() {}

  public static Map<String, String> parse(String text) throws FormatException {
    List<String> parts = splitAtDividers(text);
    if (parts.size() == 1) {
      return load(text);
    }
    Map<String, String> keys = new HashMap<>();
    Map<String, String> conditionOfKey = new HashMap<>();
    int sections = 0;
    for (String part : parts) {
      Map<String, String> own = load(part);
      String condition = Conditions.from(own.entrySet());
      if (condition.contains(".")) {
        throw new FormatException(
            "the profile " + Text.quote(condition) + " has a dot in its name; rename it");
      }
      if (!condition.isEmpty()) {
        keys.put("%" + condition, Sections.BEFORE_NUMBER + ++sections);
        own.keySet().removeIf(Conditions::isKey);
      }
      for (Map.Entry<String, String> entry : own.entrySet()) {
        String key = entry.getKey();
        if (!condition.isEmpty()) {
          conditionOfKey.put(key, condition);
        } else if (conditionOfKey.containsKey(key)) {
          // As keys, a profile's section always wins, so a file that says otherwise cannot be kept.
          throw new FormatException(
              ("the section of profile %s sets %s in vain, since a later section for every profile"
                      + " sets it too; move that one to the top")
                  .formatted(Text.quote(conditionOfKey.get(key)), Text.quote(key)));
        }
        keys.put(condition.isEmpty() ? key : "%" + condition + "." + key, entry.getValue());
      }
    }
    return keys;
  }

  /** Writes keys sorted, and escapes only what must be, unlike {@link Properties#store}. */
  public static String write(Map<String, String> keys) {
    Sections sections = new Sections(keys);
    StringBuilder text = new StringBuilder();
    write(sections.base.entrySet(), text);
    sections.byCondition.forEach(
        (condition, own) -> {
          text.append("#---\n");
          write(Conditions.keysOf(condition), text);
          write(own.entrySet(), text);
        });
    return text.toString();
  }

  private static void write(Iterable<Map.Entry<String, String>> entries, StringBuilder text) {
    for (Map.Entry<String, String> entry : entries) {
      escape(entry.getKey(), "\\ =:", "#!", text).append('=');
      escape(entry.getValue(), "\\", " ", text).append('\n');
    }
  }

  private static StringBuilder escape(
      String part, String special, String specialFirst, StringBuilder text) {
    for (int i = 0; i < part.length(); i++) {
      char c = part.charAt(i);
      if (Character.isISOControl(c) || c == 0x2028 || c == 0x2029 || c == 0xFEFF) {
        text.append(Text.escape(c));
      } else {
        boolean isSpecial = special.indexOf(c) >= 0 || (i == 0 && specialFirst.indexOf(c) >= 0);
        text.append(isSpecial ? "\\" : "").append(c);
      }
    }
    return text;
  }

  private static List<String> splitAtDividers(String text) {
    List<String> parts = new ArrayList<>();
    StringBuilder part = new StringBuilder();
    boolean isContinued = false;
    for (String line : text.lines().toList()) {
      if (!isContinued && List.of("#---", "!---").contains(line.stripTrailing())) {
        parts.add(part.toString());
        part.setLength(0);
      } else {
        part.append(line).append('\n');
      }
      isContinued = line.endsWith("\\") && !line.startsWith("#");
    }
    parts.add(part.toString());
    return parts;
  }

  /** Keeps the file's order, which {@link Properties} shows only to its put method. */
  private static Map<String, String> load(String text) throws FormatException {
    Map<String, String> keys = new LinkedHashMap<>();
    @SuppressWarnings("serial")
    Properties collector =
        new Properties() {
          @Override
          public synchronized Object put(Object key, Object value) {
            return keys.put((String) key, (String) value);
          }
        };
    try {
      collector.load(new StringReader(text));
    } catch (IOException | IllegalArgumentException e) {
      throw new FormatException(
          "\\u must be followed by four hex digits; write a backslash as \\\\");
    }
    return keys;
  }
}
