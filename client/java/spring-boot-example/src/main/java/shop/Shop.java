package shop;

import jakarta.validation.constraints.Min;
import jakarta.validation.constraints.NotBlank;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.ConfigurationPropertiesScan;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.validation.annotation.Validated;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import serin.spring.Current;

@SpringBootApplication
@ConfigurationPropertiesScan
@RestController
public class Shop {
  /** A release that does not fit this is rejected. */
  @Validated
  @ConfigurationProperties
  record Settings(@NotBlank String greeting, @Min(1) @DefaultValue("8") int pool) {}

  private final Current<Settings> settings;

  Shop(Current<Settings> settings) {
    this.settings = settings;
  }

  @GetMapping("/")
  String greet() {
    Settings now = settings.get();
    return now.greeting() + ", with a pool of " + now.pool() + "\n";
  }

  public static void main(String[] arguments) {
    SpringApplication.run(Shop.class, arguments);
  }
}
