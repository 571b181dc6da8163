package serin.spring;

import java.util.function.Consumer;

/** A checked change to one thing in the application, which has yet to be made. */
@FunctionalInterface
interface Update {
  /** Gives {@code stale} each key that takes a restart. */
  void apply(Consumer<String> stale) throws Rejection;
}
