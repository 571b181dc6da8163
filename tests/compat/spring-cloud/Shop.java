import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.SpringBootConfiguration;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.cloud.context.refresh.ContextRefresher;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.NestedExceptionUtils;

/**
 * Starts a Spring Boot application once for each argument, which is a name and then a command line,
 * and prints that name with the settings under {@code shop}. With {@code --refresh-on=FILE} it
 * stays, and refreshes whenever the file appears.
 */
@SpringBootConfiguration(proxyBeanMethods = false)
@EnableAutoConfiguration
public class Shop {
  record Settings(
      String who,
      Duration timeout,
      Boolean open,
      Long limit,
      List<String> hosts,
      Map<Integer, String> codes,
      String url) {}

  /** Exits normally even if an application fails to start. */
  public static void main(String[] starts) throws Exception {
    for (String start : starts) {
      String[] words = start.split(" ");
      try (ConfigurableApplicationContext context = SpringApplication.run(Shop.class, words)) {
        System.out.println(words[0] + ": " + settingsOf(context));
        String trigger = context.getEnvironment().getProperty("refresh-on");
        if (trigger != null) {
          refreshForever(context, Path.of(trigger));
        }
      } catch (RuntimeException e) {
        System.out.println(words[0] + " failed: " + NestedExceptionUtils.getMostSpecificCause(e));
      }
    }
  }

  private static Settings settingsOf(ConfigurableApplicationContext context) {
    return Binder.get(context.getEnvironment()).bindOrCreate("shop", Settings.class);
  }

  // Does what POST /actuator/refresh does.
  private static void refreshForever(ConfigurableApplicationContext context, Path trigger)
      throws Exception {
    while (true) {
      if (Files.deleteIfExists(trigger)) {
        var changed = new TreeSet<>(context.getBean(ContextRefresher.class).refresh());
        System.out.println("refreshed " + changed + ": " + settingsOf(context));
      }
      Thread.sleep(20);
    }
  }
}
