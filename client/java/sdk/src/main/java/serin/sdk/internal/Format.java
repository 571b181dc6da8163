package serin.sdk.internal;

/** What a namespace holds, which its name tells. */
public enum Format {
  PROPERTIES,
  YAML,
  JSON,
  /** XML or text, which has no keys. */
  OTHER;

  public static Format of(String namespace) {
    int dot = namespace.lastIndexOf('.');
    return switch (dot < 0 ? "" : Text.lower(namespace.substring(dot))) {
      case ".yaml", ".yml" -> YAML;
      case ".json" -> JSON;
      case ".xml", ".txt" -> OTHER;
      default -> PROPERTIES;
    };
  }
}
