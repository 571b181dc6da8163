package serin.sdk;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static serin.sdk.Fixtures.update;

import io.grpc.StatusException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import serin.client.v1.Config;

class ViewManagerTest {
  @TempDir Path directory;
  private ViewManager views;
  private Snapshot config;
  private int troubledPool = -1;

  @BeforeEach
  void restart() {
    Settings settings =
        Settings.of(Fixtures.options(directory).namespaces("a", "b", "c.yaml").build());
    views =
        new ViewManager(
            settings, Cache.of(settings), new Validation(this::check), next -> config = next);
  }

  private Optional<String> check(Snapshot next) {
    int pool = Integer.parseInt(next.getString("pool", "0"));
    if (pool == troubledPool) {
      throw new TryAgainException("no room");
    }
    next.needsRestartFor(next.getString("restart", ""));
    return pool > next.getInt("most", 10) ? Optional.of("too many") : Optional.empty();
  }

  private List<String> take(Config.WatchResponse... responses) throws StatusException {
    return describe(views.take(List.of(responses), false));
  }

  private static List<String> describe(List<Config.WatchRequest> requests) {
    return requests.stream().map(ViewManagerTest::describe).toList();
  }

  private static String describe(Config.WatchRequest request) {
    if (request.hasTrouble()) {
      return request.getTrouble().getViewId() + " waits: " + request.getTrouble().getReason();
    }
    Config.Report report = request.getReport();
    return report.getOutcome() == Config.Report.Outcome.OUTCOME_APPLIED
        ? report.getViewId()
            + " applied"
            + (report.getNeedsRestart() ? " but for " + report.getReason() : "")
        : report.getViewId() + ": " + report.getReason() + " " + report.getRunningReleasesList();
  }

  private static Config.WatchResponse from(String baseId, Config.WatchResponse whole) {
    Config.WatchResponse.Builder changes = whole.toBuilder();
    changes.getUpdatesBuilder(0).getViewBuilder().setBaseId(baseId);
    return changes.build();
  }

  @Test
  void theNeedForARestartIsReportedWithItsViewOnEveryStream() throws Exception {
    assertEquals(List.of("v1 applied but for port"), take(update("a", "v1", "restart", "port")));
    assertEquals(List.of("v1 applied but for port"), describe(views.take(List.of(), true)));
    assertEquals(List.of("v2 applied"), take(update("a", "v2", "pool", "5")));
  }

  @Test
  void changesBuildOnARejectedViewAndANewStreamHearsTheVerdictAgain() throws Exception {
    assertEquals(List.of("v1 applied"), take(update("a", "v1", "pool", "5")));
    List<String> rejected = List.of("v2: too many [releases/v1]");
    assertEquals(rejected, take(from("v1", update("a", "v2", "pool", "50"))));
    assertEquals(5, config.getInt("pool", 0));
    assertEquals("v2", views.resume().getNamespaces(0).getViewId());
    assertEquals(rejected, describe(views.take(List.of(), true)));
    assertEquals(List.of(), take());

    assertEquals(List.of("v3 applied"), take(from("v2", update("a", "v3", "most", "50"))));
    assertEquals(50, config.getInt("pool", 0));
    assertEquals("", config.namespaces().get(0).rejection());
  }

  @Test
  void onlyTheBadNamespaceIsBlamedAndItIsAppliedOnceItFits() throws Exception {
    assertEquals(
        List.of("a1: too many []", "b1 applied", "c1 applied"),
        take(
            update("a", "a1", "pool", "50"),
            update("b", "b1", "x", "1"),
            update("c.yaml", "c1", "content", "y: 1")));
    Map<String, String> unchanged = config.values("c.yaml");

    assertEquals(List.of("a1 applied", "b2 applied"), take(update("b", "b2", "most", "60")));
    assertSame(unchanged, config.values("c.yaml"));
  }

  @Test
  void throwingValidatorsAndFilesWithoutKeysReject() throws Exception {
    assertTrue(take(update("a", "v1", "pool", "x")).get(0).startsWith("v1: the validator threw: "));
    assertTrue(
        take(update("c.yaml", "c1", "content", "[a]: 1")).get(0).contains("cannot be a key"));
  }

  @Test
  void rollbacksAreNotLostToALaterReleaseThatIsRejected() throws Exception {
    take(update("a", "bad", "pool", "1"));

    List<String> reports =
        take(
            update("a", "v1", "pool", "5"),
            update("a", "v2", "pool", "50"),
            update("a", "taken-back", "pool", "7"),
            update("a", "v4", "pool", "50"),
            update("a", "v5", "pool", "60"));

    assertEquals(List.of("v5: too many [releases/v1]"), reports);
    assertEquals(5, config.getInt("pool", 0));
  }

  @Test
  void troubleIsNoVerdictAndASkippedViewIsRetried() throws Exception {
    troubledPool = 5;
    take(update("a", "bad", "pool", "1"));
    assertEquals(List.of("rollback waits: no room"), take(update("a", "rollback", "pool", "5")));
    assertEquals(List.of("new: too many [releases/bad]"), take(update("a", "new", "pool", "50")));
    assertEquals(List.of(), views.retry());
    assertTrue(views.hasRetries());

    troubledPool = -1;

    assertEquals(List.of("new: too many [releases/rollback]"), describe(views.retry()));
    assertEquals(5, config.getInt("pool", 0));
    assertFalse(views.hasRetries());
  }

  @Test
  void changesToAnUnknownViewMakeTheNextStreamSendItWhole() throws Exception {
    take(update("a", "v1", "pool", "5"));
    assertThrows(StatusException.class, () -> take(from("v2", update("a", "v3", "pool", "7"))));
    assertEquals(5, config.getInt("pool", 0));
    assertEquals("", views.resume().getNamespaces(0).getViewId());
  }

  @Test
  void restartsDuringABadReleaseGetTheLastGoodOne() throws Exception {
    take(update("a", "v1", "pool", "5"));
    take(update("a", "v2", "pool", "50"));
    restart();

    assertEquals(
        List.of("v2: too many [releases/v1]"), take(from("v1", update("a", "v2", "pool", "50"))));
    assertEquals(5, config.getInt("pool", 0));
    assertEquals(Source.CACHE, config.namespaces().get(0).source());
  }

  @Test
  void theCacheIsValidatedAndRetriedDuringAnOutage() throws Exception {
    take(update("a", "v1", "pool", "5"));
    troubledPool = 5;
    restart();
    views.fallBackToCache();
    assertEquals("no room", config.namespaces().get(0).trouble());
    assertEquals(0, config.getInt("pool", 0));

    troubledPool = -1;
    views.retry();
    assertEquals(5, config.getInt("pool", 0));
  }

  @Test
  void deletedNamespacesKeepTheirValues() throws Exception {
    take(update("a", "v1", "pool", "5"));
    Config.WatchResponse.Builder deletion = Config.WatchResponse.newBuilder();
    deletion.addUpdatesBuilder().setNamespace("a");

    assertEquals(List.of(), take(deletion.build()));
    assertTrue(config.namespaces().get(0).deleted());
    assertEquals(5, config.getInt("pool", 0));
  }
}
