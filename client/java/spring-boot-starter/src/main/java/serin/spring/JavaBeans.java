package serin.spring;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/** Brings a mutable {@code @ConfigurationProperties} bean up to date in place. */
final class JavaBeans {
  private JavaBeans() {}

  static boolean hasDefaultConstructor(Class<?> type) {
    return !Modifier.isAbstract(type.getModifiers())
        && Arrays.stream(type.getDeclaredConstructors())
            .anyMatch(constructor -> constructor.getParameterCount() == 0);
  }

  /** The bean's own properties that have changed keys at or below them. */
  static List<ConfigurationPropertyName> changedProperties(
      Object bean, ConfigurationPropertyName prefix, Change change) {
    int depth = prefix.getNumberOfElements() + 1;
    return change.under(prefix).stream()
        .filter(name -> name.getNumberOfElements() >= depth)
        .map(name -> name.chop(depth))
        .distinct()
        .filter(
            name -> isContainer(bean) || !Property.of(bean.getClass(), name).equals(Property.NONE))
        .toList();
  }

  /**
   * Copies the changed properties from a newly bound object. Binding the live one again would keep
   * the values of removed keys, and would change its maps and lists under their readers.
   */
  static void copyChanges(
      Object from,
      Gaps gaps,
      Object to,
      ConfigurationPropertyName prefix,
      Change change,
      Consumer<String> stale) {
    for (ConfigurationPropertyName name : changedProperties(to, prefix, change)) {
      try {
        if (!copy(from, gaps, to, name, change, stale)) {
          stale.accept(name.toString());
        }
      } catch (RuntimeException refusal) {
        // A running connection pool, for one, refuses values that a new one takes.
        stale.accept(name.toString());
      }
    }
  }

  private static boolean copy(
      Object from,
      Gaps gaps,
      Object to,
      ConfigurationPropertyName name,
      Change change,
      Consumer<String> stale) {
    Property property = Property.of(to.getClass(), name);
    if (property.getter == null && property.setter == null) {
      return !isContainer(to);
    }
    if (property.getter == null && property.field == null) {
      return false;
    }
    Object value = property.read(from);
    Object old = property.read(to);
    if (value == null && old != null && property.setter == null) {
      return false;
    }
    if (isNestedBean(old, value) && !change.under(name).contains(name)) {
      copyChanges(value, gaps, old, name, change, stale);
      return true;
    }
    return !lacksDefault(from, gaps, property, value) && property.write(to, value, from);
  }

  // A property with no field of its name may keep its value in any of them.
  private static boolean lacksDefault(Object from, Gaps gaps, Property property, Object value) {
    return gaps.remainIn(value)
        || (property.field != null
            ? gaps.remainIn(from, property.field)
            : value == null && gaps.remainIn(from));
  }

  private static boolean isNestedBean(Object old, Object value) {
    return old != null
        && value != null
        && old.getClass() == value.getClass()
        && !isContainer(old)
        && (hasDefaultConstructor(old.getClass()) || hasSetters(old.getClass()));
  }

  private static boolean hasSetters(Class<?> type) {
    return Arrays.stream(ReflectionUtils.getAllDeclaredMethods(type))
        .anyMatch(method -> method.getName().startsWith("set"));
  }

  private static boolean isContainer(Object value) {
    return value instanceof Map || value instanceof Collection;
  }

  // Spring's binder takes accessors that java.beans does not, such as package-private ones.
  private record Property(Method getter, Method setter, Field field) {
    static final Property NONE = new Property(null, null, null);

    static Property of(Class<?> type, ConfigurationPropertyName name) {
      String wanted = name.getLastElement(ConfigurationPropertyName.Form.UNIFORM);
      Method getter = getter(type, wanted);
      Field[] field = {null};
      ReflectionUtils.doWithFields(
          type,
          found -> field[0] = found,
          one -> !Modifier.isStatic(one.getModifiers()) && matches(one.getName(), wanted));
      return new Property(getter, setter(type, "set" + wanted, getter), field[0]);
    }

    private static Method setter(Class<?> type, String name, Method getter) {
      return Arrays.stream(ReflectionUtils.getAllDeclaredMethods(type))
          .filter(one -> one.getParameterCount() == 1 && matches(one.getName(), name))
          .min(
              Comparator.comparing(
                  one -> getter == null || one.getParameterTypes()[0] != getter.getReturnType()))
          .orElse(null);
    }

    private static Method getter(Class<?> type, String name) {
      return Arrays.stream(ReflectionUtils.getAllDeclaredMethods(type))
          .filter(one -> one.getParameterCount() == 0)
          .filter(
              one -> matches(one.getName(), "get" + name) || matches(one.getName(), "is" + name))
          .findFirst()
          .orElse(null);
    }

    private static boolean matches(String javaName, String uniformName) {
      return javaName.replace("_", "").equalsIgnoreCase(uniformName);
    }

    Object read(Object bean) {
      if (getter != null) {
        ReflectionUtils.makeAccessible(getter);
        return ReflectionUtils.invokeMethod(getter, bean);
      }
      ReflectionUtils.makeAccessible(field);
      return ReflectionUtils.getField(field, bean);
    }

    boolean write(Object bean, Object value, Object original) {
      if (setter != null) {
        ReflectionUtils.makeAccessible(setter);
        ReflectionUtils.invokeMethod(setter, bean, value);
      }
      // Also after a setter, since one that converts its argument has now done so twice.
      if (field != null
          && (setter == null
              || ClassUtils.isAssignable(field.getType(), setter.getParameterTypes()[0]))) {
        ReflectionUtils.makeAccessible(field);
        ReflectionUtils.setField(field, bean, ReflectionUtils.getField(field, original));
      }
      return setter != null || field != null;
    }
  }
}
