package serin.sdk;

import java.time.Duration;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;

/**
 * A key's text, which is parsed once for each type that it is read as. Threads need no lock for
 * that: the results are immutable, and a race only repeats the work.
 */
final class Value {
  static final Value MISSING = new Value(null, Integer.MAX_VALUE);

  /** Null only for {@link #MISSING}. */
  final String text;

  /** 0 for an override, then one more for each namespace. */
  final int rank;

  private OptionalInt asInt;
  private OptionalLong asLong;
  private OptionalDouble asDouble;
  private Optional<Boolean> asBoolean;
  private Optional<Duration> asDuration;

  Value(String text, int rank) {
    this.text = text;
    this.rank = rank;
  }

  OptionalInt asInt() {
    OptionalInt known = asInt;
    if (known == null) {
      long wide = asLong().orElse(Long.MAX_VALUE);
      known = wide == (int) wide ? OptionalInt.of((int) wide) : OptionalInt.empty();
      asInt = known;
    }
    return known;
  }

  OptionalLong asLong() {
    OptionalLong known = asLong;
    return known != null ? known : (asLong = Conversions.toLong(textOrEmpty()));
  }

  OptionalDouble asDouble() {
    OptionalDouble known = asDouble;
    return known != null ? known : (asDouble = Conversions.toDouble(textOrEmpty()));
  }

  Optional<Boolean> asBoolean() {
    Optional<Boolean> known = asBoolean;
    return known != null ? known : (asBoolean = Conversions.toBoolean(textOrEmpty()));
  }

  Optional<Duration> asDuration() {
    Optional<Duration> known = asDuration;
    return known != null ? known : (asDuration = Conversions.toDuration(textOrEmpty()));
  }

  private String textOrEmpty() {
    return text == null ? "" : text;
  }
}
