package serin.spring;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.core.env.ConfigurableEnvironment;
import serin.sdk.Options;

/** The SDK's settings, from Spring's {@code serin.*} properties, name and profiles. */
final class SpringSettings {
  private static final Set<String> LISTS =
      Set.of("serin.config", "serin.namespaces", "serin.label", "serin.profiles");

  private SpringSettings() {}

  static Options.Builder of(ConfigurableEnvironment environment) {
    // A copy, so that a release cannot change where releases come from.
    Binder binder = Binder.get(Release.NONE.preview(environment));
    Options.Builder options = Options.builder().settings(key -> find(binder, key));

    Map<String, String> defaults = new HashMap<>();
    String name = environment.getProperty("spring.application.name");
    if (name != null) {
      defaults.put("serin.app", name);
      options.programName(name);
    }
    String[] active = environment.getActiveProfiles();
    defaults.put(
        "serin.profiles",
        String.join(",", active.length > 0 ? active : environment.getDefaultProfiles()));
    return options.defaults(defaults);
  }

  private static String find(Binder binder, String key) {
    if (!LISTS.contains(key)) {
      return binder.bind(key, String.class).orElse(null);
    }
    return String.join(",", binder.bind(key, Bindable.listOf(String.class)).orElse(List.of()));
  }
}
