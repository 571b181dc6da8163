package serin.sdk;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import serin.client.v1.Config;

/** What several tests need. */
final class Fixtures {
  private Fixtures() {}

  /** Options that take nothing from this machine. */
  static Options.Builder options(Path directory) {
    Path empty = write(directory.resolve("empty"), "");
    return Options.builder()
        .variables(Map.of())
        .settings(key -> null)
        .appProperties(empty)
        .serverProperties(empty)
        .cacheDirectory(directory.resolve("cache"))
        .app("shop")
        .addresses("127.0.0.1:9080");
  }

  static Path write(Path file, String text) {
    try {
      return Files.writeString(file, text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static Config.WatchResponse update(String namespace, String id, String key, String value) {
    Config.WatchResponse.Builder response = Config.WatchResponse.newBuilder().setRevision(1);
    response
        .addUpdatesBuilder()
        .setNamespace(namespace)
        .getViewBuilder()
        .setId(id)
        .addReleases("releases/" + id)
        .putValues(key, value);
    return response.build();
  }
}
