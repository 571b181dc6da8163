package serin.spring;

import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.springframework.beans.BeanInstantiationException;
import org.springframework.boot.context.properties.bind.BindException;
import org.springframework.boot.context.properties.bind.UnboundConfigurationPropertiesException;
import org.springframework.boot.context.properties.bind.validation.BindValidationException;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.core.ResolvableType;
import org.springframework.core.convert.ConversionException;
import org.springframework.util.StringUtils;
import org.springframework.validation.FieldError;
import org.springframework.validation.ObjectError;

/** Says why binding failed. Spring's own messages quote the value, which may be a password. */
final class BindFailures {
  private BindFailures() {}

  static String describe(Throwable failure) {
    List<ObjectError> violations = violations(failure);
    if (!violations.isEmpty()) {
      return violations.stream()
          .map(BindFailures::describe)
          .sorted()
          .collect(Collectors.joining("; "));
    }
    var unbound = cause(failure, UnboundConfigurationPropertiesException.class);
    if (unbound != null) {
      return unbound.getUnboundProperties().stream()
          .map(property -> property.getName() + " is not a known property")
          .collect(Collectors.joining("; "));
    }
    Throwable root = NestedExceptionUtils.getMostSpecificCause(failure);
    if (cause(failure, BeanInstantiationException.class) != null) {
      return "its constructor threw " + root.getClass().getSimpleName() + " at " + placeOf(root);
    }
    BindException bind = cause(failure, BindException.class);
    if (bind == null) {
      return "binding threw " + root.getClass().getSimpleName();
    }
    return isOfOwnProperty(bind)
        ? bind.getProperty().getName() + " is refused by its setter"
        : doesNotBind(bind.getName().toString(), bind.getTarget().getType());
  }

  /** Whether a value is not of its type, as opposed to being refused by the application's code. */
  static boolean isOfConversion(Throwable failure) {
    return cause(failure, ConversionException.class) != null;
  }

  static boolean hasInvalidValue(Throwable failure) {
    return violations(failure).stream()
        .anyMatch(one -> one instanceof FieldError error && error.getRejectedValue() != null);
  }

  /** Whether it is a failure of validation, and only of fields with these names. */
  static boolean violatesOnly(Throwable failure, Predicate<String> fieldNames) {
    List<ObjectError> violations = violations(failure);
    return !violations.isEmpty()
        && violations.stream()
            .allMatch(
                one ->
                    one instanceof FieldError error
                        && fieldNames.test(StringUtils.unqualify(error.getField())));
  }

  /** Whether a null is the cause: one that was used, or one from a getter that has no setter. */
  static boolean isOfNull(Throwable failure) {
    Throwable root = NestedExceptionUtils.getMostSpecificCause(failure);
    BindException bind = cause(failure, BindException.class);
    return root instanceof NullPointerException
        || (bind != null
            && !isOfOwnProperty(bind)
            && String.valueOf(root.getMessage()).startsWith("No setter found"));
  }

  // As opposed to one of a nested object.
  private static boolean isOfOwnProperty(BindException bind) {
    return bind.getProperty() != null && bind.getName().isParentOf(bind.getProperty().getName());
  }

  /** Whether both are about the same keys, and were thrown at the same place. */
  static boolean areAlike(Throwable one, Throwable other) {
    return describe(one).equals(describe(other)) && originOf(one).equals(originOf(other));
  }

  private static String originOf(Throwable failure) {
    Throwable root = NestedExceptionUtils.getMostSpecificCause(failure);
    return root.getClass().getName() + " at " + placeOf(root);
  }

  // The first frame outside the JDK and Spring.
  private static String placeOf(Throwable failure) {
    return Arrays.stream(failure.getStackTrace())
        .filter(
            frame ->
                frame.getModuleName() == null
                    && !frame.getClassName().startsWith("org.springframework."))
        .map(frame -> frame.getFileName() + ":" + frame.getLineNumber())
        .findFirst()
        .orElse("an unknown line");
  }

  static String doesNotBind(String key, ResolvableType type) {
    return key + " does not bind to " + type.toClass().getSimpleName();
  }

  /** Empty if it did not get as far as validation. */
  private static List<ObjectError> violations(Throwable failure) {
    var invalid = cause(failure, BindValidationException.class);
    return invalid == null ? List.of() : invalid.getValidationErrors().getAllErrors();
  }

  private static ConfigurationPropertyName nameOf(ObjectError violation) {
    String field =
        violation instanceof FieldError error
            ? "." + error.getField().replaceAll("(?<=[a-z0-9])(?=[A-Z])", "-")
            : "";
    return ConfigurationPropertyName.adapt(violation.getObjectName() + field, '.');
  }

  private static String describe(ObjectError violation) {
    String key = nameOf(violation).toString();
    String message = violation.getDefaultMessage();
    return (key.isEmpty() ? "" : key + ": ") + (message != null ? message : violation.getCode());
  }

  private static <T extends Throwable> T cause(Throwable failure, Class<T> type) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (type.isInstance(cause)) {
        return type.cast(cause);
      }
    }
    return null;
  }
}
