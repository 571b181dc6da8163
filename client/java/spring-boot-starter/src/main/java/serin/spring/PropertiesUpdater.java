package serin.spring;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.beans.BeanUtils;
import org.springframework.beans.factory.config.AutowireCapableBeanFactory;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.ResolvableType;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.util.ObjectUtils;
import org.springframework.validation.FieldError;
import org.springframework.validation.ObjectError;

/** Tries a release on the {@code @ConfigurationProperties} beans, and keeps them current. */
final class PropertiesUpdater {
  private static final String CURRENT = "serin.current.";

  private final ConfigurableApplicationContext context;
  private final ConfigurableListableBeanFactory beans;
  // The replacements of immutable beans, by name.
  private final Map<String, Object> latest = new ConcurrentHashMap<>();

  PropertiesUpdater(ConfigurableApplicationContext context) {
    this.context = context;
    this.beans = context.getBeanFactory();
  }

  /** Defines a {@link Current} for each of the application's own. */
  void defineCurrentBeans() {
    for (PropertiesBean bean : PropertiesBean.findAll(beans)) {
      if (bean.isSprings() || bean.type().getTypeParameters().length > 0) {
        continue;
      }
      RootBeanDefinition definition = new RootBeanDefinition();
      definition.setTargetType(ResolvableType.forClassWithGenerics(Current.class, bean.type()));
      definition.setInstanceSupplier(() -> current(bean.name()));
      definition.setLazyInit(true);
      ((BeanDefinitionRegistry) beans).registerBeanDefinition(CURRENT + bean.name(), definition);
    }
  }

  private Current<Object> current(String name) {
    Object first = beans.getBean(name);
    return () -> latest.getOrDefault(name, first);
  }

  List<Update> prepare(Change change, ConfigurableEnvironment next, boolean isStarting)
      throws Rejection {
    List<Update> updates = new ArrayList<>();
    try (TrialBinder binder = new TrialBinder(context, next)) {
      for (PropertiesBean bean : PropertiesBean.findAll(beans)) {
        // At the start nothing has changed for a bean whose required keys are all missing.
        if (!change.under(bean.prefix()).isEmpty() || (isStarting && bean.isValidatedAtStart())) {
          Object bound = tryBinding(binder, bean, change, isStarting);
          updates.add(new Update(bean.type().getSimpleName(), () -> apply(bean, bound, change)));
        }
      }
    }
    return updates;
  }

  // Returns null if there is no way to make another object of the bean's type.
  private Object tryBinding(
      TrialBinder binder, PropertiesBean bean, Change change, boolean isStarting) throws Rejection {
    Object blank = bean.isImmutable() ? null : blankOf(bean, isStarting);
    try {
      if (bean.isImmutable()) {
        return binder.create(bean);
      }
      if (blank != null) {
        binder.bind(bean, blank);
      }
    } catch (RuntimeException failure) {
      if (!isExcused(bean, BindFailures.violations(failure), change)) {
        throw new Rejection(
            BindFailures.describe(failure) + " (" + bean.type().getSimpleName() + ")", failure);
      }
    }
    return blank;
  }

  private Object blankOf(PropertiesBean bean, boolean isStarting) {
    if (JavaBeans.hasDefaultConstructor(bean.type())) {
      return BeanUtils.instantiateClass(bean.type());
    }
    // Its constructor takes other beans, which must not be created before the values are settled.
    if (bean.factoryMethod() == null && !isStarting) {
      return beans.autowire(bean.type(), AutowireCapableBeanFactory.AUTOWIRE_CONSTRUCTOR, false);
    }
    return null;
  }

  // A blank object lacks the defaults that a @Bean method sets, which is no fault of the release.
  private static boolean isExcused(
      PropertiesBean bean, List<ObjectError> violations, Change change) {
    return bean.factoryMethod() != null
        && !violations.isEmpty()
        && violations.stream()
            .allMatch(one -> isUnset(one) && change.under(BindFailures.nameOf(one)).isEmpty());
  }

  private static boolean isUnset(ObjectError violation) {
    return violation instanceof FieldError error
        && (ObjectUtils.isEmpty(error.getRejectedValue())
            || error.getRejectedValue() instanceof Number number && number.doubleValue() == 0);
  }

  private boolean apply(PropertiesBean bean, Object bound, Change change) {
    Object live = Beans.instance(beans, bean.name());
    if (live == null) {
      return true;
    }
    if (bound == null || bean.isSprings()) {
      return false;
    }
    if (bean.isImmutable()) {
      latest.put(bean.name(), bound);
      return Arrays.stream(beans.getDependentBeans(bean.name()))
          .allMatch(user -> user.startsWith(CURRENT));
    }
    return JavaBeans.copyChanges(bound, live, bean.prefix(), change);
  }
}
