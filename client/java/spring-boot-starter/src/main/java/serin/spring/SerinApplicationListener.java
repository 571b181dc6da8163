package serin.spring;

import org.apache.commons.logging.LogFactory;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.boot.context.event.ApplicationEnvironmentPreparedEvent;
import org.springframework.boot.context.event.ApplicationFailedEvent;
import org.springframework.boot.context.event.ApplicationPreparedEvent;
import org.springframework.boot.context.logging.LoggingApplicationListener;
import org.springframework.context.ApplicationEvent;
import org.springframework.context.ApplicationListener;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.ContextRefreshedEvent;
import org.springframework.core.Ordered;
import org.springframework.core.env.ConfigurableEnvironment;
import serin.sdk.SerinClient;

/** Takes a {@link SerinSession} through the life of a Spring Boot application. */
final class SerinApplicationListener implements ApplicationListener<ApplicationEvent>, Ordered {
  private ConfigurableApplicationContext context;
  // Null unless the application uses Serin.
  private SerinSession session;

  /** After Spring has read its files, and before it sets up logging. */
  @Override
  public int getOrder() {
    return LoggingApplicationListener.DEFAULT_ORDER - 1;
  }

  @Override
  public void onApplicationEvent(ApplicationEvent event) {
    if (event instanceof ApplicationEnvironmentPreparedEvent prepared) {
      session = load(prepared.getEnvironment());
    } else if (event instanceof ApplicationPreparedEvent prepared && context == null) {
      context = prepared.getApplicationContext();
      context.addBeanFactoryPostProcessor(attach());
    } else if (session == null) {
      return;
    } else if (event instanceof ApplicationFailedEvent) {
      session.close(false);
    } else if (event instanceof ContextRefreshedEvent && event.getSource() == context) {
      session.finishStarting();
    } else if (event instanceof ContextClosedEvent && event.getSource() == context) {
      session.close(true);
    }
  }

  SerinSession session() {
    return session;
  }

  private static SerinSession load(ConfigurableEnvironment environment) {
    Boolean isOptional = SerinImport.find(environment).orElse(null);
    if (isOptional == null || !environment.getProperty("serin.enabled", Boolean.class, true)) {
      return null;
    }
    // Spring Cloud's bootstrap context has none of the beans, so it would accept every release.
    if (environment.getPropertySources().contains("bootstrap")) {
      return null;
    }
    try {
      return new SerinSession(environment, isOptional);
    } catch (IllegalArgumentException wrong) {
      if (isOptional
          && !environment.containsProperty("serin.config")
          && !environment.containsProperty("serin.local-dir")) {
        LogFactory.getLog(SerinApplicationListener.class)
            .warn("Starting without Serin: " + wrong.getMessage());
        return null;
      }
      throw new StartFailure(
          "Serin's settings are wrong: " + wrong.getMessage(),
          "Correct the serin.* properties or SERIN_* variables. To run without Serin, set"
              + " serin.enabled=false.");
    }
  }

  private BeanFactoryPostProcessor attach() {
    PropertiesUpdater properties = new PropertiesUpdater(context);
    if (session != null) {
      RootBeanDefinition client =
          new RootBeanDefinition(SerinClient.class, () -> session.open(context, properties));
      // Spring would close it, with a goodbye, after a failed start too.
      client.setDestroyMethodName("");
      client.setLazyInit(false);
      ((BeanDefinitionRegistry) context.getBeanFactory())
          .registerBeanDefinition("serinClient", client);
      context
          .getBeanFactory()
          .addBeanPostProcessor(
              new BeforeFirstBean(
                  context.getBeanFactory(), () -> session.open(context, properties)));
    }
    return beans -> {
      properties.defineCurrentBeans();
      if (session != null) {
        properties.copyUnboundBeans();
      }
    };
  }
}
