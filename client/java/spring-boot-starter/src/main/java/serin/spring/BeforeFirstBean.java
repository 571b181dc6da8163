package serin.spring;

import java.util.Arrays;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.config.InstantiationAwareBeanPostProcessor;

/**
 * Runs an action just before the first ordinary bean is created. Any earlier, a converter that it
 * needs would be created without its dependencies.
 */
final class BeforeFirstBean implements InstantiationAwareBeanPostProcessor {
  private final ConfigurableListableBeanFactory beans;
  private final Runnable action;
  private volatile boolean hasRun;

  BeforeFirstBean(ConfigurableListableBeanFactory beans, Runnable action) {
    this.beans = beans;
    this.action = action;
  }

  @Override
  public Object postProcessBeforeInstantiation(Class<?> type, String name) {
    if (!hasRun && hasEveryPostProcessor()) {
      hasRun = true;
      action.run();
    }
    return null;
  }

  private boolean hasEveryPostProcessor() {
    return Arrays.stream(beans.getBeanNamesForType(BeanPostProcessor.class, false, false))
        .allMatch(beans::containsSingleton);
  }
}
