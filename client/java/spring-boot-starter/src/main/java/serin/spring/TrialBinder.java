package serin.spring;

import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.boot.context.properties.ConfigurationPropertiesBindHandlerAdvisor;
import org.springframework.boot.context.properties.ConfigurationPropertiesBindingPostProcessor;
import org.springframework.boot.context.properties.ConstructorBound;
import org.springframework.boot.context.properties.bind.AbstractBindHandler;
import org.springframework.boot.context.properties.bind.BindContext;
import org.springframework.boot.context.properties.bind.BindHandler;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.core.env.ConfigurableEnvironment;

/**
 * Binds objects that no bean can see, from an environment that is not in use yet.
 *
 * <p>It runs Spring Boot's own binder in an empty context, with the application's converters and
 * validators. So it fails exactly where a restart would.
 */
final class TrialBinder implements AutoCloseable {
  private final GenericApplicationContext trial =
      new GenericApplicationContext() {
        // It would ask for the application's executor and converter, which may be in creation.
        @Override
        protected void finishBeanFactoryInitialization(ConfigurableListableBeanFactory beans) {}
      };
  private boolean skipsSetters;

  TrialBinder(ConfigurableApplicationContext application, ConfigurableEnvironment environment) {
    trial.setEnvironment(environment);
    trial.setClassLoader(application.getClassLoader());
    // With a parent context instead, the application would hear this one's events.
    trial.getBeanFactory().setParentBeanFactory(application.getBeanFactory());
    trial
        .getBeanFactory()
        .setConversionService(application.getBeanFactory().getConversionService());
    ConfigurationPropertiesBindingPostProcessor.register(trial);
    trial.registerBean(
        "serin.trial-advisor",
        ConfigurationPropertiesBindHandlerAdvisor.class,
        () -> handler -> skipsSetters ? new Discarding(handler) : handler);
    trial.refresh();
  }

  Object create(PropertiesBean immutable) {
    return ConstructorBound.from(trial.getBeanFactory(), immutable.name(), immutable.type());
  }

  void bind(PropertiesBean mutable, Object blank) {
    // The binder looks for annotations on the @Bean method of the bean that it is given.
    String name = "trial." + mutable.name();
    RootBeanDefinition definition = new RootBeanDefinition();
    definition.setTargetType(Object.class);
    definition.setResolvedFactoryMethod(mutable.factoryMethod());
    trial.registerBeanDefinition(name, definition);
    try {
      trial
          .getBeanFactory()
          .getBean(
              ConfigurationPropertiesBindingPostProcessor.BEAN_NAME,
              ConfigurationPropertiesBindingPostProcessor.class)
          .postProcessBeforeInitialization(blank, name);
    } finally {
      trial.removeBeanDefinition(name);
    }
  }

  /** Converts each value and calls no setter, so that one that throws hides no later value. */
  void convert(PropertiesBean mutable, Object blank) {
    skipsSetters = true;
    try {
      bind(mutable, blank);
    } finally {
      skipsSetters = false;
    }
  }

  @Override
  public void close() {
    trial.close();
  }

  private static final class Discarding extends AbstractBindHandler {
    Discarding(BindHandler parent) {
      super(parent);
    }

    // A list's items are kept, since the binder would take a null for the list's end.
    @Override
    public Object onSuccess(
        ConfigurationPropertyName name, Bindable<?> target, BindContext context, Object result) {
      return name.toString().contains("[") ? result : null;
    }
  }
}
