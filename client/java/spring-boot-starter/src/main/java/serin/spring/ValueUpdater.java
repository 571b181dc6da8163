package serin.spring;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.springframework.beans.factory.config.BeanExpressionContext;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.env.Environment;
import org.springframework.expression.ParserContext;
import org.springframework.expression.spel.standard.SpelExpressionParser;
import org.springframework.util.ReflectionUtils;
import serin.spring.InjectionPoint.Kind;

/**
 * Tries a release on every {@code @Value}, and keeps fields and setters current. Otherwise a bad
 * value would pass its rollout, and stop each process at its next start.
 */
final class ValueUpdater {
  private final ConfigurableListableBeanFactory beans;

  ValueUpdater(ConfigurableListableBeanFactory beans) {
    this.beans = beans;
  }

  List<Update> prepare(Change change, Environment next, boolean isStarting) throws Rejection {
    List<InjectionPoint> points =
        Beans.names(beans).stream()
            .flatMap(bean -> InjectionPoint.findAll(beans, bean))
            .filter(point -> change.affects(point.expression()))
            .toList();
    List<Update> updates = new ArrayList<>();
    for (InjectionPoint point : points) {
      try {
        String text = next.resolveRequiredPlaceholders(point.expression());
        // An expression may need a request, or beans that must not be created yet.
        if (text.contains("#{")
            && (isStarting
                || point.kind() == Kind.PER_CALL
                || Beans.instance(beans, point.bean()) == null)) {
          new SpelExpressionParser().parseExpression(text, ParserContext.TEMPLATE_EXPRESSION);
        } else {
          Object value = convert(text, point);
          updates.add(stale -> inject(point, value, stale));
        }
      } catch (IllegalArgumentException missing) {
        throw rejection(point, point.expression() + " cannot be resolved");
      } catch (RuntimeException failure) {
        throw rejection(
            point, BindFailures.doesNotBind(point.expression(), point.type().getResolvableType()));
      }
    }
    return updates;
  }

  private Rejection rejection(InjectionPoint point, String reason) {
    return new Rejection(
        reason + " (@Value in " + Beans.type(beans, point.bean()).getSimpleName() + ")");
  }

  private Object convert(String text, InjectionPoint point) {
    Object value =
        beans.getBeanExpressionResolver().evaluate(text, new BeanExpressionContext(beans, null));
    return beans.getTypeConverter().convertIfNecessary(value, point.type().getType(), point.type());
  }

  private void inject(InjectionPoint point, Object value, Consumer<String> stale) throws Rejection {
    Object bean = Beans.instance(beans, point.bean());
    if (bean == null || point.kind() == Kind.PER_CALL) {
      return;
    }
    if (point.kind() == Kind.FIXED) {
      stale.accept(point.expression());
    } else if (point.member() instanceof Field field) {
      ReflectionUtils.makeAccessible(field);
      ReflectionUtils.setField(field, bean, value);
    } else if (point.member() instanceof Method setter) {
      try {
        ReflectionUtils.makeAccessible(setter);
        ReflectionUtils.invokeMethod(setter, bean, value);
      } catch (RuntimeException refusal) {
        throw rejection(point, point.expression() + " is refused by its setter");
      }
    }
  }
}
