import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Properties;

/**
 * Says what java.util.Properties reads. All text is UTF-8 in hex, so no locale can alter it.
 *
 * <pre>
 * java ReadProperties.java FILE   for each line of FILE, prints "key=value key=value" or "refused"
 * java ReadProperties.java        prints this JDK's conf/security/java.security
 * </pre>
 */
public final class ReadProperties {
  private static final HexFormat HEX = HexFormat.of();

  public static void main(String[] args) throws IOException {
    if (args.length == 0) {
      Path file = Path.of(System.getProperty("java.home"), "conf", "security", "java.security");
      System.out.println(HEX.formatHex(Files.readAllBytes(file)));
      return;
    }
    for (String line : Files.readAllLines(Path.of(args[0]))) {
      System.out.println(read(new String(HEX.parseHex(line), UTF_8)));
    }
  }

  private static String read(String text) throws IOException {
    Properties properties = new Properties();
    try {
      properties.load(new StringReader(text));
    } catch (IllegalArgumentException malformedEscape) {
      return "refused";
    }
    List<String> pairs = new ArrayList<>();
    properties.forEach((key, value) -> pairs.add(hex(key) + "=" + hex(value)));
    return String.join(" ", pairs);
  }

  private static String hex(Object text) {
    return HEX.formatHex(text.toString().getBytes(UTF_8));
  }
}
