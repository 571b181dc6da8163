package serin.spring;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.springframework.beans.factory.config.Scope;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.support.PropertySourcesPlaceholderConfigurer;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.PropertySource;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/** Gives a release to the whole application, or to none of it. Not thread-safe. */
final class ReleaseApplier {
  private static final Log LOG = LogFactory.getLog(ReleaseApplier.class);

  /** The keys that a release changed, and what of it takes effect only at the next start. */
  record Applied(Set<String> keys, Set<String> restartKeys) {}

  private final ConfigurableApplicationContext context;
  private final PropertiesUpdater properties;
  private final StartedWith startedWith;
  private Release accepted;

  /** The first release is compared with {@code lastGood}, to find the keys that it lacks. */
  ReleaseApplier(
      ConfigurableApplicationContext context,
      PropertiesUpdater properties,
      StartedWith startedWith,
      Release lastGood) {
    this.accepted = lastGood;
    this.context = context;
    this.properties = properties;
    this.startedWith = startedWith;
  }

  /**
   * Puts it to use, unless it is rejected.
   *
   * @param isStarting whether the application's beans have yet to be created
   */
  Applied apply(Release release, boolean isStarting) throws Rejection {
    Change change = new Change(context.getEnvironment(), accepted, release);
    ConfigurableEnvironment next = preview(release);
    List<Update> updates = new ArrayList<>(properties.prepare(change, next, isStarting));
    updates.add(AnnotationChecker.prepare(context.getBeanFactory(), change, next));
    updates.add(new LogLevelUpdater(context).prepare(next));

    Set<String> stale = new TreeSet<>();
    injectValues(change, release, isStarting, stale);
    release.install(context.getEnvironment(), key -> {});
    Set<String> branches = release.branchesChangedSince(accepted);
    accepted = release;
    for (Update update : updates) {
      update.apply(stale::add);
    }
    Set<String> keys = Collections.unmodifiableSet(change.visibleKeys());
    if (isStarting) {
      return new Applied(keys, startedWith.start(context.getEnvironment(), release));
    }
    if (!keys.isEmpty()) {
      refreshScopedBeans();
    }
    return new Applied(
        keys, startedWith.restartKeys(context.getEnvironment(), release, keys, stale, branches));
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

  // Only a live setter can judge a value, so these go first, and are undone if one refuses.
  private void injectValues(Change change, Release release, boolean isStarting, Set<String> stale)
      throws Rejection {
    ValueUpdater values = new ValueUpdater(context.getBeanFactory());
    List<Update> updates = values.prepare(change, preview(release), isStarting);
    int done = 0;
    try {
      for (; done < updates.size(); done++) {
        updates.get(done).apply(stale::add);
      }
    } catch (Rejection refusal) {
      for (Update undo : values.prepare(change, preview(accepted), isStarting).subList(0, done)) {
        undo.apply(key -> {});
      }
      throw refusal;
    }
  }

  // Spring Cloud's @RefreshScope, whose beans are then created again when they are next used.
  private void refreshScopedBeans() {
    Scope scope = context.getBeanFactory().getRegisteredScope("refresh");
    Method refresh =
        scope == null ? null : ClassUtils.getMethodIfAvailable(scope.getClass(), "refreshAll");
    try {
      if (refresh != null) {
        ReflectionUtils.invokeMethod(refresh, scope);
      }
    } catch (RuntimeException failure) {
      LOG.error("Cannot refresh the beans in @RefreshScope", failure);
    }
  }
}
