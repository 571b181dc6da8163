package serin.sdk;

import io.grpc.Status;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import serin.sdk.internal.Text;

/** Keeps a client's {@link ConnectionStatus}, and logs its changes. One thread writes it. */
final class Connection {
  private final Settings settings;
  private final Set<List<Object>> logged = new HashSet<>();
  private String refusedBy = "";
  private volatile ConnectionStatus status;

  Connection(Settings settings) {
    this.settings = settings;
    status =
        new ConnectionStatus("", "no replica has answered yet", Refusal.NONE, replicas(List.of()));
  }

  ConnectionStatus status() {
    return status;
  }

  void noteConnected(String address) {
    logged.clear();
    status = new ConnectionStatus(address, "", Refusal.NONE, status.replicas());
    Log.info("following the config service at " + address);
  }

  void noteFailure(String address, Status failure) {
    Refusal refusal =
        switch (failure.getCode()) {
          case UNAUTHENTICATED -> Refusal.ACCESS_KEY;
          case INVALID_ARGUMENT, ALREADY_EXISTS -> Refusal.SETTINGS;
          default -> Refusal.NONE;
        };
    boolean lacksKey = refusal == Refusal.ACCESS_KEY && settings.accessKey.isEmpty();
    String error =
        "cannot follow the config service at %s: %s%s"
            .formatted(
                address, describe(failure), lacksKey ? " (SERIN_ACCESS_KEY is not set)" : "");
    if (refusal != Refusal.NONE) {
      refusedBy = address;
    }
    // A refusal stands even if another replica is down.
    status =
        status.refusal() == Refusal.NONE || refusedBy.equals(address)
            ? new ConnectionStatus("", error, refusal, status.replicas())
            : new ConnectionStatus("", status.error(), status.refusal(), status.replicas());
    // Logs once for each outage, not once for each attempt.
    if (refusal == Refusal.NONE && logged.add(List.of(address, failure.getCode()))) {
      Log.warning(error);
    } else if (refusal != Refusal.NONE && logged.add(List.of(error))) {
      Log.error(error);
    }
  }

  /** An answer with no usable address keeps the last list. */
  void noteDiscovered(List<String> advertised) {
    // A client that was given TLS must not be led to send its key in the clear.
    boolean needsTls =
        settings.addresses.stream().anyMatch(text -> Address.parse(text).orElseThrow().usesTls());
    List<String> usable =
        advertised.stream()
            .filter(text -> Address.parse(text).filter(at -> at.usesTls() || !needsTls).isPresent())
            .toList();
    if (!usable.isEmpty()) {
      status =
          new ConnectionStatus(
              status.address(), status.error(), status.refusal(), replicas(usable));
    }
  }

  private List<String> replicas(Collection<String> discovered) {
    return Stream.concat(settings.addresses.stream(), discovered.stream())
        .distinct()
        .sorted()
        .toList();
  }

  private static String describe(Status failure) {
    String text = failure.getDescription();
    if (failure.getCause() != null) {
      text = (text == null ? "" : text + ": ") + Log.describe(failure.getCause());
    }
    return text == null ? failure.getCode().name() : Text.shorten(text, 1000).replace('\n', ' ');
  }
}
