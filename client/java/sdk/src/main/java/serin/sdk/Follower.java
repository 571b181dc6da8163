package serin.sdk;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.grpc.Status;
import io.grpc.StatusException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import serin.client.v1.Config;

/** A thread that keeps a Watch call open to some replica, and passes on its responses. */
final class Follower {
  /** How soon to try again what trouble on this machine has stopped. */
  private static final Duration RETRY_PAUSE = Duration.ofSeconds(2);

  /** How long closing waits for the replica to read the goodbye, and then for the thread to end. */
  private static final long STOP_MILLIS = 2000;

  private final Settings settings;
  private final ViewManager views;
  private final TrafficMeter traffic;
  private final Connection connection;
  private final Network network = new Network();
  private final Dialer dialer;

  /** Done once a replica has answered or all have failed, and once the answer has been taken in. */
  private final CompletableFuture<Void> heard = new CompletableFuture<>();

  private final CompletableFuture<Void> loaded = new CompletableFuture<>();

  private volatile Thread thread;
  private volatile boolean stopping;
  private WatchStream latestStream;

  // Only the thread uses these: the last replica to answer, the one to try next, and a nanoTime.
  private String followed = "";
  private String preferred = "";
  private long nextRetry = System.nanoTime();

  Follower(Settings settings, ViewManager views, TrafficMeter traffic) {
    this.settings = settings;
    this.views = views;
    this.traffic = traffic;
    connection = new Connection(settings);
    dialer = new Dialer(settings, network);
  }

