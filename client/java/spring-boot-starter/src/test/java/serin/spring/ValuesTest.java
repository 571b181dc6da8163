package serin.spring;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;

@ExtendWith(OutputCaptureExtension.class)
class ValuesTest {
  @TempDir Path folder;

  static class Shop {
    @Value("${pool}")
    int pool;

    @Value("#{'${hosts:a}'.split(';')}")
    List<String> hosts;

    Duration timeout;

    Shop(@Value("${port:80}") int port) {}

    @Value("${timeout:1s}")
    void setTimeout(Duration timeout) {
      this.timeout = timeout;
    }
  }

  @Test
  void aValueThatWouldStopTheNextStartIsRejected() throws Exception {
    try (var app = RunningApplication.start(folder, Shop.class, "pool=8")) {
      assertThat(app.offer("pool=abc")).hasValue("${pool} does not bind to int (@Value in Shop)");
      assertThat(app.offer("other=1")).hasValue("${pool} cannot be resolved (@Value in Shop)");
      assertThat(app.offer("pool=9", "port=x")).get().asString().contains("${port:80}");
      assertThat(app.offer("pool=9", "logging.level.shop=loud"))
          .hasValue("logging.level.shop does not bind to LogLevel");

      assertThat(app.bean(Shop.class).pool).isEqualTo(8);
    }
  }

  @Test
  void fieldsAndSettersFollowAndConstructorsAreSaidToBeStale(CapturedOutput log) throws Exception {
    try (var app = RunningApplication.start(folder, Shop.class, "pool=8")) {
      assertThat(app.offer("pool=9", "hosts=b;c", "timeout=2m")).isEmpty();

      Shop shop = app.bean(Shop.class);
      assertThat(shop.pool).isEqualTo(9);
      assertThat(shop.hosts).containsExactly("b", "c");
      assertThat(shop.timeout).isEqualTo(Duration.ofMinutes(2));
      assertThat(log).doesNotContain("until a restart");
      assertThat(app.offer("pool=9", "port=81")).isEmpty();
      assertThat(log).contains("until a restart: @Value in Shop");
    }
  }

  @Test
  void logLevelsHoldFromTheStartAndFollowReleases() throws Exception {
    try (var app =
        RunningApplication.start(folder, Shop.class, "pool=8\nlogging.level.shop.a=debug")) {
      assertThat(LoggerFactory.getLogger("shop.a").isDebugEnabled()).isTrue();

      assertThat(app.offer("pool=8", "logging.level.shop.b=debug")).isEmpty();

      assertThat(LoggerFactory.getLogger("shop.a").isDebugEnabled()).isFalse();
      assertThat(LoggerFactory.getLogger("shop.b").isDebugEnabled()).isTrue();
    }
  }
}
