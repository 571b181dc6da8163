package serin.sdk;

import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.util.Objects;

/** The SDK's one logger. */
final class Log {
  private static final Logger LOGGER = System.getLogger("serin.sdk");

  private Log() {}

  static void info(String message) {
    LOGGER.log(Level.INFO, message);
  }

  static void warning(String message) {
    LOGGER.log(Level.WARNING, message);
  }

  static void error(String message) {
    LOGGER.log(Level.ERROR, message);
  }

  static void error(String message, Throwable thrown) {
    LOGGER.log(Level.ERROR, message, thrown);
  }

  /** What went wrong, in words. The message of these file exceptions is only a path. */
  static String describe(Throwable thrown) {
    String message = Objects.requireNonNullElse(thrown.getMessage(), thrown.getClass().getName());
    if (thrown instanceof NoSuchFileException) {
      return message + ": no such file or directory";
    }
    if (thrown instanceof FileAlreadyExistsException) {
      return message + ": a file is in the way";
    }
    return thrown instanceof AccessDeniedException ? message + ": permission denied" : message;
  }
}
