package serin.sdk;

import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.regex.Pattern;

/** Files that only this user can read or change. */
final class PrivateFiles {
  private static final String UNFINISHED = ".serin-new";
  private static final Duration LONGEST_WRITE = Duration.ofMinutes(1);

  private PrivateFiles() {}

  static byte[] read(Path file) throws IOException {
    PosixFileAttributes about = Files.readAttributes(file, PosixFileAttributes.class);
    if (!about.isRegularFile()
        || !about.owner().equals(Machine.user())
        || about.permissions().contains(PosixFilePermission.OTHERS_WRITE)) {
      throw new IOException("it is not a file that only this user can change");
    }
    return Files.readAllBytes(file);
  }

  /**
   * Replaces a file in one durable step. It uses no FileChannel, which an interrupt would close.
   */
  static void replace(Path file, byte[] bytes) throws IOException {
    Path directory = file.getParent();
    if (!Files.isDirectory(directory)) {
      Files.createDirectories(directory, mode("rwx------"));
    }
    Path own =
        Files.createTempFile(directory, file.getFileName() + ".", UNFINISHED, mode("rw-------"));
    try {
      try (FileOutputStream out = new FileOutputStream(own.toFile())) {
        out.write(bytes);
        out.getFD().sync();
      }
      Files.move(own, file, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(own);
    }
    try (AsynchronousFileChannel entries = AsynchronousFileChannel.open(directory)) {
      entries.force(true);
    }
  }

  /** A crash can leave an unfinished copy, in plain text. A recent one may still be in use. */
  static void removeAbandonedCopies(Path file) {
    Pattern copy =
        Pattern.compile(
            Pattern.quote(file.getFileName() + ".") + "\\d+(" + Pattern.quote(UNFINISHED) + ")?");
    long longAgo = System.currentTimeMillis() - LONGEST_WRITE.toMillis();
    File[] abandoned =
        file.getParent()
            .toFile()
            .listFiles(
                next -> copy.matcher(next.getName()).matches() && next.lastModified() < longAgo);
    if (abandoned != null) {
      for (File next : abandoned) {
        next.delete();
      }
    }
  }

  private static FileAttribute<?> mode(String permissions) {
    return PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(permissions));
  }
}
