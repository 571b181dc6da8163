package serin.sdk;

/** A listener, which listens until this or its client is closed. */
public interface Subscription extends AutoCloseable {
  /** Stops the listener. It does not wait for a call that is in progress. */
  @Override
  void close();
}
