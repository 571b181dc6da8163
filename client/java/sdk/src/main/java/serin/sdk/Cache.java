package serin.sdk;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import serin.sdk.internal.Text;

/**
 * The last good view of each namespace, on disk. Clients that could be served or could accept
 * different views get different directories. Processes that are the same client may share one.
 */
final class Cache {
  /** A view, the revision at which it was served, and how its file was stored. */
  record Entry(View view, long revision, boolean encrypted, boolean underPreviousKey) {}

  private final CacheCodec codec;
  private final boolean reads;
  private final boolean writes;

  /** Null if the user has no place for it. */
  private final Path directory;

  private Cache(Settings settings, boolean reads, boolean writes) {
    this.reads = reads;
    this.writes = writes;
    codec = new CacheCodec(settings.accessKey, settings.previousAccessKey);
    String name =
        Text.lower(settings.app) + "+" + CacheCodec.fingerprint(identity(settings).getBytes(UTF_8));
    Path root = settings.cacheDirectory;
    directory = root == null ? null : root.toAbsolutePath().resolve(name);
  }

  static Cache of(Settings settings) {
    boolean isOn = isOn(settings);
    return new Cache(settings, isOn, isOn);
  }

  static Cache readOnly(Settings settings) {
    return new Cache(settings, isOn(settings), false);
  }

  /** Null if there is none. A file that cannot be used is ignored with a warning. */
  Entry load(String namespace) {
    if (!reads || directory == null || !Files.exists(pathOf(namespace))) {
      return null;
    }
    try {
      byte[] file = PrivateFiles.read(pathOf(namespace));
      // Earlier runs could then neither update nor remove it.
      if (!Files.isWritable(directory)) {
        throw new IOException("its directory is read-only, so it may have missed a rollback");
      }
      return codec.decode(namespace, file);
    } catch (IOException e) {
      Log.warning("ignoring the cache " + Text.quote(pathOf(namespace)) + ": " + Log.describe(e));
      return null;
    }
  }

  void save(String namespace, View view, long revision, boolean hasSecrets) throws IOException {
    if (!writes) {
      return;
    }
    if (directory == null) {
      throw new IOException("there is no home directory; set SERIN_CACHE_DIR");
    }
    PrivateFiles.replace(pathOf(namespace), codec.encode(namespace, view, revision, hasSecrets));
    if (hasSecrets) {
      PrivateFiles.removeAbandonedCopies(pathOf(namespace));
    }
  }

  /** Returns whether there was a file, and it is gone. This works on a full disk. */
  boolean remove(String namespace) {
    return directory != null && pathOf(namespace).toFile().delete();
  }

  Path pathOf(String namespace) {
    return directory.resolve(Text.lower(namespace) + ".cache");
  }

  private static boolean isOn(Settings settings) {
    boolean isPosix = FileSystems.getDefault().supportedFileAttributeViews().contains("posix");
    if (settings.cache && !isPosix) {
      Log.warning("the cache is off, since it needs POSIX file permissions");
    }
    return settings.cache && isPosix;
  }

  /** A client id that is only the host name is left out: a container gets a new one each start. */
  private static String identity(Settings settings) {
    return String.join(
        "\0",
        settings.environment.isEmpty()
            ? sortedLines(settings.addresses)
            : Text.lower(settings.environment),
        Text.lower(settings.cluster),
        Text.lower(settings.dataCenter),
        settings.clientId,
        settings.ip,
        sortedLines(settings.labels),
        settings.cacheName.isEmpty() ? usualName(settings) : settings.cacheName);
  }

  /** Which view is the last good one depends on the validator, which sees all the namespaces. */
  private static String usualName(Settings settings) {
    String namespaces = Text.lower(String.join(",", settings.namespaces));
    String name = String.join("\n", settings.programName, settings.flatten ? "1" : "0", namespaces);
    return settings.profiles.isEmpty() ? name : name + "\n" + sortedLines(settings.profiles);
  }

  private static String sortedLines(List<String> texts) {
    return texts.stream().distinct().sorted(Text.BYTE_ORDER).collect(joining("\n"));
  }
}
