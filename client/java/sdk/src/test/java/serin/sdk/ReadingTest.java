package serin.sdk;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static serin.sdk.Fixtures.options;
import static serin.sdk.Fixtures.write;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReadingTest {
  @TempDir Path directory;
  private Options.Builder options;

  @BeforeEach
  void writeFiles() {
    write(
        directory.resolve("application.properties"),
        "a=first\nb=first\nhosts=x, y\nbig=5000000000");
    write(directory.resolve("db.yaml"), "c: second\nb: second\nhosts: [p]\nports: [1, 2]\n");
    options =
        options(directory)
            .localDirectory(directory)
            .namespaces("application", "db.yaml")
            .overrides(Map.of("a", "override"))
            .variables(Map.of("c", "variable", "d", "variable"));
  }

  @Test
  void overridesWinAndVariablesComeLast() {
    try (SerinClient client = SerinClient.open(options.build())) {
      assertEquals(Source.LOCAL, client.source());
      assertEquals(
          List.of("override", "first", "second", "variable", "none"),
          List.of("a", "b", "c", "d", "e").stream()
              .map(key -> client.getString(key, "none"))
              .toList());
      assertEquals(List.of("x", "y"), client.getList("hosts", null));
      assertEquals(List.of("1", "2"), client.getList("ports", null));
      assertEquals(List.of("b", "big"), client.keys("b"));
      assertEquals(5_000_000_000L, client.getLong("big", 8));
      assertEquals(8, client.getInt("big", 8));
      assertEquals(8, client.getInt("missing", 8));
    }
  }

  @Test
  void namespacesGiveTheirOwnKeysAndFiles() {
    Snapshot snapshot = SerinClient.peek(options.namespaces("db.yaml", "absent").build());
    Map<String, String> values = snapshot.values("DB.yaml");
    assertEquals("{c=second, b=second, hosts[0]=p, ports[0]=1, ports[1]=2}", values.toString());
    assertThrows(UnsupportedOperationException.class, values::clear);
    assertEquals(Map.of(), snapshot.values("absent"));
    assertEquals(Optional.empty(), snapshot.getFile("absent"));
    assertEquals(Source.NONE, snapshot.source());
  }

  @Test
  void onlyOpenValidatesLocalFiles() {
    Options rejecting = options.validator(next -> Optional.of("no")).build();
    assertEquals(
        "the local files were rejected: no",
        assertThrows(IllegalArgumentException.class, () -> SerinClient.open(rejecting))
            .getMessage());
    assertEquals(Source.LOCAL, SerinClient.peek(rejecting).source());
  }
}
