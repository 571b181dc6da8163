package serin.sdk.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Comparator;
import java.util.Locale;

/** Operations on text that must give the same result as in the other SDKs. */
public final class Text {
  /** The order of the UTF-8 bytes, which differs from String's beyond U+D7FF. */
  public static final Comparator<String> BYTE_ORDER = Text::compareCodePoints;

  private Text() {}

  /** Removes ASCII white space from both ends. */
  public static String strip(String text) {
    int begin = 0;
    int end = text.length();
    while (begin < end && isSpace(text.charAt(begin))) {
      begin++;
    }
    while (begin < end && isSpace(text.charAt(end - 1))) {
      end--;
    }
    return text.substring(begin, end);
  }

  public static String lower(String text) {
    return text.toLowerCase(Locale.ROOT);
  }

  /** Cuts text to a number of UTF-8 bytes, between characters, and marks the cut. */
  public static String shorten(String text, int mostBytes) {
    byte[] bytes = text.getBytes(UTF_8);
    if (bytes.length <= mostBytes) {
      return text;
    }
    int end = mostBytes;
    while ((bytes[end] & 0xC0) == 0x80) {
      end--;
    }
    return new String(bytes, 0, end, UTF_8) + "...";
  }

  /** Quotes text for a message, on one line. */
  public static String quote(Object text) {
    StringBuilder quoted = new StringBuilder("\"");
    for (char c : shorten(text.toString(), 4096).toCharArray()) {
      if (c == '"' || c == '\\') {
        quoted.append('\\');
      }
      quoted.append(Character.isISOControl(c) ? escape(c) : c);
    }
    return quoted.append('"').toString();
  }

  /** Writes a character as a properties file does one that cannot be seen. */
  static String escape(char c) {
    int named = "\t\n\f\r".indexOf(c);
    return named < 0 ? String.format("\\u%04X", (int) c) : "\\" + "tnfr".charAt(named);
  }

  public static String withoutByteOrderMark(String text) {
    return text.startsWith("\uFEFF") ? text.substring(1) : text;
  }

  static int utf8Length(String text) {
    return text.getBytes(UTF_8).length;
  }

  private static boolean isSpace(char c) {
    return c == ' ' || (c >= '\t' && c <= '\r');
  }

  private static int compareCodePoints(String a, String b) {
    for (int i = 0; i < Math.min(a.length(), b.length()); i++) {
      if (a.charAt(i) != b.charAt(i)) {
        return a.codePointAt(i) - b.codePointAt(i);
      }
    }
    return a.length() - b.length();
  }
}
