package serin.spring;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.WebApplicationType;
import org.springframework.context.ConfigurableApplicationContext;

/** A real Spring Boot application that starts on local files, and is then offered releases. */
record RunningApplication(ConfigurableApplicationContext context, SerinSession session)
    implements AutoCloseable {

  static RunningApplication start(
      Path folder, Class<?> beans, String properties, String... arguments) throws IOException {
    Files.writeString(folder.resolve("application.properties"), properties);
    List<String> all =
        new ArrayList<>(List.of("--spring.config.import=serin:", "--serin.local-dir=" + folder));
    all.addAll(List.of(arguments));
    return run(beans, all.toArray(String[]::new));
  }

  static RunningApplication run(Class<?> beans, String... arguments) {
    SpringApplication application = new SpringApplication(beans);
    application.setWebApplicationType(WebApplicationType.NONE);
    ConfigurableApplicationContext context = application.run(arguments);
    var listener =
        application.getListeners().stream()
            .filter(SerinApplicationListener.class::isInstance)
            .findAny()
            .orElseThrow();
    return new RunningApplication(context, ((SerinApplicationListener) listener).session());
  }

  /** Returns why it was rejected. */
  Optional<String> offer(String... lines) throws IOException {
    return session.offer(releaseOf(lines), keys -> {});
  }

  /** Applies it, and returns what is reported as needing a restart. */
  String restartKeysOf(String... lines) throws IOException {
    return restartKeysFrom(Map.of(), lines);
  }

  String restartKeysFrom(Map<String, List<String>> origins, String... lines) throws IOException {
    StringBuilder keys = new StringBuilder();
    assertThat(session.offer(new Release(releaseOf(lines).namespaces(), origins), keys::append))
        .isEmpty();
    return keys.toString();
  }

  private static Release releaseOf(String... lines) throws IOException {
    Properties parsed = new Properties();
    parsed.load(new StringReader(String.join("\n", lines)));
    Map<String, String> values = new HashMap<>();
    parsed.forEach((key, value) -> values.put((String) key, (String) value));
    return new Release(Map.of("application", values), Map.of());
  }

  <T> T bean(Class<T> type) {
    return context.getBean(type);
  }

  String property(String key) {
    return context.getEnvironment().getProperty(key);
  }

  @Override
  public void close() {
    context.close();
  }
}
