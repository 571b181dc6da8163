package serin.sdk;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.grpc.Status;
import io.grpc.StatusException;
import io.grpc.stub.StreamObserver;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import serin.client.v1.Config;
import serin.client.v1.ConfigServiceGrpc;

/**
 * One Watch call. It receives, pings and reports traffic on the {@link Network} thread, so it stays
 * alive however long its reader takes. Thread-safe.
 */
final class WatchStream implements StreamObserver<Config.WatchResponse> {
  private static final Duration PING_INTERVAL = Duration.ofSeconds(25);

  private final Network network;
  private final List<Config.WatchResponse> arrived = new ArrayList<>();
  private final CompletableFuture<Void> answered = new CompletableFuture<>();
  private final CompletableFuture<Status> ended = new CompletableFuture<>();

  /** Only the network thread uses it. */
  private StreamObserver<Config.WatchRequest> requests;

  private WatchStream(Network network) {
    this.network = network;
  }

  static WatchStream start(
      ConfigServiceGrpc.ConfigServiceStub service, Network network, Config.Subscribe subscribe) {
    WatchStream stream = new WatchStream(network);
    network.execute(() -> stream.requests = service.watch(stream));
    stream.send(Config.WatchRequest.newBuilder().setSubscribe(subscribe).build());
    return stream;
  }

  void awaitAnswer() throws StatusException, InterruptedException {
    network.await(answered, Replica.LOAD_TIMEOUT, "it did not answer the subscription in time");
  }

  /** Sends pings and traffic until the call ends. */
  void keepReporting(TrafficMeter meter, Duration interval) {
    // What was served while there was no stream would be taken for what is served now.
    network.execute(() -> meter.take(System.nanoTime()));
    network.repeat(
        interval,
        () ->
            meter
                .take(System.nanoTime())
                .ifPresent(
                    traffic -> send(Config.WatchRequest.newBuilder().setTraffic(traffic).build())),
        ended);
    Config.WatchRequest ping =
        Config.WatchRequest.newBuilder().setPing(Config.Ping.getDefaultInstance()).build();
    network.repeat(PING_INTERVAL, () -> send(ping), ended);
  }

  void send(Config.WatchRequest request) {
    network.execute(
        () -> {
          if (!ended.isDone()) {
            requests.onNext(request);
          }
        });
  }

  /**
   * Waits for a response until a deadline on {@link System#nanoTime}, and returns all that have
   * arrived, so that the caller can skip to the last.
   *
   * @throws StatusException once the call has ended and nothing is left
   */
  synchronized List<Config.WatchResponse> read(long deadline)
      throws StatusException, InterruptedException {
    while (arrived.isEmpty()) {
      if (ended.isDone()) {
        throw ended.join().asException();
      }
      long left = deadline - System.nanoTime();
      if (left <= 0) {
        break;
      }
      NANOSECONDS.timedWait(this, left);
    }
    List<Config.WatchResponse> responses = List.copyOf(arrived);
    arrived.clear();
    return responses;
  }

  synchronized boolean hasUpdates() {
    return arrived.stream().anyMatch(response -> response.getUpdatesCount() > 0);
  }

  /** The result is done when the call ends, which the replica does once it has read the goodbye. */
  CompletableFuture<?> sayGoodbye() {
    send(Config.WatchRequest.newBuilder().setGoodbye(Config.Goodbye.getDefaultInstance()).build());
    return ended.copy();
  }

  @Override
  public synchronized void onNext(Config.WatchResponse response) {
    // After the first, an empty response is the answer to a ping.
    if (!answered.isDone() || response.getUpdatesCount() > 0 || response.getRevision() != 0) {
      arrived.add(response);
      answered.complete(null);
      notifyAll();
    }
  }

  @Override
  public synchronized void onError(Throwable failure) {
    answered.completeExceptionally(failure);
    ended.complete(Status.fromThrowable(failure));
    notifyAll();
  }

  @Override
  public void onCompleted() {
    onError(Status.UNAVAILABLE.withDescription("it ended the stream").asException());
  }
}
