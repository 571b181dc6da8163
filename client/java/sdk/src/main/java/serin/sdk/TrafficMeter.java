package serin.sdk;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Stream;
import serin.client.v1.Config;

/** Counts the application's requests. Any thread may record, and one takes the counts. */
final class TrafficMeter {
  private static final int BUCKETS = 32;

  // A request is in just one counter, so a report never has more errors than requests.
  private final LongAdder[] succeeded = counters();
  private final LongAdder[] failed = counters();
  private final LongAdder microseconds = new LongAdder();

  /** In nanoseconds. Null until there has been a request. */
  private Long lastTaken;

  void record(Duration latency, boolean hasFailed) {
    long micros = Math.max(0, TimeUnit.MICROSECONDS.convert(latency));
    int bucket = Math.min(Long.SIZE - Long.numberOfLeadingZeros(micros), BUCKETS - 1);
    (hasFailed ? failed : succeeded)[bucket].increment();
    microseconds.add(micros);
  }

  /** Returns the counts since the last call, from the first whole interval after a request. */
  Optional<Config.Traffic> take(long nowNanos) {
    Config.Traffic.Builder traffic = Config.Traffic.newBuilder();
    traffic.setLatencyMicroseconds(drain(microseconds));
    for (int i = 0; i < BUCKETS; i++) {
      long errors = drain(failed[i]);
      long requests = drain(succeeded[i]) + errors;
      if (requests > 0) {
        while (traffic.getLatencyBucketsCount() < i) {
          traffic.addLatencyBuckets(0);
        }
        traffic.addLatencyBuckets(requests);
        traffic.setRequests(traffic.getRequests() + requests);
        traffic.setErrors(traffic.getErrors() + errors);
      }
    }
    Long since = lastTaken;
    if (since != null || traffic.getRequests() > 0) {
      lastTaken = nowNanos;
    }
    if (since == null) {
      return Optional.empty();
    }
    long millis = TimeUnit.NANOSECONDS.toMillis(nowNanos - since);
    return Optional.of(
        traffic.setMilliseconds((int) Math.max(1, Math.min(millis, Integer.MAX_VALUE))).build());
  }

  /** It swaps each cell atomically, so a concurrent request is left for the next time. */
  private static long drain(LongAdder counter) {
    return counter.sumThenReset();
  }

  private static LongAdder[] counters() {
    return Stream.generate(LongAdder::new).limit(BUCKETS).toArray(LongAdder[]::new);
  }
}
