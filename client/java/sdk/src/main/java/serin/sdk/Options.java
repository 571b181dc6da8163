package serin.sdk;

import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;

/**
 * What a client reads, and from where. Immutable.
 *
 * <p>Each setting comes from the first of these that has it: its setter, {@link Builder#settings},
 * its variable, app.properties, server.properties, and {@link Builder#defaults}. Outside the
 * variables, SERIN_DATA_CENTER is {@code serin.data-center}. Null and empty count as not given.
 */
public final class Options {
  /** What the setters were given, by the settings' names. */
  final Map<String, Object> given;

  final Function<String, String> settings;
  final Map<String, String> variables;
  final Map<String, String> defaults;
  final Map<String, String> overrides;
  final Validator validator;
  final boolean canReject;
  final boolean flatten;
  final String programName;
  final boolean holdCache;

  private Options(Builder builder) {
    given = Map.copyOf(builder.given);
    settings = builder.settings;
    variables = builder.variables;
    defaults = builder.defaults;
    overrides = builder.overrides;
    validator = builder.validator;
    canReject = Objects.requireNonNullElse(builder.canReject, validator != null);
    flatten = builder.flatten;
    programName = builder.programName;
    holdCache = builder.holdCache;
  }

  public static Builder builder() {
    return new Builder();
  }

  /** Builds options. They are checked when a client is opened. */
  public static final class Builder {
    private final Map<String, Object> given = new HashMap<>();
    private Function<String, String> settings = System::getProperty;
    private Map<String, String> variables = System.getenv();
    private Map<String, String> defaults = Map.of();
    private Map<String, String> overrides = Map.of();
    private Validator validator;
    private Boolean canReject;
    private boolean flatten = true;
    private String programName;
    private boolean holdCache;

    private Builder() {}

    /** SERIN_APP. Not needed to read only public namespaces. */
    public Builder app(String app) {
      return set("app", app);
    }

    /** SERIN_CONFIG: HOST:PORT of one or more replicas, after grpcs:// for TLS. */
    public Builder addresses(String... addresses) {
      return setList("config", addresses);
    }

    /** SERIN_NAMESPACES. An earlier one wins over a later one. By default, application. */
    public Builder namespaces(String... namespaces) {
      return setList("namespaces", namespaces);
    }

    /** SERIN_ACCESS_KEY. */
    public Builder accessKey(String key) {
      return set("access-key", key);
    }

    /** SERIN_PREVIOUS_ACCESS_KEY. Opens a cache from before a rotation, and is never sent. */
    public Builder previousAccessKey(String key) {
      return set("previous-access-key", key);
    }

    /** SERIN_TLS_CA_FILE: whom to trust at a grpcs:// address, if not the JVM's authorities. */
    public Builder tlsCaFile(Path file) {
      return set("tls-ca-file", file);
    }

    /** SERIN_CLUSTER: the first cluster to try. */
    public Builder cluster(String cluster) {
      return set("cluster", cluster);
    }

    /** SERIN_DATA_CENTER: the cluster to try next, before the default one. */
    public Builder dataCenter(String dataCenter) {
      return set("data-center", dataCenter);
    }

    /** SERIN_CLIENT_ID, which places the client in a percentage. By default, the host name. */
    public Builder clientId(String id) {
      return set("client-id", id);
    }

    /** SERIN_IP, for branch rules. By default, the address that the connection comes from. */
    public Builder ip(String ip) {
      return set("ip", ip);
    }

    /** SERIN_LABEL, for branch rules. */
    public Builder labels(String... labels) {
      return setList("label", labels);
    }

    /** SERIN_PROFILES: the active Spring profiles. */
    public Builder profiles(String... profiles) {
      return setList("profiles", profiles);
    }

    /** SERIN_CACHE. On by default. */
    public Builder cache(boolean on) {
      return set("cache", on);
    }

    /** SERIN_CACHE_DIR. By default $CACHE_DIRECTORY, or serin under $XDG_CACHE_HOME or ~/.cache. */
    public Builder cacheDirectory(Path directory) {
      return set("cache-dir", directory);
    }

    /** SERIN_CACHE_NAME. By default, the program's name, its namespaces and its profiles. */
    public Builder cacheName(String name) {
      return set("cache-name", name);
    }

    /** SERIN_ENV. A config service of another environment then refuses the client. */
    public Builder environment(String environment) {
      return set("env", environment);
    }

    /** SERIN_LOCAL_DIR. Reads each namespace from a file there, once, and calls no server. */
    public Builder localDirectory(Path directory) {
      return set("local-dir", directory);
    }

    /** SERIN_DISCOVER: whether to use the addresses that replicas advertise. On by default. */
    public Builder discover(boolean on) {
      return set("discover", on);
    }

    /** SERIN_LOAD_TIMEOUT: how long opening waits for the service. By default, 5 seconds. */
    public Builder loadTimeout(Duration timeout) {
      return set("load-timeout", timeout);
    }

    /** SERIN_CHECK_INTERVAL: how often to compare with another replica. By default, 5 minutes. */
    public Builder checkInterval(Duration interval) {
      return set("check-interval", interval);
    }

    /** SERIN_TRAFFIC_INTERVAL: how often to report requests. By default, 5 seconds. */
    public Builder trafficInterval(Duration interval) {
      return set("traffic-interval", interval);
    }

    /** SERIN_APP_PROPERTIES. By default ./app.properties, which need not exist. */
    public Builder appProperties(Path file) {
      return set("app-properties", file);
    }

    /** SERIN_SERVER_PROPERTIES. By default /etc/serin/server.properties, which need not exist. */
    public Builder serverProperties(Path file) {
      return set("server-properties", file);
    }

    /** Values that win over every namespace. */
    public Builder overrides(Map<String, String> overrides) {
      this.overrides = Map.copyOf(overrides);
      return this;
    }

    /** Judges each release before it is put to use. */
    public Builder validator(Validator validator) {
      this.validator = validator;
      return this;
    }

    /**
     * Whether a rollout may take it for a good sign that this client has applied a change. By
     * default, whether there is a validator.
     */
    public Builder canReject(boolean canReject) {
      this.canReject = canReject;
      return this;
    }

    /** Whether YAML and JSON namespaces give keys. On by default. */
    public Builder flatten(boolean on) {
      flatten = on;
      return this;
    }

    /**
     * Looks up a setting by a key such as {@code serin.data-center}, and gives null if it has none.
     * By default, the system properties.
     */
    public Builder settings(Function<String, String> lookUp) {
      settings = Objects.requireNonNull(lookUp);
      return this;
    }

    /** Settings to use where nothing else has one, by keys such as {@code serin.app}. */
    public Builder defaults(Map<String, String> defaults) {
      this.defaults = Map.copyOf(defaults);
      return this;
    }

    /** The program's name in the default cache name. By default, its main class or jar. */
    public Builder programName(String name) {
      programName = name;
      return this;
    }

    /**
     * Caches no release until {@link SerinClient#releaseCache}, so that one with which the
     * application cannot start does not replace the last good one.
     */
    public Builder holdCache(boolean hold) {
      holdCache = hold;
      return this;
    }

    Builder variables(Map<String, String> variables) {
      this.variables = Map.copyOf(variables);
      return this;
    }

    public Options build() {
      return new Options(this);
    }

    private Builder setList(String name, String... items) {
      return set(name, items == null || items.length == 0 ? null : List.of(items));
    }

    private Builder set(String name, Object value) {
      given.put(name, value);
      if (value == null || value.toString().isEmpty()) {
        given.remove(name);
      }
      return this;
    }
  }
}
