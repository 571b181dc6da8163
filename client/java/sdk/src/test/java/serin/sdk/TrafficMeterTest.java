package serin.sdk;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import serin.client.v1.Config;

class TrafficMeterTest {
  @Test
  void reportsEachWholeIntervalAfterTheFirstRequest() {
    TrafficMeter meter = new TrafficMeter();
    assertEquals(Optional.empty(), meter.take(0));
    meter.record(Duration.ofSeconds(1), false);
    assertEquals(Optional.empty(), meter.take(1_000_000));

    meter.record(Duration.ofNanos(-5000), false);
    meter.record(Duration.ofNanos(4000), true);
    meter.record(Duration.ofNanos(7999), false);

    Config.Traffic expected =
        Config.Traffic.newBuilder()
            .setMilliseconds(5)
            .setRequests(3)
            .setErrors(1)
            .setLatencyMicroseconds(11)
            .addAllLatencyBuckets(List.of(1L, 0L, 0L, 2L))
            .build();
    assertEquals(Optional.of(expected), meter.take(6_000_000));
    assertEquals(
        Optional.of(Config.Traffic.newBuilder().setMilliseconds(2).build()), meter.take(8_000_000));
  }
}
