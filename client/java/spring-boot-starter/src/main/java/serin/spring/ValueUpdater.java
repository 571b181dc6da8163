package serin.spring;

import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import org.springframework.beans.factory.ObjectFactory;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.beans.factory.config.BeanExpressionContext;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.MethodParameter;
import org.springframework.core.convert.TypeDescriptor;
import org.springframework.core.env.Environment;
import org.springframework.util.ReflectionUtils;

/**
 * Tries a release on every {@code @Value}, and keeps fields and setters current. Otherwise a bad
 * value would pass its rollout, and stop each process at its next start.
 */
final class ValueUpdater {
  /** {@code target} is the field or setter that can take a new value, or null. */
  private record InjectionPoint(
      String bean, String expression, TypeDescriptor type, Member target) {}

  private final ConfigurableListableBeanFactory beans;

  ValueUpdater(ConfigurableListableBeanFactory beans) {
    this.beans = beans;
  }

  List<Update> prepare(Change change, Environment next, boolean isStarting) throws Rejection {
    List<Update> updates = new ArrayList<>();
    for (InjectionPoint point : findAll()) {
      if (!change.affects(point.expression)) {
        continue;
      }
      String subject = "@Value in " + Beans.type(beans, point.bean).getSimpleName();
      try {
        String text = next.resolveRequiredPlaceholders(point.expression);
        // An expression may call beans, which must not be created before the values are settled.
        if (!isStarting || !text.contains("#{")) {
          Object value = convert(text, point.type);
          updates.add(new Update(subject, () -> inject(point, value)));
        }
      } catch (RuntimeException failure) {
        boolean isMissing = failure instanceof IllegalArgumentException;
        throw new Rejection(
            (isMissing
                    ? point.expression + " cannot be resolved"
                    : BindFailures.doesNotBind(point.expression, point.type.getResolvableType()))
                + " ("
                + subject
                + ")",
            failure);
      }
    }
    return updates;
  }

  private Object convert(String text, TypeDescriptor type) {
    Object value =
        beans.getBeanExpressionResolver().evaluate(text, new BeanExpressionContext(beans, null));
    return beans.getTypeConverter().convertIfNecessary(value, type.getType(), type);
  }

  private boolean inject(InjectionPoint point, Object value) {
    Object bean = Beans.instance(beans, point.bean);
    if (bean == null) {
      return true;
    }
    if (point.target instanceof Field field) {
      ReflectionUtils.makeAccessible(field);
      ReflectionUtils.setField(field, bean, value);
    } else if (point.target instanceof Method setter) {
      ReflectionUtils.makeAccessible(setter);
      ReflectionUtils.invokeMethod(setter, bean, value);
    }
    return point.target != null;
  }

  private List<InjectionPoint> findAll() {
    List<InjectionPoint> points = new ArrayList<>();
    for (String bean : Beans.names(beans)) {
      Class<?> type = Beans.type(beans, bean);
      ReflectionUtils.doWithFields(
          type, field -> addField(points, bean, field), ValueUpdater::isOfInstance);
      ReflectionUtils.doWithMethods(
          type, method -> addSetter(points, bean, method), ValueUpdater::isOfInstance);
      Method factory = Beans.factoryMethod(beans, bean);
      for (Executable maker :
          factory != null ? new Executable[] {factory} : type.getDeclaredConstructors()) {
        addParameters(points, bean, maker, null);
      }
    }
    points.removeIf(point -> ObjectFactory.class.isAssignableFrom(point.type.getType()));
    return points;
  }

  private static boolean isOfInstance(Member member) {
    return !Modifier.isStatic(member.getModifiers()) && !member.isSynthetic();
  }

  private static void addField(List<InjectionPoint> points, String bean, Field field) {
    Value value = field.getAnnotation(Value.class);
    // A final field has the annotation only as a copy of its constructor parameter's.
    if (value != null && !Modifier.isFinal(field.getModifiers())) {
      points.add(new InjectionPoint(bean, value.value(), new TypeDescriptor(field), field));
    }
  }

  private static void addSetter(List<InjectionPoint> points, String bean, Method method) {
    Method setter = method.getParameterCount() == 1 ? method : null;
    Value value = method.getAnnotation(Value.class);
    if (value != null && setter != null) {
      points.add(
          new InjectionPoint(
              bean, value.value(), new TypeDescriptor(new MethodParameter(method, 0)), setter));
    } else if (method.isAnnotationPresent(Autowired.class)) {
      addParameters(points, bean, method, setter);
    }
  }

  private static void addParameters(
      List<InjectionPoint> points, String bean, Executable method, Method setter) {
    for (int i = 0; i < method.getParameterCount(); i++) {
      MethodParameter parameter = MethodParameter.forExecutable(method, i);
      Value value = parameter.getParameterAnnotation(Value.class);
      if (value != null) {
        points.add(new InjectionPoint(bean, value.value(), new TypeDescriptor(parameter), setter));
      }
    }
  }
}
