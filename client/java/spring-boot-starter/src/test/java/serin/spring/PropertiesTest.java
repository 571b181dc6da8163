package serin.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import jakarta.validation.constraints.Min;
import jakarta.validation.constraints.NotNull;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.ConfigurationPropertiesBinding;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.annotation.Import;
import org.springframework.context.event.EventListener;
import org.springframework.core.convert.converter.Converter;
import org.springframework.core.env.Environment;
import org.springframework.util.Assert;
import org.springframework.validation.annotation.Validated;

@Timeout(120)
@ExtendWith(OutputCaptureExtension.class)
class PropertiesTest {
  @TempDir Path folder;

  @Validated
  @ConfigurationProperties("shop")
  static class Shop {
    @Min(1)
    private int poolSize = 4;

    private String id;
    private final List<String> hosts = new ArrayList<>();
    private final Cart cart = new Cart();

    int getPoolSize() {
      return poolSize;
    }

    void setPoolSize(int poolSize) {
      this.poolSize = poolSize;
    }

    String getId() {
      return id;
    }

    void setId(String id) {
      this.id = id;
    }

    List<String> getHosts() {
      return hosts;
    }

    Cart getCart() {
      return cart;
    }
  }

  static class Cart {
    private Duration life = Duration.ZERO;

    Duration getLife() {
      return life;
    }

    void setLife(Duration life) {
      this.life = life;
    }
  }

  @EnableConfigurationProperties(Shop.class)
  static class Mutable {
    final BlockingQueue<Set<String>> events = new LinkedBlockingQueue<>();

    @EventListener
    void hear(ReleaseAppliedEvent event) {
      events.add(event.keys());
    }
  }

  @Test
  void aBadReleaseReachesNeitherBeansNorTheEnvironment() throws Exception {
    try (var app = RunningApplication.start(folder, Mutable.class, "shop.pool-size=8")) {
      assertThat(app.offer("shop.pool-size=hunter2", "shop.id=new"))
          .hasValue("shop.pool-size does not bind to int (Shop)");
      assertThat(app.offer("shop.poolSize=0"))
          .hasValue("shop.pool-size: must be greater than or equal to 1 (Shop)");
      assertThat(app.offer("shop.cart.life=soon"))
          .hasValue("shop.cart.life does not bind to Duration (Shop)");

      assertThat(app.bean(Shop.class).getPoolSize()).isEqualTo(8);
      assertThat(app.bean(Shop.class).getId()).isNull();
      assertThat(app.property("shop.id")).isNull();
      assertThat(app.offer("shop.pool-size=9")).isEmpty();
      assertThat(app.bean(Mutable.class).events.take()).containsExactly("shop.pool-size");
    }
  }

  @Test
  void aBeanEndsUpAsARestartWouldLeaveIt() throws Exception {
    try (var app =
        RunningApplication.start(
            folder, Mutable.class, "shop.pool-size=8\nshop.hosts=a,b\nshop.cart.life=1s")) {
      Shop shop = app.bean(Shop.class);
      Cart cart = shop.getCart();
      List<String> beingRead = shop.getHosts();

      assertThat(app.offer("shop.hosts[0]=c", "shop.cart.life=2m")).isEmpty();

      assertThat(shop.getPoolSize()).isEqualTo(4);
      assertThat(shop.getHosts()).containsExactly("c");
      assertThat(beingRead).containsExactly("a", "b");
      assertThat(cart.getLife()).isEqualTo(Duration.ofMinutes(2));
    }
  }

  @Test
  void placeholdersAreFollowedButRandomValuesStay() throws Exception {
    try (var app =
        RunningApplication.start(
            folder,
            Mutable.class,
            "size=8\nloop=${loop}",
            "--shop.pool-size=${size}",
            "--shop.id=${random.uuid}",
            "--hidden=1")) {
      String id = app.bean(Shop.class).getId();

      assertThat(app.offer("size=0")).isPresent();
      assertThat(app.offer("size=9", "loop=${loop}", "hidden=2")).isEmpty();

      assertThat(app.bean(Shop.class).getPoolSize()).isEqualTo(9);
      assertThat(app.bean(Shop.class).getId()).isEqualTo(id);
      assertThat(app.bean(Mutable.class).events.take()).containsExactly("shop.pool-size", "size");
    }
  }

  record Money(int cents) {}

  @Validated
  @ConfigurationProperties(prefix = "price", ignoreUnknownFields = false)
  record Price(@NotNull Money base, @DefaultValue("2") int factor) {
    Price {
      Assert.isTrue(factor > 0, "the factor must be positive");
    }
  }

  @EnableConfigurationProperties(Price.class)
  @Import(MoneyConverter.class)
  record Immutable(Current<Price> price) {}

  @ConfigurationPropertiesBinding
  static class MoneyConverter implements Converter<String, Money> {
    @Autowired Environment environment;

    @Override
    public Money convert(String text) {
      return new Money(Integer.parseInt(text.replace(environment.getProperty("sign", "$"), "")));
    }
  }

  @Test
  void aRecordIsReplacedWithTheApplicationsConverters(CapturedOutput log) throws Exception {
    try (var app =
        RunningApplication.start(folder, Immutable.class, "price.base=$5\nprice.factor=3")) {
      Current<Price> price = app.bean(Immutable.class).price();

      assertThat(app.offer("price.factor=3")).hasValue("price.base: must not be null (Price)");
      assertThat(app.offer("price.base=$5", "price.facter=1"))
          .hasValue("price.facter is not a known property (Price)");
      assertThat(app.offer("price.base=$5", "price.factor=0"))
          .get()
          .asString()
          .matches(
              "its constructor threw IllegalArgumentException at PropertiesTest.java:\\d+"
                  + " \\(Price\\)");
      assertThat(price.get()).isEqualTo(new Price(new Money(5), 3));
      assertThat(app.offer("price.base=$6")).isEmpty();

      assertThat(price.get()).isEqualTo(new Price(new Money(6), 2));
      assertThat(log).doesNotContain("until a restart").doesNotContain("not eligible");
    }
  }

  @Test
  void aFirstReleaseThatLacksARequiredKeyIsRefusedBeforeAnyBean() {
    assertThatThrownBy(() -> RunningApplication.start(folder, Immutable.class, "other=1"))
        .hasStackTraceContaining("price.base: must not be null (Price)");
  }

  @EnableConfigurationProperties(Price.class)
  @Import(MoneyConverter.class)
  record Holder(Price price) {}

  @Test
  void aRecordThatWasInjectedIsSaidToBeStale(CapturedOutput log) throws Exception {
    try (var app = RunningApplication.start(folder, Holder.class, "price.base=$5")) {
      assertThat(app.offer("price.base=$6")).isEmpty();

      assertThat(log).contains("until a restart: price.base");
    }
  }
}