  /** Returns once an answer has been taken in, every replica has failed, or the time is up. */
  void start() {
    thread = Daemons.start("serin-follower", this::run);
    try {
      network.await(heard, settings.loadTimeout, "no replica has answered in time");
      loaded.join();
    } catch (StatusException e) {
      Log.warning(e.getStatus().getDescription() + "; the client keeps trying");
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  ConnectionStatus status() {
    ConnectionStatus status = connection.status();
    return stopping
        ? new ConnectionStatus("", "the client is closed", Refusal.NONE, status.replicas())
        : status;
  }

  void stop(boolean sayGoodbye) {
    WatchStream stream;
    synchronized (this) {
      stopping = true;
      stream = latestStream;
    }
    if (sayGoodbye && stream != null) {
      // A caller that has been interrupted is often stopping on purpose too, so this waits anyway.
      stream.sayGoodbye().completeOnTimeout(null, STOP_MILLIS, MILLISECONDS).join();
    }
    views.cancel();
    network.close();
    if (thread != null && thread != Thread.currentThread()) {
      thread.interrupt();
      try {
        // Lets a write to the cache finish before the JVM exits.
        thread.join(STOP_MILLIS);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private void run() {
    RetrySchedule schedule = new RetrySchedule();
    try {
      while (!stopping) {
        Duration lasted = tryReplicas();
        heard.complete(null);
        loaded.complete(null);
        boolean isRefused = lasted.isZero() && connection.status().refusal() == Refusal.ACCESS_KEY;
        sleep(isRefused ? schedule.pauseAfterRefusal() : schedule.pauseAfterRound(lasted));
      }
    } finally {
      heard.complete(null);
      loaded.complete(null);
    }
  }

  /** Tries each replica until one answers. Returns how long its stream lasted, or zero. */
  private Duration tryReplicas() {
    List<String> round = RetrySchedule.round(connection.status().replicas(), followed);
    if (!preferred.isEmpty()) {
      round.add(0, preferred);
      preferred = "";
    }
    for (int i = 0; i < round.size() && !stopping; i++) {
      long start = System.nanoTime();
      Status failure = attempt(round.get(i));
      if (stopping) {
        break;
      }
      boolean wasAnswered = !connection.status().address().isEmpty();
      connection.noteFailure(round.get(i), failure);
      // Only after the attempt, which may show that the view was rolled back.
      if (isRetryDue()) {
        retryOffline();
      }
      Duration lasted = Duration.ofNanos(System.nanoTime() - start);
      if (wasAnswered) {
        return lasted;
      }
      if (i + 1 < round.size()) {
        sleep(RetrySchedule.LEAST_GAP.minus(lasted));
      }
    }
    return Duration.ZERO;
  }

  /** Runs one stream, and returns why it ended. */
  private Status attempt(String address) {
    try (Replica replica = dialer.connect(address)) {
      WatchStream stream = subscribe(replica, views.resume());
      stream.awaitAnswer();
      heard.complete(null);
      followed = address;
      connection.noteConnected(address);
      views.supersedeWhen(stream::hasUpdates);
      stream.keepReporting(traffic, settings.trafficInterval);
      take(stream.read(System.nanoTime()), true, stream);
      loaded.complete(null);
      do {
        discover(replica);
        followUntil(after(RetrySchedule.jittered(settings.checkInterval)), stream);
      } while (!findsNewerReplica());
      return Status.ABORTED.withDescription("a check found a newer release at " + preferred);
    } catch (StatusException e) {
      return e.getStatus();
    } catch (InterruptedException | RuntimeException | Error e) {
      return Status.INTERNAL.withCause(e);
    } finally {
      views.supersedeWhen(() -> false);
    }
  }

  /** No stream starts after a stop, so none is left without a goodbye. */
  private synchronized WatchStream subscribe(Replica replica, Config.Subscribe subscribe) {
    if (stopping) {
      throw new CancellationException();
    }
    latestStream = replica.watch(subscribe);
    return latestStream;
  }

  private void followUntil(long deadline, WatchStream stream)
      throws StatusException, InterruptedException {
    while (System.nanoTime() - deadline < 0) {
      boolean retriesFirst = views.hasRetries() && nextRetry - deadline < 0;
      List<Config.WatchResponse> responses = stream.read(retriesFirst ? nextRetry : deadline);
      if (!responses.isEmpty()) {
        take(responses, false, stream);
      } else if (isRetryDue()) {
        retry().forEach(stream::send);
      }
    }
  }

  private void take(List<Config.WatchResponse> responses, boolean first, WatchStream stream)
      throws StatusException {
    views.take(responses, first).forEach(stream::send);
    nextRetry = after(RETRY_PAUSE);
  }

  private boolean isRetryDue() {
    return System.nanoTime() - nextRetry >= 0 && views.hasRetries();
  }

  private List<Config.WatchRequest> retry() {
    try {
      return views.retry();
    } finally {
      nextRetry = after(RETRY_PAUSE);
    }
  }

  /** The next stream reports the outcome. */
  private void retryOffline() {
    try {
      retry();
    } catch (RuntimeException | Error e) {
      if (!stopping) {
        Log.error("cannot apply a release; the client keeps trying", e);
      }
    }
  }

  private void discover(Replica replica) throws InterruptedException {
    try {
      if (settings.discover) {
        connection.noteDiscovered(replica.listReplicas());
      }
    } catch (StatusException e) {
      // The last list stays.
    }
  }

  /** Keep-alives cannot tell a quiet replica from one that has lost its database. */
  private boolean findsNewerReplica() throws InterruptedException {
    String other = RetrySchedule.round(connection.status().replicas(), followed).get(0);
    try (Replica replica = dialer.connect(other)) {
      boolean differs = replica.fetch(views.resume(), Replica.CALL_TIMEOUT).getUpdatesCount() > 0;
      preferred = differs ? other : "";
      return differs;
    } catch (StatusException e) {
      return false;
    }
  }

  private void sleep(Duration span) {
    try {
      if (!stopping) {
        NANOSECONDS.sleep(span.toNanos());
      }
    } catch (InterruptedException e) {
      // The callers' loops look at the stopping flag.
    }
  }

  private static long after(Duration span) {
    return System.nanoTime() + span.toNanos();
  }
}
