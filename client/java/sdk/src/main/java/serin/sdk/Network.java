package serin.sdk;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.grpc.Status;
import io.grpc.StatusException;
import io.grpc.netty.shaded.io.netty.channel.EventLoopGroup;
import io.grpc.netty.shaded.io.netty.util.concurrent.DefaultThreadFactory;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;

/**
 * The one thread that runs a client's gRPC code and timers.
 *
 * <p>Timeouts count only the time for which this thread is idle. With a small CPU limit, loading
 * gRPC's classes takes many seconds, and that says nothing about a replica.
 */
final class Network implements Executor, AutoCloseable {
  private static final long TICK_NANOS = Duration.ofMillis(100).toNanos();

  /** Its successor exists only in the Netty of the latest gRPC releases. */
  @SuppressWarnings("deprecation")
  final EventLoopGroup loop =
      new io.grpc.netty.shaded.io.netty.channel.nio.NioEventLoopGroup(
          1, new DefaultThreadFactory("serin-network", true));

  /** Does nothing once the thread has ended, since its connections have ended too. */
  @Override
  public void execute(Runnable task) {
    try {
      loop.execute(task);
    } catch (RejectedExecutionException e) {
      // The client is closed.
    }
  }

  /** Waits for a result, and throws DEADLINE_EXCEEDED with the message if the limit passes. */
  <T> T await(CompletableFuture<T> result, Duration limit, String message)
      throws StatusException, InterruptedException {
    if (loop.isShuttingDown()) {
      throw new InterruptedException();
    }
    Runnable expire =
        () ->
            result.completeExceptionally(
                Status.DEADLINE_EXCEEDED.withDescription(message).asException());
    execute(() -> countDown(result, limit.toNanos(), expire));
    try {
      return result.get();
    } catch (ExecutionException e) {
      throw Status.fromThrowable(e.getCause()).asException();
    }
  }

  /** Runs a task again and again, until {@code end} is done. */
  void repeat(Duration interval, Runnable task, CompletableFuture<?> end) {
    long nanos = interval.toNanos();
    Future<?> timer = loop.scheduleWithFixedDelay(task, nanos, nanos, NANOSECONDS);
    end.whenComplete((result, failure) -> timer.cancel(false));
  }

  /** Closes the connections. The thread ends a little later, once gRPC has tidied up. */
  @Override
  public void close() {
    loop.shutdownGracefully();
  }

  private void countDown(Future<?> result, long nanosLeft, Runnable expire) {
    if (result.isDone()) {
      return;
    }
    if (nanosLeft <= 0) {
      expire.run();
      return;
    }
    long tick = Math.min(nanosLeft, TICK_NANOS);
    long due = System.nanoTime() + tick;
    loop.schedule(
        () -> {
          boolean wasBusy = System.nanoTime() - due > TICK_NANOS;
          countDown(result, wasBusy ? nanosLeft : nanosLeft - tick, expire);
        },
        tick,
        NANOSECONDS);
  }
}
