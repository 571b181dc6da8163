package serin.sdk;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import serin.client.v1.Config;
import serin.sdk.internal.Profiles;
import serin.sdk.internal.Text;

/** Options, completed and checked. Text that is not set is empty, and a path null. */
final class Settings {
  private static final int MOST_NAMESPACES = 500;

  /** Longer spans would overflow a clock. */
  private static final Duration LONGEST = Duration.ofDays(365);

  final String app;
  final List<String> addresses;
  final List<String> namespaces;
  final String accessKey;
  final String previousAccessKey;
  final Path tlsCaFile;
  final String cluster;
  final String dataCenter;
  final String clientId;
  final String ip;
  final List<String> labels;
  final List<String> profiles;
  final Profiles activeProfiles;
  final boolean cache;
  final Path cacheDirectory;
  final String cacheName;
  final String programName;
  final String environment;
  final Path localDirectory;
  final boolean discover;
  final Duration loadTimeout;
  final Duration checkInterval;
  final Duration trafficInterval;
  final Map<String, String> overrides;
  final Map<String, String> variables;
  final boolean flatten;
  final boolean canReject;

  private Settings(Options options, SettingSources sources) {
    overrides = options.overrides;
    variables = options.variables;
    flatten = options.flatten;
    canReject = options.canReject;
    programName =
        Objects.requireNonNullElse(
            options.programName, Machine.programName(System.getProperty("sun.java.command", "")));
    app = Names.optional("app", sources.text("app"));
    addresses = sources.list("config");
    namespaces = checkNamespaces(sources.list("namespaces"));
    // A key that was read from a file often ends in a line break.
    accessKey = Text.strip(sources.text("access-key"));
    previousAccessKey = Text.strip(sources.text("previous-access-key"));
    tlsCaFile = sources.path("tls-ca-file");
    cluster = Names.optional("cluster", sources.text("cluster"));
    dataCenter = Names.optional("cluster", sources.text("data-center"));
    clientId = sources.text("client-id");
    ip = sources.text("ip");
    labels = sources.list("label");
    profiles = sources.list("profiles");
    activeProfiles = Profiles.of(profiles, variables);
    cache = isOn(sources, "cache");
    Path chosen = sources.path("cache-dir");
    cacheDirectory = chosen == null ? usualCacheDirectory(variables) : chosen;
    cacheName = sources.text("cache-name");
    environment = Names.optional("environment", sources.text("env"));
    localDirectory = sources.path("local-dir");
    discover = isOn(sources, "discover");
    loadTimeout = duration(sources, "load-timeout", "5s");
    checkInterval = duration(sources, "check-interval", "5m");
    trafficInterval = duration(sources, "traffic-interval", "5s");
  }

  /** Throws IllegalArgumentException for a bad setting. */
  static Settings of(Options options) {
    SettingSources sources = new SettingSources(options);
    Settings settings = new Settings(options, sources);
    sources.warnOfUnknownKeys();
    if (settings.localDirectory == null) {
      settings.checkForRemote();
    }
    return settings;
  }

  /** Who the client says that it is. */
  Config.Client identity() {
    try {
      return Config.Client.newBuilder()
          .setApp(app)
          .setEnvironment(environment)
          .setCluster(cluster)
          .setDataCenter(dataCenter)
          .setId(clientId.isEmpty() ? Machine.hostName() : clientId)
          .setIp(ip)
          .addAllLabels(labels)
          .build();
    } catch (IOException e) {
      throw new IllegalArgumentException("cannot tell the host name; set SERIN_CLIENT_ID", e);
    }
  }

  /** For messages: "application of shop/prod, cluster eu". */
  String describe(String namespace) {
    if (app.isEmpty()) {
      return namespace;
    }
    boolean isDefault = cluster.isEmpty() || cluster.equalsIgnoreCase("default");
    String where = environment.isEmpty() ? app : app + "/" + environment;
    return namespace + " of " + where + (isDefault ? "" : ", cluster " + cluster);
  }

  private void checkForRemote() {
    require(
        !addresses.isEmpty(),
        "no config service was given: set serin.config or SERIN_CONFIG to its HOST:PORT, or"
            + " SERIN_LOCAL_DIR to read files");
    for (String address : addresses) {
      require(
          Address.parse(address).isPresent(),
          Text.quote(address)
              + " is not a gRPC address: write HOST:PORT, such as 127.0.0.1:9080, or for TLS"
              + " grpcs://HOST:PORT");
    }
    if (tlsCaFile != null) {
      String pem = LocalFiles.readText(tlsCaFile);
      int last = pem.lastIndexOf("-----BEGIN CERTIFICATE-----");
      String file = "the TLS CA file " + Text.quote(tlsCaFile);
      require(last >= 0, file + " has no certificate in PEM form");
      require(
          pem.indexOf("-----END CERTIFICATE-----", last) > 0,
          file + " is cut off in a certificate");
    }
    require(
        accessKey.matches("\\p{Graph}*"),
        "the access key has a space or a character that is not printable ASCII");
    require(
        !app.isEmpty() || !namespaces.get(0).equalsIgnoreCase(Names.DEFAULT_NAMESPACE),
        "no app was given: set serin.app or SERIN_APP");
    require(checkInterval.toMillis() >= 1000, "the check interval is less than 1s");
    require(
        trafficInterval.toMillis() >= 1000 && trafficInterval.toMillis() <= 60_000,
        "the traffic interval must be from 1s to 1m");
  }

  private static List<String> checkNamespaces(List<String> given) {
    List<String> names = given.stream().map(Names::namespace).toList();
    require(
        names.size() <= MOST_NAMESPACES, "too many namespaces; the limit is " + MOST_NAMESPACES);
    Set<String> seen = new HashSet<>();
    for (String name : names) {
      require(seen.add(Text.lower(name)), "namespace " + Text.quote(name) + " is listed twice");
    }
    return names.isEmpty() ? List.of(Names.DEFAULT_NAMESPACE) : names;
  }

  private static Path usualCacheDirectory(Map<String, String> variables) {
    // systemd sets it, to a list, for a unit with CacheDirectory=.
    String ofUnit = variables.getOrDefault("CACHE_DIRECTORY", "");
    if (!ofUnit.isEmpty()) {
      return Path.of(ofUnit.split(":", 2)[0]);
    }
    Path xdg = Path.of(variables.getOrDefault("XDG_CACHE_HOME", ""));
    if (xdg.isAbsolute()) {
      return xdg.resolve("serin");
    }
    String home = variables.getOrDefault("HOME", "");
    return home.isEmpty() ? null : Path.of(home, ".cache", "serin");
  }

  private static boolean isOn(SettingSources sources, String name) {
    return sources.get(name, Boolean.class, Conversions::toBoolean, "true or false").orElse(true);
  }

  private static Duration duration(SettingSources sources, String name, String usual) {
    Duration span =
        sources
            .get(name, Duration.class, Conversions::toDuration, "a duration such as " + usual)
            .or(() -> Conversions.toDuration(usual))
            .orElseThrow();
    require(!span.isNegative(), "serin." + name + " is negative");
    return span.compareTo(LONGEST) < 0 ? span : LONGEST;
  }

  private static void require(boolean condition, String message) {
    if (!condition) {
      throw new IllegalArgumentException(message);
    }
  }
}
