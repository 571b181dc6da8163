package serin.sdk;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import serin.sdk.internal.Text;

/** The winning value of each key, so that a read is one look-up. It never changes. */
final class Index {
  private final Map<String, Value> values = new HashMap<>();
  private final Map<String, Value> variables = new HashMap<>();
  private final Map<String, Layer> layers = new HashMap<>();

  /** Takes the namespaces that have been loaded, with the one that wins first. */
  Index(Settings settings, List<Layer> loaded) {
    add(settings.overrides, 0, values);
    for (Layer layer : loaded) {
      layers.put(Text.lower(layer.name()), layer);
      add(layer.keys(), layers.size(), values);
    }
    add(settings.variables, Value.MISSING.rank, variables);
  }

  Value find(String key) {
    Value value = values.get(key);
    return value != null ? value : variables.getOrDefault(key, Value.MISSING);
  }

  /** A list comes whole from the first place that has it, in either form. */
  Optional<List<String>> list(String key) {
    Value whole = find(key);
    Value item = values.get(key + "[0]");
    if (item == null || whole.rank < item.rank) {
      return Optional.ofNullable(whole.text).map(Conversions::toList);
    }
    List<String> items = new ArrayList<>();
    int rank = item.rank;
    while (item != null && item.rank <= rank) {
      items.add(item.text);
      item = values.get(key + "[" + items.size() + "]");
    }
    return Optional.of(Collections.unmodifiableList(items));
  }

  /** Those of the overrides and the namespaces. */
  Set<String> keys() {
    return values.keySet();
  }

  Optional<Layer> layer(String namespace) {
    return Optional.ofNullable(layers.get(Text.lower(Names.withoutSuffix(namespace))));
  }

  private static void add(Map<String, String> keys, int rank, Map<String, Value> to) {
    keys.forEach((key, text) -> to.putIfAbsent(key, new Value(text, rank)));
  }
}
