package serin.spring;

import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import jakarta.validation.constraints.Min;
import jakarta.validation.constraints.NotNull;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.validation.annotation.Validated;

/** Properties beans that have more in them than their class gives. */
@ExtendWith(OutputCaptureExtension.class)
class MadeBeansTest {
  @TempDir Path folder;

  static class Retry {
    private int times;

    int getTimes() {
      return times;
    }

    void setTimes(int times) {
      this.times = times;
    }
  }

  static class Mail {
    @NotNull private String host;

    @Min(1)
    private int port;

    private final Map<String, String> headers = new HashMap<>();
    private final Retry retry = new Retry();

    String getHost() {
      return host;
    }

    void setHost(String host) {
      this.host = host;
    }

    int getPort() {
      return port;
    }

    void setPort(int port) {
      this.port = port;
    }

    Map<String, String> getHeaders() {
      return headers;
    }

    Retry getRetry() {
      return retry;
    }
  }

  @Validated
  @ConfigurationProperties("gift")
  static class Gift {
    @NotNull
    @Value("${owner:me}")
    String owner;

    private int limit;

    int getLimit() {
      return limit;
    }

    void setLimit(int limit) {
      this.limit = limit + owner.length();
    }
  }

  @EnableConfigurationProperties
  @Import(Gift.class)
  static class Made {
    @Bean
    @Validated
    @ConfigurationProperties("mail")
    Mail mail() {
      Mail mail = new Mail();
      mail.setHost("relay");
      mail.setPort(25);
      mail.getHeaders().put("from", "shop");
      mail.getRetry().setTimes(3);
      return mail;
    }

    @Bean
    @ConfigurationProperties("hikari")
    HikariDataSource dataSource() {
      HikariDataSource pool = new HikariDataSource();
      pool.setJdbcUrl("jdbc:h2:mem:");
      return pool;
    }
  }

  @Test
  void theirDefaultsAndDependenciesCount() throws Exception {
    try (var app =
        RunningApplication.start(
            folder, Made.class, "mail.port=26\nmail.retry.times=4\ngift.limit=1")) {
      Mail mail = app.bean(Mail.class);
      assertThat(app.offer("mail.port=0", "mail.retry.times=9", "mail.headers.bad=1"))
          .get()
          .asString()
          .contains("mail.port: must be greater");
      assertThat(app.offer("gift.limit=x")).hasValue("gift.limit does not bind to int (Gift)");
      assertThat(mail.getRetry().getTimes()).isEqualTo(4);

      assertThat(app.offer("mail.headers.to=you", "gift.limit=2")).isEmpty();

      assertThat(app.bean(Gift.class).getLimit()).isEqualTo(4);
      assertThat(mail.getPort()).isEqualTo(25);
      assertThat(mail.getRetry().getTimes()).isEqualTo(3);
      assertThat(mail.getHeaders()).isEqualTo(Map.of("from", "shop", "to", "you"));
    }
  }

  @Test
  void aRunningPoolTakesWhatItCan(CapturedOutput log) throws Exception {
    try (var app = RunningApplication.start(folder, Made.class, "hikari.maximum-pool-size=2")) {
      HikariDataSource pool = app.bean(HikariDataSource.class);
      pool.getConnection().close();

      assertThat(app.offer("hikari.maximum-pool-size=0"))
          .get()
          .asString()
          .contains("hikari.maximum-pool-size");
      assertThat(app.offer("hikari.auto-commit=false", "hikari.maximum-pool-size=3")).isEmpty();

      assertThat(pool.getMaximumPoolSize()).isEqualTo(3);
      assertThat(log).contains("until a restart: hikari.auto-commit\n");
    }
  }

  static class Limits {
    private final AtomicInteger rate = new AtomicInteger(1);
    private final Retry delegate = new Retry();
    private final Retry shared;

    Limits(Retry shared) {
      this.shared = shared;
    }

    int getRate() {
      return rate.get();
    }

    void setRate(int rate) {
      this.rate.set(rate);
    }

    int getMost() {
      return delegate.getTimes();
    }

    void setMost(int most) {
      delegate.setTimes(most);
    }

    Retry getShared() {
      return shared;
    }
  }

  static class Queues {
    private final Queue<Object> jobs = new PriorityQueue<>(Comparator.comparing(Object::hashCode));
    private int size;

    Queues() {
      jobs.add(new Retry());
    }

    int getSize() {
      return size;
    }

    void setSize(int size) {
      this.size = size;
    }
  }

  @EnableConfigurationProperties
  @Import(Retry.class)
  static class Entangled {
    @Bean
    @ConfigurationProperties("limits")
    Limits limits(Retry shared) {
      return new Limits(shared);
    }

    @Bean
    @ConfigurationProperties("queues")
    Queues queues() {
      return new Queues();
    }
  }

  @Test
  void aTrialReachesNoLiveObject(CapturedOutput log) throws Exception {
    try (var app = RunningApplication.start(folder, Entangled.class, "limits.rate=2")) {
      Limits limits = app.bean(Limits.class);

      assertThat(
              app.offer("limits.rate=9", "limits.most=9", "limits.shared.times=9", "queues.size=x"))
          .isPresent();
      assertThat(List.of(limits.getRate(), limits.getMost(), limits.getShared().getTimes()))
          .containsExactly(2, 0, 0);

      assertThat(app.offer("limits.most=3", "queues.size=1")).isEmpty();
      assertThat(List.of(limits.getRate(), limits.getMost())).containsExactly(1, 3);
      assertThat(log).contains("until a restart: queues.size\n");
    }
  }
}
