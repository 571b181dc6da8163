package serin.spring;

import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.springframework.beans.factory.ObjectFactory;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.context.annotation.Bean;
import org.springframework.core.MethodParameter;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.core.convert.TypeDescriptor;

/** A field or parameter of a bean that has {@code @Value}. */
record InjectionPoint(
    String bean, String expression, TypeDescriptor type, Member member, Kind kind) {
  enum Kind {
    /** A field or a setter, which can be given a new value. */
    SETTABLE,
    /** Read when the bean is created. */
    FIXED,
    /** Read for each call, as a request handler's parameter is. */
    PER_CALL
  }

  static Stream<InjectionPoint> findAll(ConfigurableListableBeanFactory beans, String bean) {
    Class<?> type = Beans.type(beans, bean);
    Method factory = Beans.factoryMethod(beans, bean);
    Stream<Executable> makers =
        factory != null ? Stream.of(factory) : Stream.of(type.getDeclaredConstructors());
    return Stream.concat(
            makers.flatMap(maker -> parameters(bean, maker, Kind.FIXED)),
            Beans.members(type)
                .flatMap(
                    member ->
                        member instanceof Field field
                            ? ofField(bean, field)
                            : ofMethod(bean, (Method) member)))
        .filter(point -> !ObjectFactory.class.isAssignableFrom(point.type.getType()));
  }

  // A final field has the annotation only as a copy of its constructor parameter's.
  private static Stream<InjectionPoint> ofField(String bean, Field field) {
    String expression = Modifier.isFinal(field.getModifiers()) ? null : expressionOf(field);
    return Stream.ofNullable(expression)
        .map(
            found ->
                new InjectionPoint(bean, found, new TypeDescriptor(field), field, Kind.SETTABLE));
  }

  private static Stream<InjectionPoint> ofMethod(String bean, Method method) {
    // Its parameters belong to the bean that it makes.
    if (method.getParameterCount() == 0 || method.isAnnotationPresent(Bean.class)) {
      return Stream.empty();
    }
    boolean isSetter = method.getParameterCount() == 1;
    String expression = expressionOf(method);
    if (expression != null && isSetter) {
      return Stream.of(
          new InjectionPoint(
              bean,
              expression,
              new TypeDescriptor(new MethodParameter(method, 0)),
              method,
              Kind.SETTABLE));
    }
    if (method.isAnnotationPresent(Autowired.class)) {
      return parameters(bean, method, isSetter ? Kind.SETTABLE : Kind.FIXED);
    }
    return parameters(bean, method, Kind.PER_CALL);
  }

  private static Stream<InjectionPoint> parameters(String bean, Executable method, Kind kind) {
    return IntStream.range(0, method.getParameterCount())
        .filter(i -> expressionOf(method.getParameters()[i]) != null)
        .mapToObj(
            i ->
                new InjectionPoint(
                    bean,
                    expressionOf(method.getParameters()[i]),
                    new TypeDescriptor(MethodParameter.forExecutable(method, i)),
                    method,
                    kind));
  }

  private static String expressionOf(AnnotatedElement element) {
    Value value =
        element.getAnnotations().length == 0
            ? null
            : AnnotatedElementUtils.getMergedAnnotation(element, Value.class);
    return value != null ? value.value() : null;
  }
}
