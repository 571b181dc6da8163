package serin.sdk;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Where a replica is. An IPv6 host keeps its brackets. */
record Address(boolean usesTls, String host, int port) {
  private static final Pattern FORM =
      Pattern.compile("(?i)(grpcs://)?([\\w.-]+|\\[[\\w:.%]+\\]):(\\d{1,5})");

  /** Reads HOST:PORT or grpcs://HOST:PORT. */
  static Optional<Address> parse(String text) {
    Matcher parts = FORM.matcher(text);
    if (!parts.matches()) {
      return Optional.empty();
    }
    int port = Integer.parseInt(parts.group(3));
    return port > 65_535
        ? Optional.empty()
        : Optional.of(new Address(parts.group(1) != null, parts.group(2), port));
  }
}
