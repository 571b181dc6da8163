package serin.spring;

import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import serin.sdk.ConnectionStatus;
import serin.sdk.NamespaceStatus;
import serin.sdk.SerinClient;
import serin.sdk.Source;

/**
 * What the health indicator shows. It is never {@code DOWN}: the application runs on without Serin,
 * and an outage must not make a probe stop every pod.
 */
record HealthReport(String status, Map<String, Object> details) {
  static HealthReport of(SerinClient client) {
    ConnectionStatus connection = client.connection();
    boolean isConnected = !connection.address().isEmpty();
    Source source = client.snapshot().source();

    Map<String, Object> details = new LinkedHashMap<>();
    details.put("source", source.name().toLowerCase(Locale.ROOT));
    if (source != Source.LOCAL) {
      details.put(
          isConnected ? "replica" : "error",
          isConnected ? connection.address() : connection.error());
    }
    boolean isCurrent = source == Source.LOCAL || (isConnected && source == Source.REMOTE);
    Map<String, Object> namespaces = new LinkedHashMap<>();
    for (NamespaceStatus namespace : client.snapshot().namespaces()) {
      boolean hasRejected = !namespace.rejection().isEmpty();
      namespaces.put(
          namespace.name(),
          hasRejected
              ? Map.of("releases", namespace.releases(), "rejection", namespace.rejection())
              : Map.of("releases", namespace.releases()));
      isCurrent &= !hasRejected;
    }
    details.put("namespaces", namespaces);
    return new HealthReport(isCurrent ? "UP" : "UNKNOWN", details);
  }
}
