package serin.sdk;

/**
 * For a {@link Validator} to throw when trouble on this machine, such as a full disk, keeps it from
 * judging. That is no rejection: the release is offered again every 2 seconds.
 */
public class TryAgainException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public TryAgainException(String reason) {
    super(reason);
  }

  public TryAgainException(String reason, Throwable cause) {
    super(reason, cause);
  }
}
