package serin.sdk;

import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.UserPrincipal;

/** Facts about this process. On Linux they hold in a container with no DNS or passwd entry. */
final class Machine {
  private static final boolean IS_LINUX = "Linux".equals(System.getProperty("os.name"));

  private Machine() {}

  static String hostName() throws IOException {
    return IS_LINUX
        ? Files.readAllLines(Path.of("/proc/sys/kernel/hostname")).get(0)
        : InetAddress.getLocalHost().getHostName();
  }

  static UserPrincipal user() throws IOException {
    return IS_LINUX
        ? Files.getOwner(Path.of("/proc/self"))
        : FileSystems.getDefault()
            .getUserPrincipalLookupService()
            .lookupPrincipalByName(System.getProperty("user.name"));
  }

  /** The main class, or the jar without its version, so that a cache outlasts a deployment. */
  static String programName(String command) {
    String program = command.split(" ", 2)[0];
    return program
        .substring(program.lastIndexOf('/') + 1)
        .replaceFirst("(-v?\\d.*)?\\.[jw]ar$", "");
  }
}
