import static java.nio.charset.StandardCharsets.UTF_8;

import com.ctrip.framework.apollo.util.yaml.YamlParser;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;

/**
 * Reads YAML as Apollo's client does, with SnakeYAML. Each line of the file is a text in hex, and
 * gives a line of KEY=VALUE pairs in hex, or "refused".
 */
final class ReadYaml {
  public static void main(String[] arguments) throws Exception {
    for (String line : Files.readAllLines(Path.of(arguments[0]))) {
      System.out.println(read(new String(HexFormat.of().parseHex(line), UTF_8)));
    }
  }

  private static String read(String text) {
    StringBuilder pairs = new StringBuilder();
    try {
      new YamlParser()
          .yamlToProperties(text)
          .forEach((key, value) -> pairs.append(hex(key) + "=" + hex(value) + " "));
    } catch (RuntimeException refusal) {
      return "refused";
    }
    return pairs.toString();
  }

  private static String hex(Object text) {
    return HexFormat.of().formatHex(text.toString().getBytes(UTF_8));
  }
}
