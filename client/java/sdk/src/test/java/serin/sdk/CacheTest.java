package serin.sdk;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static serin.sdk.Fixtures.options;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CacheTest {
  private static final View PLAIN = new View("v1", List.of("r"), Map.of("k\n=", "\0é😀"), false);
  private static final View SECRET = new View("v2", List.of(), Map.of("k", "hunter2"), true);

  @TempDir Path directory;

  private static Cache cache(Options.Builder options) {
    return Cache.of(Settings.of(options.build()));
  }

  @Test
  void isPrivateKeepsAnyTextAndIsWrittenDespiteAnInterrupt() throws Exception {
    Cache cache = cache(options(directory));
    Thread.currentThread().interrupt();
    try {
      cache.save("a", PLAIN, 7, false);
    } finally {
      Thread.interrupted();
    }

    assertEquals(new Cache.Entry(PLAIN, 7, false, false), cache.load("A"));
    Path file = cache.pathOf("a");
    assertEquals("rw-------", PosixFilePermissions.toString(Files.getPosixFilePermissions(file)));
    assertEquals(
        "rwx------",
        PosixFilePermissions.toString(Files.getPosixFilePermissions(file.getParent())));
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw----rw-"));
    assertNull(cache.load("a"));
  }

  @Test
  void damagedAndNewerFilesAreIgnored() throws Exception {
    Cache cache = cache(options(directory));
    cache.save("a", PLAIN, 7, false);
    String whole = Files.readString(cache.pathOf("a"));
    String incomplete = "serin-cache 1 " + CacheCodec.fingerprint(new byte[] {'{', '}'}) + "\n{}";
    for (String text :
        List.of("", incomplete, whole.replace("v1", "v2"), whole.replace("cache 1", "cache 3"))) {
      Files.writeString(cache.pathOf("a"), text);
      assertNull(cache.load("a"), text);
    }
  }

  @Test
  void secretsOpenOnlyWithTheKeyOrThePreviousOne() throws Exception {
    Cache cache = cache(options(directory).accessKey("old"));
    cache.save("a", SECRET, 7, true);

    assertFalse(Files.readString(cache.pathOf("a"), ISO_8859_1).contains("hunter2"));
    assertEquals(new Cache.Entry(SECRET, 7, true, false), cache.load("a"));
    assertNull(cache(options(directory).accessKey("new")).load("a"));
    assertEquals(
        new Cache.Entry(SECRET, 7, true, true),
        cache(options(directory).accessKey("new").previousAccessKey("old")).load("a"));
    Files.copy(cache.pathOf("a"), cache.pathOf("b"));
    assertNull(cache.load("b"));
  }

  @Test
  void filesThatCannotBeUpdatedAreRemoved() {
    Cache cache = cache(options(directory));
    CacheSlot slot = new CacheSlot(cache, "a");
    slot.save(PLAIN, 1, false);
    assertTrue(Files.exists(cache.pathOf("a")));

    // There is no key to encrypt it under.
    slot.save(SECRET, 2, true);

    assertTrue(slot.hasFailed());
    assertFalse(Files.exists(cache.pathOf("a")));
  }

  @Test
  void clientsThatMayBeServedDifferentlyShareNone() {
    Path usual = cache(options(directory)).pathOf("a");
    assertNotEquals(usual, cache(options(directory).labels("canary")).pathOf("a"));
    assertNotEquals(usual, cache(options(directory).programName("other")).pathOf("a"));
    assertNotEquals(usual, cache(options(directory).addresses("127.0.0.1:1")).pathOf("a"));
    Options.Builder named = options(directory).environment("prod").cacheName("x");
    assertEquals(
        cache(named).pathOf("a"),
        cache(named.addresses("127.0.0.1:1").namespaces("b")).pathOf("a"));
  }
}
