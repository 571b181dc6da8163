import com.ctrip.framework.apollo.Config;
import com.ctrip.framework.apollo.ConfigService;
import java.util.TreeMap;

/** Prints the keys of application.yml, as Apollo's client has them, at first and at each change. */
final class ApolloClient {
  public static void main(String[] arguments) throws InterruptedException {
    Config config = ConfigService.getConfig("application.yml");
    config.addChangeListener(event -> print(config));
    print(config);
    Thread.currentThread().join();
  }

  private static void print(Config config) {
    TreeMap<String, String> values = new TreeMap<>();
    config.getPropertyNames().forEach(key -> values.put(key, config.getProperty(key, null)));
    System.out.println(values);
  }
}
