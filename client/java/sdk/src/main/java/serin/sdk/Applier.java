package serin.sdk;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import serin.sdk.Validation.Failure;
import serin.sdk.internal.FormatException;

/** Puts views to use if they pass validation, and publishes what is in use. */
final class Applier {
  private final Settings settings;
  private final List<Namespace> namespaces;
  private final Validation validation;
  private final Consumer<Snapshot> publisher;
  private Index index;

  /** Whether updates have arrived that have not been taken in yet. */
  volatile BooleanSupplier superseded = () -> false;

  Applier(
      Settings settings,
      List<Namespace> namespaces,
      Validation validation,
      Consumer<Snapshot> publisher) {
    this.settings = settings;
    this.namespaces = namespaces;
    this.validation = validation;
    this.publisher = publisher;
    index = new Index(settings, List.of());
  }

  void publish() {
    publisher.accept(new Snapshot(index, namespaces.stream().map(Namespace::status).toList()));
  }

  /** Puts to use as many of the views as pass, and returns why each other failed. */
  Map<Namespace, Failure> apply(Map<Namespace, View> views, Source source) {
    Map<Namespace, Failure> failures = new LinkedHashMap<>();
    Map<Namespace, Layer> layers = new LinkedHashMap<>();
    views.forEach(
        (namespace, view) -> {
          try {
            layers.put(namespace, Layer.of(namespace.name, view, settings));
          } catch (FormatException e) {
            failures.put(namespace, new Failure(e.getMessage(), false));
          }
        });
    // One at a time only if they fail together, so that a bad release is not blamed on a good one.
    Failure together = layers.size() > 1 ? applyTogether(layers, source) : null;
    if (layers.size() > 1 && together == null) {
      return failures;
    }
    // A view that is applied may be what another lacked, so the rest are then tried again.
    do {
      layers.forEach(
          (namespace, layer) ->
              failures.compute(
                  namespace, (key, last) -> applyTogether(Map.of(namespace, layer), source)));
    } while (layers.keySet().retainAll(failures.keySet()));
    // While nothing is in use, each may have failed alone only for want of the others.
    if (together != null && namespaces.stream().allMatch(namespace -> namespace.layer == null)) {
      layers.keySet().forEach(namespace -> failures.put(namespace, together));
    }
    return failures;
  }

  /** Puts all of the layers to use and returns null, or puts none to use. */
  private Failure applyTogether(Map<Namespace, Layer> changed, Source source) {
    List<Layer> layers = new ArrayList<>();
    List<NamespaceStatus> statuses = new ArrayList<>();
    for (Namespace namespace : namespaces) {
      Layer layer = changed.getOrDefault(namespace, namespace.layer);
      if (layer != null) {
        layers.add(layer);
      }
      statuses.add(
          layer == namespace.layer
              ? namespace.status()
              : namespace.statusWith(layer.view(), source));
    }
    Index candidate = new Index(settings, layers);
    AtomicReference<String> restartKeys = new AtomicReference<>("");
    Failure failure =
        validation.check(new Snapshot(candidate, statuses, superseded, restartKeys::set));
    if (failure == null) {
      changed.forEach((namespace, layer) -> namespace.use(layer, source, restartKeys.get()));
      index = candidate;
      publish();
    }
    return failure;
  }
}
