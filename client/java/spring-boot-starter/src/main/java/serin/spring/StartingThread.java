package serin.spring;

import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;

/**
 * Hands work to the thread that starts the application, until it has started.
 *
 * <p>That thread holds Spring's lock on beans, so any other that needed a converter would deadlock.
 * Work that comes while it creates beans waits, so that they all start on one release.
 */
final class StartingThread {
  private final BlockingQueue<Runnable> queue = new LinkedBlockingQueue<>();
  private boolean hasStarted;

  /** Runs {@code work} on the starting thread, or here once the application has started. */
  <T> T call(Callable<T> work) throws InterruptedException {
    FutureTask<T> task = new FutureTask<>(work);
    if (!enqueue(task)) {
      task.run();
    }
    return resultOf(task);
  }

  /** For the starting thread: runs {@code work} elsewhere, and serves {@link #call} meanwhile. */
  <T> T serveDuring(Callable<T> work) throws InterruptedException {
    FutureTask<T> task =
        new FutureTask<>(work) {
          @Override
          protected void done() {
            queue.add(() -> {});
          }
        };
    new Thread(task, "serin-open").start();
    while (!task.isDone()) {
      queue.take().run();
    }
    return resultOf(task);
  }

  /** For the starting thread, when it has created every bean. */
  synchronized void finish() {
    hasStarted = true;
    for (Runnable task = queue.poll(); task != null; task = queue.poll()) {
      task.run();
    }
  }

  private synchronized boolean enqueue(Runnable task) {
    return !hasStarted && queue.add(task);
  }

  private static <T> T resultOf(FutureTask<T> task) throws InterruptedException {
    try {
      return task.get();
    } catch (ExecutionException failure) {
      throw failure.getCause() instanceof RuntimeException cause
          ? cause
          : new IllegalStateException(failure.getCause());
    }
  }
}
