package serin.spring;

/** Why a release cannot be used. Others read the message, so it names keys but never values. */
final class Rejection extends Exception {
  private static final long serialVersionUID = 1;

  // It has no cause, since Spring's exceptions quote the value.
  Rejection(String reason) {
    super(reason);
  }
}
