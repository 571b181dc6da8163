package serin.sdk.internal;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class FlattenerTest {
  private static final Profiles NONE = Profiles.of(List.of(), Map.of());

  private static Map<String, String> yaml(String text, String... profiles) throws FormatException {
    return Flattener.flatten(Format.YAML, text, Profiles.of(List.of(profiles), Map.of())).keys();
  }

  private static Map<String, String> json(String text) throws FormatException {
    return Flattener.flatten(Format.JSON, text, NONE).keys();
  }

  private static void assertRefused(Format format, String text, String cause) {
    String message =
        assertThrows(FormatException.class, () -> Flattener.flatten(format, text, NONE))
            .getMessage();
    assertTrue(message.contains(cause), message);
    assertFalse(message.contains("hunter2"), message);
  }

  @Test
  void yamlAndJsonKeepTheirOrderAndSpellings() throws Exception {
    String text =
        """
        {"z": {"b": [{"c": 1.10}, [true]], "none": null, "empty": []},
         "text": "null", "big": 123456789012345678901, "zero": -0}\
        """;
    String expected =
        "{z.b[0].c=1.10, z.b[1][0]=true, z.none=, z.empty=, text=null,"
            + " big=123456789012345678901, zero=-0}";
    assertEquals(expected, json(text).toString());
    assertEquals(expected, yaml(text).toString());
    assertEquals(
        Map.of("zip", "007", "country", "no", "null", "", "tagged", "null"),
        yaml("zip: 007\ncountry: no\nnull: ~\ntagged: !!str null"));
    assertEquals(Map.of("a.y", "2"), json("{\"a\": {\"x\": 1}, \"a\": {\"y\": 2}}"));
  }

  @Test
  void windowsFilesAndTabsReadAsOnTheServer() throws Exception {
    assertEquals(Map.of("a.b", "x\ny\n"), yaml("\uFEFFa:\r\n  b: |\r\n    x\r\n    y\r\n"));
    assertEquals(Map.of("a", "1"), json("\uFEFF{\r\n\"a\": 1\r\n}"));
    assertEquals(
        Map.of("a", "x\ty", "b", "\t\t", "c", "p\tq\n\tr\n"),
        yaml("a:\tx\ty\t\nb: \"\t\\t\"\t# note\nc: |\n  p\tq\n  \tr\n"));
    assertEquals(Map.of("a[0]", "1"), yaml("{\n\t\"a\": [\n\t\t1\n\t]\n}"));
  }

  @Test
  void textWithoutACollectionHasNoKeys() throws Exception {
    for (String text : List.of("", "\t\n", "# nothing\n", "---\n---\n", "just text", "{}")) {
      assertEquals(Map.of(), yaml(text), text);
    }
  }

  @Test
  void ownKeysBeatMergedOnesAndEarlierSourcesBeatLater() throws Exception {
    Map<String, String> keys =
        yaml(
            """
            one: &one {x: 1, y: 1, deep: {a: 1, b: 1}}
            two: &one-too {y: 2, z: 2}
            out:
              x: own
              <<: [*one, *one-too]
              deep: {a: own}
              "<<": quoted
            """);
    keys.keySet().removeIf(key -> !key.startsWith("out."));
    assertEquals("{out.x=own, out.deep.a=own, out.<<=quoted, out.y=1, out.z=2}", keys.toString());
  }

  @Test
  void laterDocumentsOverrideKeysAndReplaceLists() throws Exception {
    assertEquals(
        Map.of("db.host", "b", "db.port", "1", "l[0]", "4"),
        yaml("db: {host: a, port: 1}\nl: [1, {x: 2}, 3]\n---\ndb: {host: b}\nl: [4]\n"));
  }

  @Test
  void profilesGroupsAndPlatformsChooseDocuments() throws Exception {
    String text =
        """
        spring.profiles.group.live: [eu, prod]
        a: base
        ---
        spring: {config: {activate: {on-profile: "prod & !(dev | test)"}}}
        a: prod
        ---
        spring.profiles: default
        b: default
        ---
        spring.config.activate.on-cloud-platform: KUBERNETES
        c: pod
        """;
    assertEquals("prod", yaml(text, "live").get("a"));
    assertFalse(yaml(text, "live").containsKey("spring.config.activate.on-profile"));
    assertFalse(yaml(text, "live").containsKey("b"));
    assertEquals("base", yaml(text, "prod", "test").get("a"));

    Map<String, String> pod = Map.of("KUBERNETES_SERVICE_HOST", "", "KUBERNETES_SERVICE_PORT", "");
    Flattened inPod = Flattener.flatten(Format.YAML, text, Profiles.of(List.of(), pod));
    assertEquals("default", inPod.keys().get("b"));
    assertEquals("pod", inPod.keys().get("c"));
    assertEquals(Set.of("prod&!(dev|test)"), inPod.leftOut());
  }

  @Test
  void whatCannotBeKeysIsRefusedWithItsLineAndNoValue() {
    assertRefused(Format.YAML, "a: 1\nb: {{ hunter2 }}", "line 2");
    assertRefused(Format.YAML, "a:\n  <<: hunter2", "line 2");
    assertRefused(Format.YAML, "a: 1\na: 2", "line 2");
    assertRefused(Format.YAML, "a: 1\nb: *hunter2", "line 2");
    assertRefused(Format.YAML, "a: 1\nb: \"hunter2", "line 2");
    assertRefused(Format.JSON, "{\n\"a\": hunter2}", "line 2");
    assertRefused(Format.JSON, "{}\n{}", "line 2");
  }

  @Test
  void smallTextsCannotFlattenToHugeOnes() {
    StringBuilder bomb = new StringBuilder("a0: &a0 [x, x]\n");
    for (int i = 1; i < 40; i++) {
      bomb.append("a%s: &a%s [*a%s, *a%s]\n".formatted(i, i, i - 1, i - 1));
    }
    assertRefused(Format.YAML, bomb.toString(), "alias expansion");
    assertRefused(Format.YAML, "a: &a [*a]", "its own anchor");
    String open = "[".repeat(60);
    String close = "]".repeat(60);
    assertRefused(Format.YAML, "a: &a " + open + close + "\nb: " + open + "*a" + close, "deeper");
    assertRefused(Format.JSON, open + open + close + close, "too deep");
    String wide = "{\"" + "k".repeat(1000) + "\": [0" + ",0".repeat(40_000) + "]}";
    assertRefused(Format.JSON, wide, "flattened bytes");
    assertRefused(Format.JSON, "{\"" + "é".repeat(513) + "\": 1}", "bytes in a key");
  }

  @Test
  void fourMebibytesOnOneLineLoad() throws Exception {
    String value = "x".repeat((4 << 20) - 3);
    assertTrue(value.equals(yaml("a: " + value).get("a")));
  }
}
