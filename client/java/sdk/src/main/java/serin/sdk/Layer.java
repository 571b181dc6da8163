package serin.sdk;

import static java.util.stream.Collectors.joining;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import serin.sdk.internal.Flattened;
import serin.sdk.internal.Flattener;
import serin.sdk.internal.Format;
import serin.sdk.internal.FormatException;
import serin.sdk.internal.PropertiesFile;
import serin.sdk.internal.Sections;
import serin.sdk.internal.Text;

/**
 * One namespace's view, and the keys that it gives the application.
 *
 * @param values the keys, without those of empty mappings
 * @param warning empty, unless the client has no profile and the namespace has sections for some
 */
record Layer(
    String name, View view, Map<String, String> keys, Map<String, String> values, String warning) {
  static Layer of(String name, View view, Settings settings) throws FormatException {
    Flattened flat = flatten(Format.of(name), view, settings);
    String warning = "";
    if (settings.flatten && settings.profiles.isEmpty() && !flat.leftOut().isEmpty()) {
      String conditions = flat.leftOut().stream().limit(8).map(Text::quote).collect(joining(", "));
      warning =
          ("no profile is active, so %s is read without its sections for %s; name the active ones"
                  + " in SERIN_PROFILES")
              .formatted(name, conditions);
    }
    Map<String, String> values = flat.keys();
    if (!flat.emptyMappings().isEmpty()) {
      values = new LinkedHashMap<>(values);
      flat.emptyMappings().forEach(values::remove);
    }
    return new Layer(
        name,
        view,
        Collections.unmodifiableMap(flat.keys()),
        Collections.unmodifiableMap(values),
        warning);
  }

  private static Flattened flatten(Format format, View view, Settings settings)
      throws FormatException {
    String content = settings.flatten ? view.values().getOrDefault(View.CONTENT, "") : "";
    try {
      return format == Format.PROPERTIES
          ? new Sections(view.values()).flatten(settings.activeProfiles)
          : Flattener.flatten(format, content, settings.activeProfiles);
    } catch (LinkageError e) {
      throw new FormatException(
          "the library that reads " + format + " is missing or too old: " + e);
    }
  }

  String file() {
    return Format.of(name) == Format.PROPERTIES
        ? PropertiesFile.write(view.values())
        : view.values().getOrDefault(View.CONTENT, "");
  }

  /** Leaves out the values, which may be secret. */
  @Override
  public String toString() {
    return name;
  }
}
