package serin.sdk;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class ListenersTest {
  @TempDir Path directory;

  private Snapshot snapshot(Map<String, String> values) {
    Settings settings = Settings.of(Fixtures.options(directory).overrides(values).build());
    return new Snapshot(new Index(settings, List.of()), List.of());
  }

  @Test
  void slowListenersGetMergedEventsDelayNoOtherAndMayThrow() throws Exception {
    BlockingQueue<List<Change>> slow = new LinkedBlockingQueue<>();
    BlockingQueue<List<Change>> filtered = new LinkedBlockingQueue<>();
    Semaphore proceed = new Semaphore(0);
    Listeners listeners = new Listeners();
    listeners.announce(snapshot(Map.of("a", "1")));
    listeners.add("b"::equals, event -> filtered.add(event.changes()));
    listeners.add(
        null,
        event -> {
          slow.add(event.changes());
          proceed.acquireUninterruptibly();
          throw new IllegalStateException("boom");
        });

    listeners.announce(snapshot(Map.of("a", "2")));
    assertEquals(List.of(new Change("a", "1", "2")), slow.take());
    listeners.announce(snapshot(Map.of("a", "3")));
    listeners.announce(snapshot(Map.of("b", "4")));
    assertEquals(List.of(new Change("b", null, "4")), filtered.take());

    proceed.release(2);
    assertEquals(List.of(new Change("a", "2", null), new Change("b", null, "4")), slow.take());
    listeners.close();
  }
}
