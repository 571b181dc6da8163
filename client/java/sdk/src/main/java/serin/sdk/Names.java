package serin.sdk;

import java.util.regex.Pattern;
import serin.sdk.internal.Text;

/** The rules for the names of apps, environments, clusters and namespaces. */
final class Names {
  static final String DEFAULT_NAMESPACE = "application";
  static final String IMPLIED_SUFFIX = ".properties";

  private static final Pattern NAME = Pattern.compile("[\\w-][\\w.-]*");

  private Names() {}

  /** An empty name stays empty. */
  static String optional(String noun, String text) {
    return text.isEmpty() ? text : checked(noun, Text.strip(text), 64);
  }

  static String namespace(String text) {
    return checked("namespace", withoutSuffix(text), 128);
  }

  static String withoutSuffix(String namespace) {
    String name = Text.strip(namespace);
    while (Text.lower(name).endsWith(IMPLIED_SUFFIX)) {
      name = name.substring(0, name.length() - IMPLIED_SUFFIX.length());
    }
    return name;
  }

  private static String checked(String noun, String name, int longest) {
    if (name.length() > longest || !NAME.matcher(name).matches()) {
      throw new IllegalArgumentException(
          ("%s is not a valid %s name: use 1 to %s ASCII letters, digits and any of \"_-.\", with"
                  + " no dot first")
              .formatted(Text.quote(name), noun, longest));
    }
    return name;
  }
}
