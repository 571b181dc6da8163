package serin.sdk;

import io.grpc.Context;
import io.grpc.ManagedChannel;
import io.grpc.Status;
import io.grpc.StatusException;
import io.grpc.stub.StreamObserver;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import serin.client.v1.Config;
import serin.client.v1.ConfigServiceGrpc;

/** A connection to one replica. Closing it cancels its calls. */
final class Replica implements AutoCloseable {
  static final Duration CALL_TIMEOUT = Duration.ofSeconds(2);

  /** Long, since an answer may carry many whole namespaces over a slow link. */
  static final Duration LOAD_TIMEOUT = Duration.ofSeconds(30);

  private final ManagedChannel channel;
  private final Network network;
  private final ConfigServiceGrpc.ConfigServiceStub service;

  Replica(ManagedChannel channel, Network network) {
    this.channel = channel;
    this.network = network;
    service = ConfigServiceGrpc.newStub(channel);
  }

  WatchStream watch(Config.Subscribe subscribe) {
    return WatchStream.start(service, network, subscribe);
  }

  List<String> listReplicas() throws StatusException, InterruptedException {
    Config.ListReplicasResponse response =
        call(
            reply -> service.listReplicas(Config.ListReplicasRequest.getDefaultInstance(), reply),
            CALL_TIMEOUT);
    return response.getAddressesList();
  }

  /**
   * Asks for each namespace once, without being counted as a client. The result is like the answer
   * to a subscription: it has an update for each namespace whose view is not the one held.
   */
  Config.WatchResponse fetch(Config.Subscribe held, Duration timeout)
      throws StatusException, InterruptedException {
    Config.WatchResponse.Builder all = Config.WatchResponse.newBuilder();
    for (Config.Subscribe.Namespace namespace : held.getNamespacesList()) {
      Config.GetConfigRequest request =
          Config.GetConfigRequest.newBuilder()
              .setClient(held.getClient())
              .setNamespace(namespace.getName())
              .setViewId(namespace.getViewId())
              .setRevision(held.getRevision())
              .setHasStream(true)
              .build();
      try {
        Config.GetConfigResponse response =
            call(reply -> service.getConfig(request, reply), timeout);
        all.setRevision(response.getRevision());
        if (response.hasView()) {
          all.addUpdatesBuilder().setNamespace(namespace.getName()).setView(response.getView());
        }
      } catch (StatusException e) {
        if (e.getStatus().getCode() != Status.Code.NOT_FOUND) {
          throw e;
        }
        if (!namespace.getViewId().isEmpty()) {
          all.addUpdatesBuilder().setNamespace(namespace.getName());
        }
      }
    }
    return all.build();
  }

  @Override
  public void close() {
    network.execute(channel::shutdownNow);
  }

  private <T> T call(Consumer<StreamObserver<T>> start, Duration timeout)
      throws StatusException, InterruptedException {
    CompletableFuture<T> result = new CompletableFuture<>();
    StreamObserver<T> reply =
        new StreamObserver<>() {
          @Override
          public void onNext(T response) {
            result.complete(response);
          }

          @Override
          public void onError(Throwable failure) {
            result.completeExceptionally(failure);
          }

          @Override
          public void onCompleted() {}
        };
    // A context that is cancelled afterwards ends a call that has timed out.
    try (Context.CancellableContext scope = Context.ROOT.withCancellation()) {
      network.execute(scope.wrap(() -> start.accept(reply)));
      return network.await(result, timeout, "it did not answer in time");
    }
  }
}
