package serin.spring;

import java.util.function.BooleanSupplier;

/**
 * A checked change to one thing in the application, which has yet to be made.
 *
 * @param subject what it changes, for the log
 * @param action makes it, and returns false if that takes a restart
 */
record Update(String subject, BooleanSupplier action) {}
