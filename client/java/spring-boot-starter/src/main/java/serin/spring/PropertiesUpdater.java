package serin.spring;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.springframework.beans.BeanUtils;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.ResolvableType;
import org.springframework.core.env.ConfigurableEnvironment;

/** Tries a release on the {@code @ConfigurationProperties} beans, and keeps them current. */
final class PropertiesUpdater {
  private static final String CURRENT = "serin.current.";

  private final ConfigurableApplicationContext context;
  private final ConfigurableListableBeanFactory beans;
  // The replacements of immutable beans, by name.
  private final Map<String, Object> latest = new ConcurrentHashMap<>();
  private UnboundCopies unbound;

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

  /** Must come before any bean is created. */
  void copyUnboundBeans() {
    Set<String> names =
        PropertiesBean.findAll(beans).stream()
            .filter(bean -> !bean.isImmutable() && !bean.isPlain())
            .map(PropertiesBean::name)
            .collect(Collectors.toSet());
    unbound = new UnboundCopies(beans, names);
    beans.addBeanPostProcessor(unbound);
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
          Optional<DetachedCopy> copy = unbound.of(bean.name());
          Object bound = tryBinding(binder, bean, copy);
          Gaps gaps = copy.map(DetachedCopy::gaps).orElseGet(Gaps::new);
          updates.add(stale -> apply(bean, bound, gaps, change, stale));
        }
      }
    }
    return updates;
  }

  // Returns null if it cannot make the object that a restart would.
  private Object tryBinding(TrialBinder binder, PropertiesBean bean, Optional<DetachedCopy> copy)
      throws Rejection {
    boolean isExact = bean.isImmutable() || unbound.isWhole(bean.name()) || bean.isPlain();
    try {
      if (bean.isImmutable()) {
        return binder.create(bean);
      }
      if (copy.isPresent() || JavaBeans.hasDefaultConstructor(bean.type())) {
        Object object = blank(bean, copy);
        binder.bind(bean, object);
        return isExact || copy.isPresent() ? object : null;
      }
    } catch (RuntimeException failure) {
      // An object that lacks something may have failed for that, and not for the release.
      if (isExact
          || BindFailures.isOfConversion(failure)
          || (copy.isPresent() && isOfRelease(failure, bean, copy.get().gaps()))) {
        throw rejection(failure, bean);
      }
      checkTypes(binder, bean);
    }
    return null;
  }

  // The live bean has the current values, so where a copy fails on those too, a gap is the cause.
  private boolean isOfRelease(RuntimeException failure, PropertiesBean bean, Gaps gaps) {
    if (BindFailures.hasInvalidValue(failure)) {
      return true;
    }
    if (BindFailures.isOfNull(failure) || BindFailures.violatesOnly(failure, gaps::hasFieldNamed)) {
      return false;
    }
    try (TrialBinder current = new TrialBinder(context, context.getEnvironment())) {
      current.bind(bean, blank(bean, unbound.of(bean.name())));
      return true;
    } catch (RuntimeException already) {
      return !BindFailures.areAlike(failure, already);
    }
  }

  private void checkTypes(TrialBinder binder, PropertiesBean bean) throws Rejection {
    try {
      binder.convert(bean, blank(bean, unbound.of(bean.name())));
    } catch (RuntimeException failure) {
      if (BindFailures.isOfConversion(failure)) {
        throw rejection(failure, bean);
      }
    }
  }

  private static Object blank(PropertiesBean bean, Optional<DetachedCopy> copy) {
    return copy.map(DetachedCopy::get).orElseGet(() -> BeanUtils.instantiateClass(bean.type()));
  }

  private static Rejection rejection(RuntimeException failure, PropertiesBean bean) {
    return new Rejection(BindFailures.describe(failure) + " (" + bean.type().getSimpleName() + ")");
  }

  private void apply(
      PropertiesBean bean, Object bound, Gaps gaps, Change change, Consumer<String> stale) {
    Object live = Beans.instance(beans, bean.name());
    if (live == null) {
      return;
    }
    if (bean.isImmutable()) {
      latest.put(bean.name(), bound);
    }
    if (bean.isImmutable() ? !isReadOnlyAsCurrent(bean) : bound == null || bean.isSprings()) {
      JavaBeans.changedProperties(live, bean.prefix(), change)
          .forEach(name -> stale.accept(name.toString()));
    } else if (!bean.isImmutable()) {
      JavaBeans.copyChanges(bound, gaps, live, bean.prefix(), change, stale);
    }
  }

  private boolean isReadOnlyAsCurrent(PropertiesBean bean) {
    return beans.containsSingleton(CURRENT + bean.name())
        && Arrays.stream(beans.getDependentBeans(bean.name()))
            .allMatch(user -> user.startsWith(CURRENT));
  }
}
