package serin.sdk;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Which replica to try next, and when. The pause between rounds doubles, and only a stream that
 * lasts resets it, so a replica that answers and then fails cannot make a client spin.
 */
final class RetrySchedule {
  /** The least time between the starts of two attempts. */
  static final Duration LEAST_GAP = Duration.ofMillis(100);

  private static final long FIRST_PAUSE_MILLIS = 250;
  private static final long LONGEST_PAUSE_MILLIS = 15_000;

  /**
   * A replica that refuses a client is up, and a rollback or an opened app should reach it soon.
   */
  private static final long LONGEST_PAUSE_WHEN_REFUSED_MILLIS = 4_000;

  private static final Duration LASTING_STREAM = Duration.ofSeconds(10);

  private long pauseMillis = FIRST_PAUSE_MILLIS;

  /** Returns the replicas in random order, but with the one that has just been left at the end. */
  static List<String> round(List<String> replicas, String left) {
    List<String> round = new ArrayList<>(replicas);
    Collections.shuffle(round);
    if (round.remove(left)) {
      round.add(left);
    }
    return round;
  }

  /** From half of the span to all of it, so that clients that started together drift apart. */
  static Duration jittered(Duration span) {
    long millis = span.toMillis();
    return Duration.ofMillis(ThreadLocalRandom.current().nextLong(millis / 2, millis + 1));
  }

  /** Takes how long the round's stream lasted, or zero if it had none. */
  Duration pauseAfterRound(Duration followed) {
    long millis = followed.compareTo(LASTING_STREAM) >= 0 ? FIRST_PAUSE_MILLIS : pauseMillis;
    pauseMillis = Math.min(2 * millis, LONGEST_PAUSE_MILLIS);
    return jittered(Duration.ofMillis(millis));
  }

  Duration pauseAfterRefusal() {
    pauseMillis = Math.min(pauseMillis, LONGEST_PAUSE_WHEN_REFUSED_MILLIS);
    return pauseAfterRound(Duration.ZERO);
  }
}
