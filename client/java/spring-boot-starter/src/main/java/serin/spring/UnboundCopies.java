package serin.spring;

import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;

/**
 * Copies beans just before Spring binds them. A copy has the injected values, and the defaults from
 * a {@code @Bean} method, that a new object of the class would lack.
 */
final class UnboundCopies implements BeanPostProcessor {
  private final ConfigurableListableBeanFactory beans;
  private final Set<String> names;
  private final Map<String, DetachedCopy> copies = new ConcurrentHashMap<>();

  UnboundCopies(ConfigurableListableBeanFactory beans, Set<String> names) {
    this.beans = beans;
    this.names = names;
  }

  @Override
  public Object postProcessBeforeInitialization(Object bean, String name) {
    if (names.contains(name)) {
      try {
        copies.put(name, new DetachedCopy(bean, otherBeans()));
      } catch (RuntimeException | LinkageError uncopyable) {
        copies.remove(name);
      }
    }
    return bean;
  }

  /** A new copy to bind. Empty if the bean has not been created, or cannot be copied. */
  Optional<DetachedCopy> of(String name) {
    return Optional.ofNullable(copies.get(name)).map(DetachedCopy::again);
  }

  boolean isWhole(String name) {
    return copies.containsKey(name) && !copies.get(name).hasGaps();
  }

  private Set<Object> otherBeans() {
    Set<Object> others = Collections.newSetFromMap(new IdentityHashMap<>());
    others.add(beans);
    for (String name : beans.getSingletonNames()) {
      others.add(beans.getSingleton(name));
    }
    return others;
  }
}
