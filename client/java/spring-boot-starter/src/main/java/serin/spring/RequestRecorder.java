package serin.spring;

import java.time.Duration;
import java.util.List;
import org.springframework.core.env.Environment;
import org.springframework.util.StringUtils;
import serin.sdk.SerinClient;

/** Counts HTTP requests for rollouts to judge by. */
final class RequestRecorder {
  private final SerinClient client;
  private final List<String> probes;

  RequestRecorder(SerinClient client, Environment environment) {
    this.client = client;
    String actuator =
        StringUtils.trimTrailingCharacter(
            environment.getProperty("management.endpoints.web.base-path", "/actuator"), '/');
    probes = List.of(actuator + "/health", actuator + "/prometheus", "/livez", "/readyz");
  }

  /** Health checks and scrapes would hide the errors of a service with few requests. */
  boolean isProbe(String path) {
    return probes.stream()
        .anyMatch(
            probe ->
                path.startsWith(probe)
                    && (path.length() == probe.length() || path.charAt(probe.length()) == '/'));
  }

  void record(long startNanos, boolean failed) {
    client.recordRequest(Duration.ofNanos(System.nanoTime() - startNanos), failed);
  }
}
