package serin.spring;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.springframework.boot.context.config.ConfigData;
import org.springframework.boot.context.config.ConfigDataLoader;
import org.springframework.boot.context.config.ConfigDataLoaderContext;
import org.springframework.boot.context.config.ConfigDataLocation;
import org.springframework.boot.context.config.ConfigDataLocationResolver;
import org.springframework.boot.context.config.ConfigDataLocationResolverContext;
import org.springframework.boot.context.config.ConfigDataResource;
import org.springframework.core.env.Environment;
import org.springframework.core.env.MapPropertySource;

/**
 * {@code spring.config.import=serin:}, which only leaves a mark in the environment.
 *
 * <p>Spring resolves imports before it reads {@code application-prod.yml}. Values loaded here would
 * rank below that file, and would ignore the address in it.
 */
final class SerinImport extends ConfigDataResource {
  private static final String PREFIX = "serin:";
  private static final String MARK = "serin.import-is-optional";

  private final boolean optional;

  private SerinImport(boolean optional) {
    this.optional = optional;
  }

  /** Empty if Serin is not imported, and otherwise whether that is optional. */
  static Optional<Boolean> find(Environment environment) {
    return Optional.ofNullable(environment.getProperty(MARK, Boolean.class));
  }

  @Override
  public String toString() {
    return PREFIX;
  }

  static final class Resolver implements ConfigDataLocationResolver<SerinImport> {
    @Override
    public boolean isResolvable(
        ConfigDataLocationResolverContext context, ConfigDataLocation location) {
      return location.hasPrefix(PREFIX);
    }

    @Override
    public List<SerinImport> resolve(
        ConfigDataLocationResolverContext context, ConfigDataLocation location) {
      if (!location.getNonPrefixedValue(PREFIX).isBlank()) {
        throw new StartFailure(
            "spring.config.import has '" + location + "', but nothing may follow 'serin:'.",
            "Give the address as serin.config, and the namespaces as serin.namespaces.");
      }
      return List.of(new SerinImport(location.isOptional()));
    }
  }

  static final class Loader implements ConfigDataLoader<SerinImport> {
    @Override
    public ConfigData load(ConfigDataLoaderContext context, SerinImport resource) {
      return new ConfigData(
          List.of(new MapPropertySource("serinImport", Map.of(MARK, resource.optional))));
    }
  }
}
