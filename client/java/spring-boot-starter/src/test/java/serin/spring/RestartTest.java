package serin.spring;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.core.env.StandardEnvironment;

class RestartTest {
  @TempDir Path folder;

  @ConfigurationProperties("db")
  record Database(int maxPool) {}

  @EnableConfigurationProperties(Database.class)
  static class Shop {
    @Value("${live:0}")
    int live;

    Shop(Database database, @Value("${port:80}") int port) {}

    @Bean
    @ConditionalOnProperty("new-checkout")
    Object checkout() {
      return new Object();
    }
  }

  @Test
  void whatOnlyAStartReadsIsReportedAndItsRollbackIsNot() throws Exception {
    String first = "db.max-pool=8";
    try (var app = RunningApplication.start(folder, Shop.class, first)) {
      assertThat(app.restartKeysOf("db.maxPool=9")).containsIgnoringCase("db.max");
      assertThat(app.restartKeysOf(first)).isEmpty();
      for (String key :
          new String[] {
            "newCheckout", "new-checkout", "spring.main.lazy-initialization", "logging.config"
          }) {
        assertThat(app.restartKeysOf(first, key + "=true")).isEqualTo(key);
        assertThat(app.restartKeysOf(first)).isEmpty();
      }
      assertThat(app.restartKeysOf(first, "port=81")).isEqualTo("${port:80}");
      assertThat(app.restartKeysOf(first)).isEmpty();
    }
  }

  @Test
  void aKeyThatAnotherSourceHidesIsNotReported() throws Exception {
    try (var app = RunningApplication.start(folder, Shop.class, "a=1", "--db.max-pool=8")) {
      assertThat(app.restartKeysOf("db.max-pool=9")).isEmpty();
    }
  }

  @Test
  void aReleaseThatCameAfterTheConditionsIsReportedAtTheStart() {
    StartedWith startedWith = new StartedWith(Release.NONE);
    Release late =
        new Release(Map.of("application", Map.of("logging.config", "x", "a", "1")), Map.of());

    assertThat(startedWith.start(new StandardEnvironment(), late))
        .containsExactly("logging.config");
  }

  // The namespace "gray" is on a branch, and "plain" is not.
  private static Map<String, List<String>> origins(int gray, int plain) {
    return Map.of(
        "gray",
        List.of("a/namespaces/gray/releases/" + gray, "a/namespaces/gray/branches/b/releases/1"),
        "plain",
        List.of("a/namespaces/plain/releases/" + plain));
  }

  @Test
  void aBranchKeepsItsOwnKeysAndNoOthers() throws Exception {
    try (var app = RunningApplication.start(folder, Shop.class, "a=1")) {
      assertThat(app.restartKeysFrom(origins(1, 1), "port=81")).isEqualTo("${port:80}");
      assertThat(app.restartKeysFrom(origins(1, 2), "port=81", "logging.config=x"))
          .isEqualTo("logging.config");
      assertThat(app.restartKeysFrom(origins(1, 3), "port=81", "logging.config=x", "live=1"))
          .isEmpty();
      assertThat(app.restartKeysFrom(origins(2, 3), "port=81", "logging.config=x", "live=2"))
          .isEqualTo("${port:80}");
    }
  }

  @Test
  void aLaterChangeThatTakesEffectIsNotReported() throws Exception {
    try (var app = RunningApplication.start(folder, Shop.class, "port=80")) {
      assertThat(app.restartKeysOf("port=81")).isNotEmpty();

      assertThat(app.restartKeysOf("port=81", "live=1", "logging.level.shop=debug", "unused=1"))
          .isEmpty();
      assertThat(app.bean(Shop.class).live).isEqualTo(1);
    }
  }
}
