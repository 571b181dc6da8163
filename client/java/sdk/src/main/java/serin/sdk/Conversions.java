package serin.sdk;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import serin.sdk.internal.Text;

/** Text as each type that the getters offer. Settings are read by the same rules. */
final class Conversions {
  private static final String NUMBER = "(?:\\d++\\.?+\\d*+|\\.\\d++)";
  private static final String HEX_NUMBER = NUMBER.replace("\\d", "\\p{XDigit}");

  // Java's parsers alone would also take other scripts' digits, and suffixes such as "1d".
  private static final Pattern INTEGER = Pattern.compile("[-+]?\\d+");
  private static final Pattern DECIMAL = Pattern.compile("[-+]?" + NUMBER + "(e[-+]?\\d+)?");
  private static final Pattern HEX = Pattern.compile("[-+]?0x" + HEX_NUMBER + "(p[-+]?\\d+)?");

  private static final Pattern DURATION_PART = Pattern.compile("(" + NUMBER + ")([num]?s|m|h)");
  private static final Map<String, String> UNIT_MILLIS =
      Map.of("ns", "1e-6", "us", "1e-3", "ms", "1", "s", "1e3", "m", "6e4", "h", "36e5");
  private static final BigDecimal DAY_MILLIS = BigDecimal.valueOf(86_400_000);

  /** BigDecimal takes quadratic time to read digits. */
  private static final int LONGEST_DURATION = 1000;

  private Conversions() {}

  static OptionalLong toLong(String text) {
    String number = Text.strip(text);
    try {
      return INTEGER.matcher(number).matches()
          ? OptionalLong.of(Long.parseLong(number))
          : OptionalLong.empty();
    } catch (NumberFormatException tooLarge) {
      return OptionalLong.empty();
    }
  }

  static OptionalDouble toDouble(String text) {
    String number = Text.lower(Text.strip(text));
    boolean isHex = HEX.matcher(number).matches();
    if (!isHex && !DECIMAL.matcher(number).matches()) {
      return OptionalDouble.empty();
    }
    double value = Double.parseDouble(isHex && !number.contains("p") ? number + "p0" : number);
    return Double.isFinite(value) ? OptionalDouble.of(value) : OptionalDouble.empty();
  }

  static Optional<Boolean> toBoolean(String text) {
    return switch (Text.lower(Text.strip(text))) {
      case "true", "yes", "on", "1" -> Optional.of(true);
      case "false", "no", "off", "0" -> Optional.of(false);
      default -> Optional.empty();
    };
  }

  static Optional<Duration> toDuration(String text) {
    String span = Text.lower(Text.strip(text));
    if (span.isEmpty()
        || span.length() > LONGEST_DURATION
        || span.contains("+")
        || span.contains("-")) {
      return Optional.empty();
    }
    OptionalLong bare = toLong(span);
    if (bare.isPresent()) {
      return Optional.of(Duration.ofMillis(bare.getAsLong()));
    }
    int day = span.indexOf('d');
    OptionalDouble days = toDouble(day < 0 ? "0" : span.substring(0, day));
    if (days.isEmpty()) {
      return Optional.empty();
    }
    BigDecimal millis = BigDecimal.valueOf(days.getAsDouble()).multiply(DAY_MILLIS);
    Matcher part = DURATION_PART.matcher(span);
    for (int at = day + 1; at < span.length(); at = part.end()) {
      if (!part.region(at, span.length()).lookingAt()) {
        return Optional.empty();
      }
      BigDecimal unit = new BigDecimal(UNIT_MILLIS.get(part.group(2)));
      millis = millis.add(new BigDecimal(part.group(1)).multiply(unit));
    }
    return millis.compareTo(BigDecimal.valueOf(Long.MAX_VALUE)) < 0
        ? Optional.of(Duration.ofMillis(millis.longValue()))
        : Optional.empty();
  }

  static List<String> toList(String text) {
    return Arrays.stream(text.split(",")).map(Text::strip).filter(item -> !item.isEmpty()).toList();
  }
}
