package serin.sdk;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static serin.client.v1.Config.WatchRequest.RequestCase.REPORT;

import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import serin.client.v1.Config;

@Timeout(30)
class FollowerTest {
  @TempDir Path directory;
  private final ScriptedReplica replica = new ScriptedReplica();

  @AfterEach
  void stop() throws Exception {
    replica.stop();
  }

  @Test
  void errorsInAStreamAndInARetryDoNotEndIt() throws Exception {
    Settings settings = Settings.of(Fixtures.options(directory).addresses(replica.start()).build());
    AtomicInteger checks = new AtomicInteger();
    Validator troubledOnce =
        next -> {
          if (checks.incrementAndGet() == 1) {
            throw new TryAgainException("busy");
          }
          return Optional.empty();
        };
    AtomicInteger errors = new AtomicInteger();
    ViewManager views =
        new ViewManager(
            settings,
            Cache.readOnly(settings),
            new Validation(troubledOnce),
            snapshot -> {
              if (checks.get() > 0 && errors.incrementAndGet() <= 2) {
                throw new StackOverflowError();
              }
            });
    Follower follower = new Follower(settings, views, new TrafficMeter());
    try {
      follower.start();
      assertEquals(
          Config.Report.Outcome.OUTCOME_APPLIED, replica.await(REPORT).getReport().getOutcome());
    } finally {
      follower.stop(false);
    }
  }

  /** Runs in a class loader without SnakeYAML. */
  public static final class YamlClient {
    public static AutoCloseable open(Path directory, String address) {
      return SerinClient.open(
          Fixtures.options(directory)
              .addresses(address)
              .namespaces("application", "db.yaml")
              .build());
    }
  }

  @Test
  void aLibraryThatDoesNotLinkFailsOnlyItsNamespace() throws Exception {
    List<URL> jars = new ArrayList<>();
    for (String jar : System.getProperty("java.class.path").split(File.pathSeparator)) {
      if (!jar.contains("snakeyaml")) {
        jars.add(Path.of(jar).toUri().toURL());
      }
    }
    // Left open, since the client's threads load classes as they end.
    ClassLoader loader =
        new URLClassLoader(jars.toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
    Object client =
        loader
            .loadClass(YamlClient.class.getName())
            .getMethod("open", Path.class, String.class)
            .invoke(null, directory, replica.start());
    try {
      replica.await(REPORT);
      replica.send(Fixtures.update("db.yaml", "y1", View.CONTENT, "url: x"));
      String reason = replica.await(REPORT).getReport().getReason();
      assertTrue(reason.contains("NoClassDefFoundError: org/yaml/snakeyaml"), reason);

      replica.send(Fixtures.update("application", "v2", "pool", "6"));
      Config.Report next = replica.await(REPORT).getReport();
      assertEquals("v2", next.getViewId());
      assertEquals(Config.Report.Outcome.OUTCOME_APPLIED, next.getOutcome());
    } finally {
      ((AutoCloseable) client).close();
    }
  }
}
