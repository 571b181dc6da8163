package shop;

import jakarta.validation.constraints.Min;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.boot.context.event.ApplicationReadyEvent;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.event.EventListener;
import org.springframework.http.HttpStatus;
import org.springframework.validation.annotation.Validated;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;
import serin.spring.ReleaseAppliedEvent;

/** An ordinary application, which runs on Spring Boot 3 with Tomcat and on 4 with WebFlux. */
@SpringBootApplication(proxyBeanMethods = false)
@EnableConfigurationProperties(Shop.Settings.class)
@RestController
public class Shop {
  @Validated
  @ConfigurationProperties
  static class Settings {
    @Min(1)
    private volatile int pool = 1;

    int getPool() {
      return pool;
    }

    void setPool(int pool) {
      this.pool = pool;
    }
  }

  private final Settings settings;
  private final String greeting;

  @Value("${pool}")
  private int required;

  Shop(Settings settings, @Value("${greeting:hello}") String greeting) {
    this.settings = settings;
    this.greeting = greeting;
    System.out.println("started with pool=" + settings.getPool());
  }

  /** A pool of 1 is valid, but too small to serve with. */
  @GetMapping("/pool")
  String pool() {
    int pool = settings.getPool();
    if (pool == 1) {
      throw new IllegalStateException("the pool is exhausted");
    }
    return String.valueOf(pool);
  }

  /** Takes long enough for its latency to stand above that of a busy machine. */
  @GetMapping("/cart")
  CompletableFuture<String> cart() {
    return CompletableFuture.supplyAsync(
        this::pool, CompletableFuture.delayedExecutor(200, TimeUnit.MILLISECONDS));
  }

  @GetMapping("/greeting")
  String greeting() {
    return greeting;
  }

  @GetMapping("/broken")
  String broken() {
    throw new IllegalStateException("broken");
  }

  @GetMapping("/forbidden")
  String forbidden() {
    throw new ResponseStatusException(HttpStatus.FORBIDDEN);
  }

  @Bean
  @ConditionalOnProperty("crash")
  Object crash() {
    throw new IllegalStateException("crashed");
  }

  @EventListener
  void applied(ReleaseAppliedEvent event) {
    System.out.println("applied " + event.keys() + " pool=" + settings.getPool());
  }

  @EventListener
  void ready(ApplicationReadyEvent event) {
    System.out.println(
        "ready on port "
            + event.getApplicationContext().getEnvironment().getProperty("local.server.port")
            + ".");
  }

  public static void main(String[] arguments) {
    SpringApplication.run(Shop.class, arguments);
  }
}
