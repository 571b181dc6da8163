package serin.sdk;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static serin.client.v1.Config.WatchRequest.RequestCase.GOODBYE;
import static serin.client.v1.Config.WatchRequest.RequestCase.REPORT;
import static serin.client.v1.Config.WatchRequest.RequestCase.TRAFFIC;
import static serin.sdk.Fixtures.update;

import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import serin.client.v1.Config;

/** What only this SDK does. The scenarios that the SDKs share run against the real services. */
@Timeout(60)
class SerinClientTest {
  @TempDir Path directory;
  private final ScriptedReplica replica = new ScriptedReplica();
  private Options.Builder options;

  @BeforeEach
  void start() throws Exception {
    options = Fixtures.options(directory).addresses(replica.start());
  }

  @AfterEach
  void stop() throws Exception {
    replica.stop();
  }

  @Test
  void blockedValidatorsStopNeitherTrafficNorGoodbyeAndRejectNothing() throws Exception {
    CompletableFuture<Snapshot> judging = new CompletableFuture<>();
    Validator blocks =
        next -> {
          if (next.getInt("pool", 0) != 5) {
            judging.complete(next);
            new CountDownLatch(1).await();
          }
          return Optional.empty();
        };
    SerinClient client =
        SerinClient.open(options.validator(blocks).trafficInterval(Duration.ofSeconds(1)).build());
    assertEquals("v1", replica.await(REPORT).getReport().getViewId());
    replica.send(update("application", "v2", "pool", "6"));
    assertFalse(judging.get().superseded());
    replica.send(update("application", "v3", "pool", "7"));
    client.recordRequest(Duration.ofMillis(1), false);
    replica.await(TRAFFIC);
    assertTrue(judging.get().superseded());

    client.close();
    client.close();

    replica.await(GOODBYE);
    assertEquals(5, client.getInt("pool", 0));
    assertEquals("", client.namespaces().get(0).rejection());
    assertEquals("", client.connection().address());
    assertFalse(
        Thread.getAllStackTraces().keySet().stream()
            .anyMatch(thread -> thread.getName().equals("serin-follower")));
  }

  @Test
  void abortSaysNoGoodbye() throws Exception {
    SerinClient client = SerinClient.open(options.build());
    client.abort();
    client.close();
    replica.broken.get();
    assertFalse(replica.requests.stream().anyMatch(Config.WatchRequest::hasGoodbye));
  }

  @Test
  void peekLeavesNoTraceAndFallsBackToTheCache() throws Exception {
    assertEquals(Source.REMOTE, SerinClient.peek(options.build()).source());
    assertTrue(replica.asked.get().getHasStream());
    assertFalse(replica.asked.get().getClient().getObserver());
    assertTrue(replica.requests.isEmpty());
    assertFalse(Files.exists(directory.resolve("cache")));

    SerinClient.open(options.build()).close();
    replica.stop();

    Snapshot cached = SerinClient.peek(options.build());
    assertEquals(Source.CACHE, cached.source());
    assertEquals(5, cached.getInt("pool", 0));
  }

  @Test
  void silentAddressesAreGivenUp() throws Exception {
    try (ServerSocket silent = new ServerSocket(0, 1, InetAddress.getByName("127.0.0.1"))) {
      options.addresses("127.0.0.1:" + silent.getLocalPort()).loadTimeout(Duration.ofDays(1));
      try (SerinClient client = SerinClient.open(options.build())) {
        assertEquals(Source.NONE, client.source());
        assertTrue(client.connection().error().endsWith("did not answer the connection in time"));
      }
    }
  }

  @Test
  void timeSpentWorkingDoesNotCountTowardsATimeout() throws Exception {
    try (Network network = new Network()) {
      CompletableFuture<String> answer = new CompletableFuture<>();
      Runnable slowStart =
          () -> {
            new CompletableFuture<>().completeOnTimeout(null, 1, TimeUnit.SECONDS).join();
            network.loop.schedule(() -> answer.complete("up"), 1, TimeUnit.MILLISECONDS);
          };
      network.loop.schedule(slowStart, 50, TimeUnit.MILLISECONDS);
      assertEquals("up", network.await(answer, Duration.ofMillis(500), "too slow"));
    }
  }
}
