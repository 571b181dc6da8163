package serin.sdk;

import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import serin.sdk.internal.Format;
import serin.sdk.internal.FormatException;
import serin.sdk.internal.PropertiesFile;
import serin.sdk.internal.Text;

/** Reads files that people write. A fault is an IllegalArgumentException that names the file. */
final class LocalFiles {
  private LocalFiles() {}

  /** Loads local mode's namespaces. One with no file is left empty, with a warning. */
  static Snapshot read(Settings settings, Validation validation) {
    Path directory = settings.localDirectory;
    if (!Files.isDirectory(directory)) {
      throw new IllegalArgumentException(
          "cannot read namespaces from " + Text.quote(directory) + ": it is not a directory");
    }
    List<Layer> layers = new ArrayList<>();
    List<NamespaceStatus> statuses = new ArrayList<>();
    for (String name : settings.namespaces) {
      boolean isProperties = Format.of(name) == Format.PROPERTIES;
      Path path = directory.resolve(isProperties ? name + Names.IMPLIED_SUFFIX : name);
      Source source = Files.notExists(path) ? Source.NONE : Source.LOCAL;
      if (source == Source.NONE) {
        Log.warning("there is no " + Text.quote(path) + ", so " + name + " is empty");
      } else {
        Map<String, String> values =
            isProperties ? readProperties(path) : Map.of(View.CONTENT, readText(path));
        layers.add(layerOf(name, new View("", List.of(), values, false), path, settings));
      }
      statuses.add(new NamespaceStatus(name, source, "", List.of(), "", "", false, false));
    }
    Snapshot snapshot = new Snapshot(new Index(settings, layers), statuses);
    Validation.Failure failure = validation.check(snapshot);
    if (failure != null) {
      throw new IllegalArgumentException("the local files were rejected: " + failure.reason());
    }
    return snapshot;
  }

  static Map<String, String> readProperties(Path path) {
    try {
      return PropertiesFile.parse(readText(path));
    } catch (FormatException e) {
      throw unreadable(path, e.getMessage());
    }
  }

  static String readText(Path path) {
    try {
      String text = Files.readString(path);
      // NUL is valid UTF-8, but in a file it means UTF-16 or binary data.
      if (text.indexOf(0) >= 0) {
        throw new CharacterCodingException();
      }
      return Text.withoutByteOrderMark(text);
    } catch (CharacterCodingException e) {
      throw unreadable(path, "it is not UTF-8 text");
    } catch (IOException e) {
      throw unreadable(path, Log.describe(e).replace(path + ": ", ""));
    }
  }

  private static Layer layerOf(String name, View view, Path path, Settings settings) {
    try {
      Layer layer = Layer.of(name, view, settings);
      if (!layer.warning().isEmpty()) {
        Log.warning(layer.warning());
      }
      return layer;
    } catch (FormatException e) {
      throw unreadable(path, e.getMessage());
    }
  }

  private static IllegalArgumentException unreadable(Path path, String why) {
    return new IllegalArgumentException("cannot read " + Text.quote(path) + ": " + why);
  }
}
