package serin.spring;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.BindMethod;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.core.annotation.MergedAnnotations;
import org.springframework.validation.annotation.Validated;

/**
 * The definition of a {@code @ConfigurationProperties} bean, which need not exist yet.
 *
 * @param factoryMethod null unless a {@code @Bean} method makes it
 * @param isImmutable whether it is bound through its constructor, as a record is
 * @param isValidatedAtStart whether an application cannot start unless it is valid
 */
record PropertiesBean(
    String name,
    Class<?> type,
    ConfigurationPropertyName prefix,
    Method factoryMethod,
    boolean isImmutable,
    boolean isValidatedAtStart) {

  private static final Set<String> INJECTING = Set.of("Autowired", "Value", "Inject", "Resource");

  static List<PropertiesBean> findAll(ConfigurableListableBeanFactory beans) {
    List<PropertiesBean> found = new ArrayList<>();
    for (String name : Beans.names(beans)) {
      var annotation = beans.findAnnotationOnBean(name, ConfigurationProperties.class, false);
      if (annotation == null) {
        continue;
      }
      BeanDefinition definition = beans.getMergedBeanDefinition(name);
      found.add(
          new PropertiesBean(
              name,
              Beans.type(beans, name),
              ConfigurationPropertyName.of(annotation.prefix()),
              Beans.factoryMethod(beans, name),
              definition.getAttribute(BindMethod.class.getName()) == BindMethod.VALUE_OBJECT,
              definition.isSingleton()
                  && !definition.isLazyInit()
                  && beans.findAnnotationOnBean(name, Validated.class, false) != null));
    }
    return found;
  }

  /** Whether {@code new} alone gives the object that Spring would bind. */
  boolean isPlain() {
    boolean isInjected =
        Beans.members(type)
            .flatMap(member -> MergedAnnotations.from(member).stream())
            .anyMatch(annotation -> INJECTING.contains(annotation.getType().getSimpleName()));
    return factoryMethod == null && !isInjected && JavaBeans.hasDefaultConstructor(type);
  }

  /** Spring reads its own properties, such as {@code server.port}, once. */
  boolean isSprings() {
    return type.getName().startsWith("org.springframework.");
  }
}
