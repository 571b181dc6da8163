package serin.spring;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.util.ReflectionUtils;

/** Brings a mutable {@code @ConfigurationProperties} bean up to date in place. */
final class JavaBeans {
  private JavaBeans() {}

  static boolean hasDefaultConstructor(Class<?> type) {
    return !Modifier.isAbstract(type.getModifiers())
        && Arrays.stream(type.getDeclaredConstructors())
            .anyMatch(constructor -> constructor.getParameterCount() == 0);
  }

  /**
   * Copies the changed properties from a newly bound object. Binding the live one again would keep
   * the values of removed keys, and would change its maps and lists under their readers.
   *
   * @return whether it could copy them all
   */
  static boolean copyChanges(
      Object from, Object to, ConfigurationPropertyName prefix, Change change) {
    if (isContainer(to)) {
      return false;
    }
    int depth = prefix.getNumberOfElements() + 1;
    List<ConfigurationPropertyName> properties =
        change.under(prefix).stream()
            .filter(name -> name.getNumberOfElements() >= depth)
            .map(name -> name.chop(depth))
            .distinct()
            .toList();
    boolean copiedAll = true;
    for (ConfigurationPropertyName property : properties) {
      copiedAll &= copy(from, to, property, change);
    }
    return copiedAll;
  }

  private static boolean copy(
      Object from, Object to, ConfigurationPropertyName name, Change change) {
    Property property = Property.of(to.getClass(), name);
    if (property.getter == null && property.setter == null) {
      return true;
    }
    if (property.getter == null && property.field == null) {
      return false;
    }
    Object value = property.read(from);
    Object old = property.read(to);
    boolean isNestedBean =
        old != null
            && value != null
            && old.getClass() == value.getClass()
            && !isContainer(old)
            && hasDefaultConstructor(old.getClass())
            && !change.under(name).contains(name);
    return isNestedBean ? copyChanges(value, old, name, change) : property.write(to, value);
  }

  private static boolean isContainer(Object value) {
    return value instanceof Map || value instanceof Collection;
  }

  // Spring's binder takes accessors that java.beans does not, such as package-private ones.
  private record Property(Method getter, Method setter, Field field) {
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

    boolean write(Object bean, Object value) {
      if (setter != null) {
        ReflectionUtils.makeAccessible(setter);
        ReflectionUtils.invokeMethod(setter, bean, value);
      } else if (field != null) {
        ReflectionUtils.makeAccessible(field);
        ReflectionUtils.setField(field, bean, value);
      }
      return setter != null || field != null;
    }
  }
}
