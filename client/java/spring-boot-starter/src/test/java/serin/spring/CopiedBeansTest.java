package serin.spring;

import static org.assertj.core.api.Assertions.assertThat;

import jakarta.validation.constraints.NotNull;
import java.nio.file.Path;
import java.text.DecimalFormat;
import java.text.Format;
import java.time.Clock;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.util.Assert;
import org.springframework.validation.annotation.Validated;
import serin.spring.MadeBeansTest.Retry;

/** Properties beans with fields that are hard to copy. */
@ExtendWith(OutputCaptureExtension.class)
class CopiedBeansTest {
  @TempDir Path folder;

  static class Sized {
    int size = 1;

    void setSize(int size) {
      Assert.isTrue(size > 0, "too small");
      this.size = size;
    }
  }

  static class Locked extends Sized {
    private final Object monitor = new Object();
    private final Lock lock = new ReentrantLock();
    private final Clock clock = Clock.systemUTC();
    int max;
    long changed;

    void setMax(int max) {
      synchronized (monitor) {
        this.max = max;
      }
      lock.lock();
      changed = clock.millis();
      lock.unlock();
    }
  }

  static class Dependent extends Sized {
    private final Retry retry;

    Dependent(Retry retry) {
      this.retry = retry;
    }

    Retry getRetry() {
      return retry;
    }

    void setAttempts(int attempts) {
      retry.setTimes(attempts);
    }

    void setChecked(int attempts) {
      Assert.state(retry != null, "no retry");
    }
  }

  @EnableConfigurationProperties
  @Import(Retry.class)
  static class Guarded {
    @Bean
    @ConfigurationProperties("locked")
    Locked locked() {
      return new Locked();
    }

    @Bean
    @ConfigurationProperties("dependent")
    Dependent dependent(Retry retry) {
      return new Dependent(retry);
    }
  }

  @Test
  void locksAndClocksAreNoGaps() throws Exception {
    try (var app = RunningApplication.start(folder, Guarded.class, "locked.max=2")) {
      assertThat(app.offer("locked.size=0"))
          .hasValue("locked.size is refused by its setter (Locked)");
      assertThat(app.offer("locked.max=3", "locked.size=abc")).isPresent();
      assertThat(app.offer("locked.max=3")).isEmpty();
      assertThat(app.bean(Locked.class).max).isEqualTo(3);
    }
  }

  @Test
  void aGapExcusesOnlyWhatItMayHaveCaused(CapturedOutput log) throws Exception {
    try (var app = RunningApplication.start(folder, Guarded.class, "dependent.checked=1")) {
      assertThat(app.offer("dependent.checked=2")).isEmpty();
      assertThat(app.offer("dependent.size=0")).isPresent();
      assertThat(app.offer("dependent.size=2")).isEmpty();

      assertThat(app.offer("dependent.size=0"))
          .hasValue("dependent.size is refused by its setter (Dependent)");
      assertThat(app.offer("dependent.attempts=3", "dependent.size=abc"))
          .hasValue("dependent.size does not bind to int (Dependent)");

      assertThat(app.offer("dependent.size=2", "dependent.retry.times=3")).isEmpty();
      assertThat(log).contains("until a restart: dependent.retry\n");
      assertThat(app.offer("dependent.size=2")).isEmpty();
      assertThat(app.offer("dependent.size=2", "dependent.attempts=3")).isEmpty();
      assertThat(app.bean(Retry.class).getTimes()).isZero();
    }
  }

  static class Style {
    final Format format;

    Style(String pattern) {
      format = new DecimalFormat(pattern);
    }

    public static Style of(String pattern) {
      return new Style(pattern);
    }
  }

  static class Defaults {
    Optional<String> region = Optional.of("eu");
    @NotNull DecimalFormat price = new DecimalFormat("0");
    DecimalFormat tax = new DecimalFormat("0");
    DecimalFormat renamed = new DecimalFormat("0");
    Style style = new Style("0");
    String note;

    void setRegion(Optional<String> region) {
      this.region = region;
    }

    void setPrice(DecimalFormat price) {
      this.price = price;
    }

    void setTax(DecimalFormat tax) {
      this.tax = tax;
    }

    DecimalFormat getTip() {
      return renamed;
    }

    void setTip(DecimalFormat tip) {
      renamed = tip;
    }

    void setStyle(Style style) {
      this.style = style;
    }

    void setNote(String note) {
      this.note = note;
    }
  }

  @EnableConfigurationProperties
  static class WithDefaults {
    @Bean
    @Validated
    @ConfigurationProperties("d")
    Defaults defaults() {
      return new Defaults();
    }
  }

  @Test
  void aRemovedKeyWhoseDefaultIsAGapKeepsItsValue(CapturedOutput log) throws Exception {
    String all = "d.price=0.0\nd.region=us\nd.tax=0.0\nd.tip=0.0\nd.style=0.0\nd.note=x";
    try (var app = RunningApplication.start(folder, WithDefaults.class, all)) {
      Defaults live = app.bean(Defaults.class);

      assertThat(app.offer("d.price=0.00")).isEmpty();
      assertThat(live.region).hasValue("eu");
      assertThat(live.note).isNull();
      assertThat(new Format[] {live.tax, live.renamed, live.style.format})
          .containsOnly(new DecimalFormat("0.0"));
      assertThat(log).contains("until a restart: d.style, d.tax, d.tip\n");

      assertThat(app.offer()).isEmpty();
      assertThat(live.price).isEqualTo(new DecimalFormat("0.00"));
    }
  }

  record State(Map<String, String> headers) {}

  record Route(String path) {
    Route {
      path = "/" + path;
    }
  }

  static class Stateful {
    private final State state = new State(new HashMap<>(Map.of("from", "shop")));
    Route route = new Route("home");

    Map<String, String> getHeaders() {
      return state.headers();
    }

    void setRoute(Route route) {
      this.route = route;
    }
  }

  @EnableConfigurationProperties
  static class WithRecords {
    @Bean
    @ConfigurationProperties("s")
    Stateful stateful() {
      return new Stateful();
    }
  }

  @Test
  void aTrialReachesNoLiveObjectThroughARecord() throws Exception {
    try (var app = RunningApplication.start(folder, WithRecords.class, "s.route.path=cart")) {
      Stateful live = app.bean(Stateful.class);

      assertThat(app.offer("s.headers.bad=1", "logging.level.shop=loud")).isPresent();
      assertThat(live.getHeaders()).isEqualTo(Map.of("from", "shop"));

      assertThat(app.offer()).isEmpty();
      assertThat(live.route.path()).isEqualTo("/home");
    }
  }
}
