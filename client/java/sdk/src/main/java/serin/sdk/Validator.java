package serin.sdk;

import java.util.Optional;

/**
 * Judges the configuration as it would be with a new release, before any getter shows it. Calls
 * never overlap, and the first comes before {@link SerinClient#open} returns if there are values. A
 * candidate that passes is always put to use.
 */
@FunctionalInterface
public interface Validator {
  /**
   * Returns why the candidate is unfit, or nothing to accept it.
   *
   * @throws TryAgainException if trouble on this machine keeps it from judging
   * @throws InterruptedException if the client is being closed, which is no rejection
   * @throws Exception to reject the candidate
   */
  Optional<String> check(Snapshot candidate) throws Exception;
}
