package serin.sdk.internal;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class PropertiesFileTest {
  private static final String SECTIONS =
      """
      %cpu=80
      a=base
      #---
      spring.config.activate.on-profile=prod
      a=prod
      #---
      spring.config.activate.on-profile=dev,eu
      spring.config.activate.on-cloud-platform=kubernetes
      a=pod
      """;

  @Test
  void sectionsBecomeKeysAndAreWrittenBack() throws Exception {
    Map<String, String> keys = PropertiesFile.parse(SECTIONS);
    assertEquals("#--- 1", keys.get("%prod"));
    assertEquals("pod", keys.get("%(dev,eu)&cloud:kubernetes.a"));
    assertEquals(SECTIONS, PropertiesFile.write(keys));
    assertEquals(
        Map.of("%cpu", "80", "a", "prod"),
        new Sections(keys).flatten(Profiles.of(List.of("prod", "eu"), Map.of())).keys());
  }

  @Test
  void sectionsThatKeysCannotExpressAreRefused() {
    assertThrows(FormatException.class, () -> PropertiesFile.parse(SECTIONS + "#---\na=last\n"));
    assertThrows(
        FormatException.class, () -> PropertiesFile.parse(SECTIONS.replace("=prod", "=pr.od")));
  }

  @Test
  void anyTextIsWrittenInByteOrderAndReadBack() throws Exception {
    Map<String, String> keys = Map.of("#a b=", " x=\\\n\0é", "😀", "", "Ａ", "#");
    String text = PropertiesFile.write(keys);
    assertEquals("\\#a\\ b\\==\\ x=\\\\\\n\\u0000é\nＡ=#\n😀=\n", text);
    assertEquals(keys, PropertiesFile.parse(text));
  }
}
