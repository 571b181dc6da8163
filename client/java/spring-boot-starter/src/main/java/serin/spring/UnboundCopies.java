package serin.spring;

import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.springframework.beans.BeanUtils;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.CollectionFactory;
import org.springframework.core.env.Environment;
import org.springframework.objenesis.SpringObjenesis;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/**
 * Copies beans just before Spring binds them. A copy has the dependencies, and the defaults from a
 * {@code @Bean} method, that a new object of the class would lack.
 */
final class UnboundCopies implements BeanPostProcessor {
  private final ConfigurableListableBeanFactory beans;
  private final Set<String> names;
  private final Map<String, Object> copies = new ConcurrentHashMap<>();
  private final SpringObjenesis objenesis = new SpringObjenesis();

  UnboundCopies(ConfigurableListableBeanFactory beans, Set<String> names) {
    this.beans = beans;
    this.names = names;
  }

  @Override
  public Object postProcessBeforeInitialization(Object bean, String name) {
    if (names.contains(name) && isOpen(bean.getClass())) {
      copies.put(name, copy(bean));
    }
    return bean;
  }

  /** A copy to bind. Empty if the bean has not been created. */
  Optional<Object> of(String name) {
    return Optional.ofNullable(copies.get(name)).map(this::copy);
  }

  private Object copy(Object bean) {
    Map<Object, Object> known = new IdentityHashMap<>();
    for (String name : beans.getSingletonNames()) {
      Object dependency = beans.getSingleton(name);
      known.put(dependency, dependency);
    }
    return copyFields(bean, known);
  }

  // Copies all that binding could change in place, and shares the rest.
  private Object copy(Object value, Map<Object, Object> known) {
    if (value == null || known.containsKey(value)) {
      return known.get(value);
    }
    if (value instanceof Map<?, ?> map && !isOpen(map.getClass())) {
      Map<Object, Object> copy =
          emptyLike(map, () -> CollectionFactory.createApproximateMap(map, map.size()));
      map.forEach((key, item) -> copy.put(key, copy(item, known)));
      return copy;
    }
    if (value instanceof Collection<?> items && !isOpen(items.getClass())) {
      Collection<Object> copy =
          emptyLike(
              items, () -> CollectionFactory.createApproximateCollection(items, items.size()));
      copy.addAll(items);
      return copy;
    }
    return isNestedBean(value) ? copyFields(value, known) : value;
  }

  private Object copyFields(Object bean, Map<Object, Object> known) {
    Object copy = objenesis.newInstance(bean.getClass());
    known.put(bean, copy);
    ReflectionUtils.doWithFields(
        bean.getClass(),
        field -> {
          field.setAccessible(true);
          Object value = field.get(bean);
          // Binding reaches a nested bean only through a getter.
          boolean isReachable =
              value instanceof Map
                  || value instanceof Collection
                  || JavaBeans.hasGetter(bean.getClass(), field.getName());
          Object own = isReachable ? copy(value, known) : value;
          field.set(copy, field.getType().isInstance(own) ? own : value);
        },
        field -> !Modifier.isStatic(field.getModifiers()));
    return copy;
  }

  private static boolean isNestedBean(Object value) {
    return isOpen(value.getClass())
        && !(value instanceof BeanFactory || value instanceof Environment)
        && Arrays.stream(ReflectionUtils.getAllDeclaredMethods(value.getClass()))
            .anyMatch(
                method ->
                    method.getName().startsWith("set")
                        || method.getName().startsWith("get")
                            && method.getDeclaringClass() != Object.class);
  }

  // Whether reflection may set every field, which rules out the JDK's classes and records.
  private static boolean isOpen(Class<?> type) {
    return !type.isHidden()
        && !type.isArray()
        && type != Object.class
        && Stream.<Class<?>>iterate(type, one -> one != Object.class, Class::getSuperclass)
            .noneMatch(one -> one.getModule().isNamed());
  }

  // Of the same class where that can be made, and otherwise of the same kind.
  @SuppressWarnings("unchecked")
  private static <T> T emptyLike(Object container, Supplier<T> ofItsKind) {
    boolean hasOrder = container instanceof SortedMap || container instanceof SortedSet;
    return !hasOrder
            && Modifier.isPublic(container.getClass().getModifiers())
            && ClassUtils.hasConstructor(container.getClass())
        ? (T) BeanUtils.instantiateClass(container.getClass())
        : ofItsKind.get();
  }
}
