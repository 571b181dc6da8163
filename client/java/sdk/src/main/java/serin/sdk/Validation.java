package serin.sdk;

import java.util.Objects;
import java.util.concurrent.CancellationException;
import serin.sdk.internal.Text;

/** Calls the application's validator, and makes a verdict of whatever it does. */
final class Validation {
  static final int LONGEST_REASON = 4096;

  /** Why a view is not in use. Trouble has its cause on this machine, and is no rejection. */
  record Failure(String reason, boolean isTrouble) {
    Failure {
      reason =
          reason.isEmpty() ? "the validator gave no reason" : Text.shorten(reason, LONGEST_REASON);
    }
  }

  private final Validator validator;
  private volatile boolean cancelled;

  /** Without a validator, every candidate passes. */
  Validation(Validator validator) {
    this.validator = validator;
  }

  /**
   * Returns null if the candidate passes.
   *
   * @throws CancellationException in place of a failure once the client is closing, since the
   *     interrupt may be its cause
   */
  Failure check(Snapshot candidate) {
    throwIfCancelled();
    Failure failure = validator == null ? null : call(candidate);
    if (failure != null) {
      throwIfCancelled();
    }
    return failure;
  }

  void cancel() {
    cancelled = true;
  }

  private void throwIfCancelled() {
    if (cancelled) {
      throw new CancellationException();
    }
  }

  private Failure call(Snapshot candidate) {
    try {
      return validator.check(candidate).map(reason -> new Failure(reason, false)).orElse(null);
    } catch (TryAgainException e) {
      return new Failure(Objects.requireNonNullElse(e.getMessage(), ""), true);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return new Failure("the validator was interrupted", true);
    } catch (OutOfMemoryError e) {
      return new Failure("the validator ran out of memory", true);
    } catch (Exception | Error e) {
      return new Failure("the validator threw: " + Log.describe(e), false);
    }
  }
}
