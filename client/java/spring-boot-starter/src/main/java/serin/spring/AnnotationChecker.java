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
import org.springframework.scheduling.annotation.Scheduled;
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
    boolean isCron =
        annotation instanceof Scheduled scheduled
            && text.equals(scheduled.cron())
            && !resolved.isEmpty()
            && !resolved.contains("#{")
            && !resolved.equals(Scheduled.CRON_DISABLED);
    if (isCron && !CronExpression.isValidExpression(resolved)) {
      throw new Rejection(text + " is not a cron expression (" + place + ")");
    }
  }

  private static List<Annotation> annotationsOf(Class<?> type) {
    return Stream.<AnnotatedElement>concat(
            Stream.of(type), Beans.members(type).filter(Method.class::isInstance))
        .flatMap(element -> Stream.of(element.getAnnotations()))
        .filter(annotation -> !(annotation instanceof Value))
        .toList();
  }

  private static Stream<String> textsOf(Annotation annotation) {
    return AnnotationUtils.getAnnotationAttributes(annotation).values().stream()
        .flatMap(
            value ->
                value instanceof String[] texts
                    ? Stream.of(texts)
                    : value instanceof String text ? Stream.of(text) : Stream.empty());
  }
}
