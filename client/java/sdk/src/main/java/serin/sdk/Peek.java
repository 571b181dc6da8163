package serin.sdk;

import io.grpc.StatusException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import serin.client.v1.Config;

/** Loads once what a client would be served, and leaves no trace. */
final class Peek {
  private Peek() {}

  static Snapshot load(Settings settings) {
    AtomicReference<Snapshot> latest = new AtomicReference<>();
    ViewManager views =
        new ViewManager(settings, Cache.readOnly(settings), new Validation(null), latest::set);
    Config.Subscribe held = views.resume();
    try (Network network = new Network()) {
      CompletableFuture<Optional<Config.WatchResponse>> answer = new CompletableFuture<>();
      Thread asker =
          Daemons.start("serin-peek", () -> answer.complete(askAny(settings, network, held)));
      try {
        Optional<Config.WatchResponse> response =
            network.await(answer, settings.loadTimeout, "no replica has answered in time");
        if (response.isPresent()) {
          views.take(List.of(response.get()), false);
        }
      } catch (StatusException e) {
        Log.warning(e.getStatus().getDescription());
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
      } finally {
        asker.interrupt();
      }
    }
    views.fallBackToCache();
    return latest.get();
  }

  static Snapshot loadCache(Settings settings) {
    Cache cache = Cache.readOnly(settings);
    AtomicReference<Snapshot> latest = new AtomicReference<>();
    Map<Namespace, View> views = new LinkedHashMap<>();
    List<Namespace> namespaces =
        settings.namespaces.stream().map(name -> new Namespace(name, cache)).toList();
    for (Namespace namespace : namespaces) {
      if (settings.localDirectory == null) {
        namespace.loadCache();
      }
      if (namespace.cached != null) {
        views.put(namespace, namespace.cached);
      }
    }
    Applier applier = new Applier(settings, namespaces, new Validation(null), latest::set);
    applier.apply(views, Source.CACHE);
    applier.publish();
    return latest.get();
  }

  private static Optional<Config.WatchResponse> askAny(
      Settings settings, Network network, Config.Subscribe held) {
    Connection connection = new Connection(settings);
    Dialer dialer = new Dialer(settings, network);
    for (String address : RetrySchedule.round(connection.status().replicas(), "")) {
      try (Replica replica = dialer.connect(address)) {
        return Optional.of(replica.fetch(held, Replica.LOAD_TIMEOUT));
      } catch (StatusException e) {
        connection.noteFailure(address, e.getStatus());
      } catch (InterruptedException e) {
        break;
      }
    }
    return Optional.empty();
  }
}
