package shop;

import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.ApplicationRunner;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.context.annotation.Bean;

/** Prints its injected values, at first and whenever Apollo's client has changed them. */
@SpringBootApplication(proxyBeanMethods = false)
public class Shop {
  @Value("${greeting:none}")
  private volatile String greeting;

  @Value("${timeout}")
  private volatile int timeout;

  @Value("${db.hosts[1]}")
  private volatile String standby;

  /** Runs until it is killed. */
  public static void main(String[] arguments) throws InterruptedException {
    Shop shop = SpringApplication.run(Shop.class, arguments).getBean(Shop.class);
    String printed = "";
    while (true) {
      String now = shop.describe();
      if (!now.equals(printed)) {
        System.out.println(now);
        printed = now;
      }
      Thread.sleep(20);
    }
  }

  /** Conditions are decided before any bean exists, so this one needs apollo.bootstrap. */
  @Bean
  @ConditionalOnProperty("checkout.enabled")
  ApplicationRunner checkout() {
    return arguments -> System.out.println("checkout is enabled");
  }

  private String describe() {
    return "greeting=" + greeting + " timeout=" + timeout + " standby=" + standby;
  }
}
