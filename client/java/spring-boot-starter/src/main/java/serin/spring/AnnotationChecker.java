package serin.spring;

import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.annotation.AnnotationUtils;
import org.springframework.core.env.Environment;
import org.springframework.format.datetime.standard.DurationFormatterUtils;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.scheduling.annotation.Schedules;
import org.springframework.scheduling.support.CronExpression;

/**
 * Tries a release on the placeholders in annotations such as {@code @Scheduled} and
 * {@code @KafkaListener}, which Spring reads only at the start.
 */
final class AnnotationChecker {
  private AnnotationChecker() {}

  static Update prepare(ConfigurableListableBeanFactory beans, Change change, Environment next)
      throws Rejection {
    List<String> affected = new ArrayList<>();
    for (String bean : Beans.names(beans)) {
      Class<?> type = Beans.type(beans, bean);
      for (Annotation annotation : annotationsOf(type)) {
        for (String text :
            textsOf(annotation).filter(one -> one.contains("${") && change.affects(one)).toList()) {
          check(
              text,
              annotation,
              next,
              "@" + annotation.annotationType().getSimpleName() + " in " + type.getSimpleName());
          affected.add(text);
        }
      }
    }
    return affected::forEach;
  }

  private static void check(String text, Annotation annotation, Environment next, String place)
      throws Rejection {
    String resolved;
    try {
      resolved = next.resolveRequiredPlaceholders(text);
    } catch (IllegalArgumentException missing) {
      throw new Rejection(text + " cannot be resolved (" + place + ")");
    }
    if (annotation instanceof Scheduled schedule
        && !resolved.isEmpty()
        && !resolved.contains("#{")
        && !isValid(schedule, text, resolved)) {
      throw new Rejection(text + " is not a valid schedule (" + place + ")");
    }
  }

  private static boolean isValid(Scheduled schedule, String text, String resolved) {
    if (text.equals(schedule.cron())) {
      return resolved.equals(Scheduled.CRON_DISABLED) || CronExpression.isValidExpression(resolved);
    }
    try {
      if (List.of(
              schedule.fixedDelayString(),
              schedule.fixedRateString(),
              schedule.initialDelayString())
          .contains(text)) {
        DurationFormatterUtils.detectAndParse(resolved);
      }
      return true;
    } catch (IllegalArgumentException wrong) {
      return false;
    }
  }

  private static List<Annotation> annotationsOf(Class<?> type) {
    return Stream.<AnnotatedElement>concat(
            Stream.of(type), Beans.members(type).filter(Method.class::isInstance))
        .flatMap(element -> Stream.of(element.getAnnotations()))
        .flatMap(
            one ->
                one instanceof Schedules several
                    ? Stream.<Annotation>of(several.value())
                    : Stream.of(one))
        .filter(annotation -> !(annotation instanceof Value))
        .toList();
  }

  // It reads no other attribute, since one may name a class that is not there.
  private static Stream<String> textsOf(Annotation annotation) {
    return Stream.of(annotation.annotationType().getDeclaredMethods())
        .filter(
            attribute ->
                attribute.getReturnType() == String.class
                    || attribute.getReturnType() == String[].class)
        .map(attribute -> AnnotationUtils.getValue(annotation, attribute.getName()))
        .flatMap(
            value ->
                value instanceof String[] texts
                    ? Stream.of(texts)
                    : Stream.ofNullable((String) value));
  }
}
