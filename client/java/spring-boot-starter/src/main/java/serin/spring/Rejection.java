package serin.spring;

/** Why a release cannot be used. Others read the message, so it names keys but never values. */
final class Rejection extends Exception {
  private static final long serialVersionUID = 1;

  Rejection(String reason, Throwable cause) {
    super(reason, cause);
  }
}
