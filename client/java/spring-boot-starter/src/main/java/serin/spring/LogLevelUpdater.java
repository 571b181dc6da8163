package serin.spring;

import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.springframework.boot.context.properties.bind.BindException;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.logging.LogLevel;
import org.springframework.boot.logging.LoggerGroup;
import org.springframework.boot.logging.LoggerGroups;
import org.springframework.boot.logging.LoggingSystem;
import org.springframework.context.ApplicationContext;
import org.springframework.core.env.Environment;

/** Keeps {@code logging.level} current, which Spring Boot binds to no bean. */
final class LogLevelUpdater {
  static final String PREFIX = "logging.level";

  private final ApplicationContext context;

  LogLevelUpdater(ApplicationContext context) {
    this.context = context;
  }

  Update prepare(Environment next) throws Rejection {
    try {
      Map<String, LogLevel> before = levels(context.getEnvironment());
      Map<String, LogLevel> after = levels(next);
      return stale -> apply(before, after);
    } catch (BindException failure) {
      throw new Rejection(BindFailures.describe(failure));
    }
  }

  static boolean areValid(Environment environment) {
    try {
      levels(environment);
      return true;
    } catch (BindException failure) {
      return false;
    }
  }

  private static Map<String, LogLevel> levels(Environment environment) {
    return Binder.get(environment)
        .bind(PREFIX, Bindable.mapOf(String.class, LogLevel.class))
        .orElse(Map.of());
  }

  // Only what differs, so that a level that an operator has set through Actuator stays.
  private void apply(Map<String, LogLevel> before, Map<String, LogLevel> after) {
    Set<String> names = new HashSet<>(before.keySet());
    names.addAll(after.keySet());
    names.removeIf(name -> before.get(name) == after.get(name));
    names.forEach(name -> set(name, after.get(name)));
  }

  private void set(String name, LogLevel level) {
    LoggingSystem logging = context.getBean(LoggingSystem.class);
    LoggerGroup group = context.getBean(LoggerGroups.class).get(name);
    if (name.equalsIgnoreCase(LoggingSystem.ROOT_LOGGER_NAME)) {
      // The root logger has no level to inherit.
      logging.setLogLevel(null, level != null ? level : LogLevel.INFO);
    } else if (group != null && group.hasMembers()) {
      group.configureLogLevel(level, logging::setLogLevel);
    } else {
      logging.setLogLevel(name, level);
    }
  }
}
