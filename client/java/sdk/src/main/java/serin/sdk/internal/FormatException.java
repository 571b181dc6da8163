package serin.sdk.internal;

/** Says why a text cannot give keys. The message quotes no value, since that may be secret. */
public final class FormatException extends Exception {
  private static final long serialVersionUID = 1;

  public FormatException(String message) {
    super(message);
  }

  static void checkLimit(String what, long count, long limit) throws FormatException {
    if (count > limit) {
      throw new FormatException("too many " + what + "; the limit is " + limit);
    }
  }
}
