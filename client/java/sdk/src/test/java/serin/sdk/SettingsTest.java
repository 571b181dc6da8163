package serin.sdk;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static serin.sdk.Fixtures.options;
import static serin.sdk.Fixtures.write;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SettingsTest {
  @TempDir Path directory;

  @Test
  void eachSettingComesFromTheFirstPlaceThatHasIt() {
    Settings settings =
        Settings.of(
            options(directory)
                .app("code")
                .settings(Map.of("serin.app", "property", "serin.cluster", "property")::get)
                .variables(
                    Map.of("SERIN_CLUSTER", "var", "SERIN_DATA_CENTER", "var", "SERIN_ENV", " "))
                .appProperties(
                    write(directory.resolve("a"), "serin.data-center=app\nserin.env=app"))
                .serverProperties(
                    write(directory.resolve("s"), "serin.env=server\nserin.ip=server"))
                .defaults(Map.of("serin.ip", "default", "serin.label", "x, ,y"))
                .build());

    assertEquals(
        List.of("code", "property", "var", "app", "server"),
        List.of(
            settings.app,
            settings.cluster,
            settings.dataCenter,
            settings.environment,
            settings.ip));
    assertEquals(List.of("x", "y"), settings.labels);
    assertEquals(List.of("application"), settings.namespaces);
    assertEquals(Duration.ofSeconds(5), settings.loadTimeout);
  }

  @Test
  void badSettingsNameTheirCause() {
    assertRefused(options(directory).addresses(), "SERIN_CONFIG");
    assertRefused(options(directory).addresses("http://127.0.0.1:1"), "not a gRPC address");
    assertRefused(options(directory).app(null), "SERIN_APP");
    assertRefused(options(directory).app("../shop"), "not a valid app name");
    assertRefused(options(directory).namespaces("a", "A.properties"), "listed twice");
    assertRefused(options(directory).accessKey("hunter2 x"), "access key");
    assertRefused(options(directory).tlsCaFile(directory.resolve("empty")), "no certificate");
    assertRefused(options(directory).appProperties(directory.resolve("gone")), "no such file");
    assertRefused(options(directory).trafficInterval(Duration.ofMinutes(2)), "from 1s to 1m");
    assertRefused(options(directory).variables(Map.of("SERIN_CACHE", "maybe")), "SERIN_CACHE is");
  }

  @Test
  void theProgramNameHasNoVersion() {
    assertEquals("com.example.Shop", Machine.programName("com.example.Shop --file a.jar"));
    assertEquals("web-shop", Machine.programName("/opt/1/web-shop-1.2.0-SNAPSHOT.jar --port 1"));
  }

  private static void assertRefused(Options.Builder options, String cause) {
    String message =
        assertThrows(IllegalArgumentException.class, () -> Settings.of(options.build()))
            .getMessage();
    assertTrue(message.contains(cause), message);
    assertFalse(message.contains("hunter2"), message);
  }
}
