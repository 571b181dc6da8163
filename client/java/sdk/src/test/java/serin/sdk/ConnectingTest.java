package serin.sdk;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.grpc.Status;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ConnectingTest {
  @TempDir Path directory;

  private Connection connectionTo(String... addresses) {
    return new Connection(Settings.of(Fixtures.options(directory).addresses(addresses).build()));
  }

  @Test
  void discoveryNeverLeadsFromTlsToPlainText() {
    Connection connection = connectionTo("grpcs://a:1");
    connection.noteDiscovered(List.of("b:1", "grpcs://[::1]:1", "grpcs://nonsense"));
    connection.noteDiscovered(List.of());
    assertEquals(List.of("grpcs://[::1]:1", "grpcs://a:1"), connection.status().replicas());
  }

  @Test
  void refusalsStandWhileAnotherReplicaIsDown() {
    Connection connection = connectionTo("a:1", "b:1");
    connection.noteFailure("a:1", Status.UNAUTHENTICATED);
    connection.noteFailure("b:1", Status.UNAVAILABLE);
    assertEquals(Refusal.ACCESS_KEY, connection.status().refusal());
    connection.noteFailure("a:1", Status.UNAVAILABLE);
    assertEquals(Refusal.NONE, connection.status().refusal());
  }

  @Test
  void pausesDoubleUntilAStreamLasts() {
    RetrySchedule schedule = new RetrySchedule();
    for (long most : List.of(250, 500, 1000, 2000, 4000, 8000, 15_000, 15_000)) {
      assertJittered(most, schedule.pauseAfterRound(Duration.ofSeconds(9)));
    }
    assertJittered(4000, schedule.pauseAfterRefusal());
    assertJittered(250, schedule.pauseAfterRound(Duration.ofSeconds(10)));
    assertEquals("a", RetrySchedule.round(List.of("a", "b", "c"), "a").get(2));
  }

  private static void assertJittered(long most, Duration pause) {
    assertTrue(pause.toMillis() >= most / 2 && pause.toMillis() <= most, pause + " for " + most);
  }
}
