package serin.sdk;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import serin.sdk.internal.Text;

/** Finds each setting in the first place that has it. A blank one counts as not given. */
final class SettingSources {
  private final Options options;
  private final Map<Path, Map<String, String>> files = new LinkedHashMap<>();
  private final Set<String> knownKeys = new HashSet<>();

  SettingSources(Options options) {
    this.options = options;
    addFile(path("app-properties"), Path.of("app.properties"));
    addFile(path("server-properties"), Path.of("/etc/serin/server.properties"));
  }

  String text(String name) {
    return get(name, String.class, Optional::of, "").orElse("");
  }

  /** Null if it is not set. */
  Path path(String name) {
    return get(name, Path.class, text -> Optional.of(Path.of(text)), "").orElse(null);
  }

  List<String> list(String name) {
    List<?> items =
        get(name, List.class, text -> Optional.of(Conversions.toList(text)), "").orElse(List.of());
    return items.stream().map(String.class::cast).toList();
  }

  <T> Optional<T> get(
      String name, Class<T> type, Function<String, Optional<T>> convert, String expected) {
    String key = "serin." + name;
    knownKeys.add(key);
    if (options.given.containsKey(name)) {
      return Optional.of(type.cast(options.given.get(name)));
    }
    for (Place place : placesOf(key)) {
      String text = place.text == null ? "" : Text.strip(place.text);
      if (!text.isEmpty()) {
        Optional<T> value = convert.apply(text);
        if (value.isEmpty()) {
          throw new IllegalArgumentException(
              place.name + " is " + Text.quote(text) + "; write " + expected);
        }
        return value;
      }
    }
    return Optional.empty();
  }

  /** Call it once every setting has been asked for. */
  void warnOfUnknownKeys() {
    files.forEach(
        (path, keys) ->
            keys.keySet().stream()
                .filter(key -> key.startsWith("serin.") && !knownKeys.contains(key))
                .forEach(
                    key ->
                        Log.warning(
                            Text.quote(key) + " in " + Text.quote(path) + " is not a setting")));
  }

  private record Place(String name, String text) {}

  private List<Place> placesOf(String key) {
    String variable = key.toUpperCase(Locale.ROOT).replace('.', '_').replace('-', '_');
    List<Place> places = new ArrayList<>();
    places.add(new Place(key, options.settings.apply(key)));
    places.add(new Place(variable, options.variables.get(variable)));
    files.forEach(
        (path, keys) -> places.add(new Place(key + " in " + Text.quote(path), keys.get(key))));
    places.add(new Place(key, options.defaults.get(key)));
    return places;
  }

  private void addFile(Path chosen, Path usual) {
    if (chosen != null || Files.exists(usual)) {
      Path path = chosen == null ? usual : chosen;
      files.put(path, LocalFiles.readProperties(path));
    }
  }
}
