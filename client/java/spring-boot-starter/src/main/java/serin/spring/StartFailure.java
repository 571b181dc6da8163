package serin.spring;

import org.springframework.boot.diagnostics.AbstractFailureAnalyzer;
import org.springframework.boot.diagnostics.FailureAnalysis;

/** Why the application cannot start on Serin's values, and what to do about it. */
final class StartFailure extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final String action;

  StartFailure(String description, String action) {
    super(description);
    this.action = action;
  }

  /** Spring Boot prints this in place of a stack trace. */
  static final class Analyzer extends AbstractFailureAnalyzer<StartFailure> {
    @Override
    protected FailureAnalysis analyze(Throwable root, StartFailure failure) {
      return new FailureAnalysis(failure.getMessage(), failure.action, failure);
    }
  }
}
