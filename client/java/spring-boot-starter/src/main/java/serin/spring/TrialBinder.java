package serin.spring;

import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.boot.context.properties.ConfigurationPropertiesBindingPostProcessor;
import org.springframework.boot.context.properties.ConstructorBound;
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
  private final GenericApplicationContext trial = new GenericApplicationContext();

  TrialBinder(ConfigurableApplicationContext application, ConfigurableEnvironment environment) {
    trial.setEnvironment(environment);
    trial.setClassLoader(application.getClassLoader());
    // With a parent context instead, the application would hear this one's events.
    trial.getBeanFactory().setParentBeanFactory(application.getBeanFactory());
    trial
        .getBeanFactory()
        .setConversionService(application.getBeanFactory().getConversionService());
    ConfigurationPropertiesBindingPostProcessor.register(trial);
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

  @Override
  public void close() {
    trial.close();
  }
}
