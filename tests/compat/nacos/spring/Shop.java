import java.util.List;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.SpringBootConfiguration;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.cloud.client.discovery.DiscoveryClient;
import org.springframework.cloud.client.loadbalancer.LoadBalanced;
import org.springframework.cloud.context.config.annotation.RefreshScope;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.client.RestTemplate;

/** A Spring Cloud Alibaba application that knows nothing of Serin. */
@SpringBootConfiguration(proxyBeanMethods = false)
@EnableAutoConfiguration
@Import({Shop.Greetings.class, Shop.Neighbours.class})
public class Shop {
  public static void main(String[] arguments) {
    SpringApplication.run(Shop.class, arguments);
  }

  @Bean
  @LoadBalanced
  RestTemplate byName() {
    return new RestTemplate();
  }

  @RestController
  @RefreshScope
  static class Greetings {
    @Value("${greeting}")
    private String greeting;

    @GetMapping("/greeting")
    String greeting() {
      return greeting;
    }
  }

  @RestController
  record Neighbours(RestTemplate byName, DiscoveryClient discovery) {
    @GetMapping("/services")
    List<String> services() {
      return discovery.getServices();
    }

    @GetMapping("/services/{name}/greeting")
    String greetingOf(@PathVariable String name) {
      return byName.getForObject("http://" + name + "/greeting", String.class);
    }
  }
}
