package serin.spring;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.support.PropertySourcesPlaceholderConfigurer;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.PropertySource;

/** Gives a release to the whole application, or to none of it. Not thread-safe. */
final class ReleaseApplier {
  private static final Log LOG = LogFactory.getLog(ReleaseApplier.class);

  private final ConfigurableApplicationContext context;
  private final PropertiesUpdater properties;
  private Release accepted = Release.NONE;

  ReleaseApplier(ConfigurableApplicationContext context, PropertiesUpdater properties) {
    this.context = context;
    this.properties = properties;
  }

  /**
   * Returns the keys that it changed.
   *
   * @param isStarting whether the application's beans have yet to be created
   */
  Set<String> apply(Release release, boolean isStarting) throws Rejection {
    Change change = new Change(context.getEnvironment(), accepted, release);
    ConfigurableEnvironment next = preview(release);
    List<Update> updates = new ArrayList<>(properties.prepare(change, next, isStarting));
    updates.addAll(new ValueUpdater(context.getBeanFactory()).prepare(change, next, isStarting));
    updates.add(new LogLevelUpdater(context).prepare(next));

    release.install(context.getEnvironment(), key -> {});
    accepted = release;
    Set<String> stale = new TreeSet<>();
    updates.stream().filter(update -> !run(update)).forEach(update -> stale.add(update.subject()));
    if (!stale.isEmpty() && !isStarting) {
      LOG.warn("These keep their old values until a restart: " + String.join(", ", stale));
    }
    return Collections.unmodifiableSet(change.visibleKeys());
  }

  // Beans also see the files that a placeholder configurer reads, which no environment has.
  private ConfigurableEnvironment preview(Release release) {
    ConfigurableEnvironment next = release.preview(context.getEnvironment());
    for (var configurer :
        context.getBeansOfType(PropertySourcesPlaceholderConfigurer.class, false, false).values()) {
      PropertySource<?> files =
          configurer
              .getAppliedPropertySources()
              .get(PropertySourcesPlaceholderConfigurer.LOCAL_PROPERTIES_PROPERTY_SOURCE_NAME);
      if (files != null) {
        next.getPropertySources().addLast(files);
      }
    }
    return next;
  }

  // A running connection pool, for one, refuses values that a new one takes.
  private static boolean run(Update update) {
    try {
      return update.action().getAsBoolean();
    } catch (RuntimeException refusal) {
      LOG.debug("Cannot update " + update.subject(), refusal);
      return false;
    }
  }
}
