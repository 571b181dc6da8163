package serin.spring;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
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
import org.springframework.cloud.autoconfigure.RefreshAutoConfiguration;
import org.springframework.cloud.context.config.annotation.RefreshScope;
import org.springframework.context.annotation.Import;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.util.Assert;

@ExtendWith(OutputCaptureExtension.class)
class ValuesTest {
  @TempDir Path folder;

  @Retention(RetentionPolicy.RUNTIME)
  @Value("${limit:1}")
  @interface Limit {}

  static class Shop {
    @Value("${pool}")
    int pool;

    @Value("#{'${hosts:a}'.split(';')}")
    List<String> hosts;

    Duration timeout;

    Shop(@Value("${port:80}") int port) {}

    @Value("${timeout:1s}")
    void setTimeout(Duration timeout) {
      Assert.isTrue(!timeout.isNegative(), "negative");
      this.timeout = timeout;
    }

    @Limit int limit;

    void handle(@Value("${page:10}") int page) {}

    @Scheduled(cron = "${cron:@daily}")
    @Scheduled(fixedDelayString = "${delay:5s}")
    void tidy() {}

    void greet(@Value("#{request.getHeader('${header:Host}')}") String header) {}
  }

  @Test
  void aValueThatWouldStopTheNextStartIsRejected() throws Exception {
    try (var app = RunningApplication.start(folder, Shop.class, "pool=8")) {
      assertThat(app.offer("pool=abc")).hasValue("${pool} does not bind to int (@Value in Shop)");
      assertThat(app.offer("other=1")).hasValue("${pool} cannot be resolved (@Value in Shop)");
      assertThat(app.offer("pool=9", "port=x")).get().asString().contains("${port:80}");
      assertThat(app.offer("pool=9", "logging.level.shop=loud"))
          .hasValue("logging.level.shop does not bind to LogLevel");

      for (String line : List.of("timeout=-1s", "limit=x", "page=x", "cron=x", "delay=x")) {
        assertThat(app.offer("pool=9", line))
            .get()
            .asString()
            .startsWith("${" + line.split("=")[0]);
      }

      assertThat(app.bean(Shop.class).pool).isEqualTo(8);
    }
  }

  @Test
  void fieldsAndSettersFollowAndConstructorsAreSaidToBeStale(CapturedOutput log) throws Exception {
    try (var app = RunningApplication.start(folder, Shop.class, "pool=8")) {
      assertThat(app.offer("pool=9", "hosts=b;c", "timeout=2m", "header=Accept")).isEmpty();

      Shop shop = app.bean(Shop.class);
      assertThat(shop.pool).isEqualTo(9);
      assertThat(shop.hosts).containsExactly("b", "c");
      assertThat(shop.timeout).isEqualTo(Duration.ofMinutes(2));
      assertThat(log).doesNotContain("until a restart");
      assertThat(app.offer("pool=9", "port=81", "delay=500")).isEmpty();
      assertThat(log).contains("until a restart: ${delay:5s}, ${port:80}");
    }
  }

  @RefreshScope
  static class Greeter {
    private final String greeting;

    Greeter(@Value("${greeting}") String greeting) {
      this.greeting = greeting;
    }

    public String greet() {
      return greeting;
    }
  }

  @Import({RefreshAutoConfiguration.class, Greeter.class})
  static class Cloud {}

  @Test
  void springCloudsScopeIsRefreshedAndItsBootstrapOpensNoClient() throws Exception {
    try (var app =
        RunningApplication.start(
            folder, Cloud.class, "greeting=a", "--spring.cloud.bootstrap.enabled=true")) {
      assertThat(app.bean(Greeter.class).greet()).isEqualTo("a");

      assertThat(app.offer("greeting=b")).isEmpty();

      assertThat(app.bean(Greeter.class).greet()).isEqualTo("b");
      assertThat(app.context().getParent().containsBean("serinClient")).isFalse();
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
