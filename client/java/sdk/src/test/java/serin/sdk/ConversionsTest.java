package serin.sdk;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;

class ConversionsTest {
  @Test
  void integersAreDecimalAscii() {
    assertEquals(OptionalLong.of(7), Conversions.toLong(" +007\n"));
    assertEquals(OptionalLong.of(Long.MIN_VALUE), Conversions.toLong("-9223372036854775808"));
    for (String text : List.of("", "1.0", "0x10", "1_000", "٣", "9223372036854775808")) {
      assertEquals(OptionalLong.empty(), Conversions.toLong(text), text);
    }
  }

  @Test
  void doublesAreFinite() {
    Map.of(" 1.5 ", 1.5, "-.5E1", -5.0, "2.", 2.0, "0x10", 16.0)
        .forEach(
            (text, value) -> assertEquals(OptionalDouble.of(value), Conversions.toDouble(text)));
    for (String text : List.of("", ".", "1,5", "1d", "1f", "NaN", "Infinity", "1e999")) {
      assertEquals(OptionalDouble.empty(), Conversions.toDouble(text), text);
    }
  }

  @Test
  void booleansHaveFourSpellingsEach() {
    for (String text : List.of("TRUE", " yes", "On", "1")) {
      assertEquals(Optional.of(true), Conversions.toBoolean(text), text);
    }
    for (String text : List.of("False", "NO", "off ", "0")) {
      assertEquals(Optional.of(false), Conversions.toBoolean(text), text);
    }
    assertEquals(Optional.empty(), Conversions.toBoolean("y"));
  }

  @Test
  void durationsAreWholeMilliseconds() {
    Map.of(
            "250",
            250,
            "250MS",
            250,
            " 1.5s",
            1500,
            "2d3h4m",
            183_840_000,
            "0.1d",
            8_640_000,
            "1999us",
            1)
        .forEach(
            (text, millis) ->
                assertEquals(Optional.of(Duration.ofMillis(millis)), Conversions.toDuration(text)));
    for (String text : List.of("", "-1s", "+1", "1.5", "1 s", "d", "1h1d", "1w", "inf", "1e99d")) {
      assertEquals(Optional.empty(), Conversions.toDuration(text), text);
    }
  }
}
