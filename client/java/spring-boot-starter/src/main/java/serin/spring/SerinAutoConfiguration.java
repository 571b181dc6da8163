package serin.spring;

import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication.Type;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.Environment;
import org.springframework.http.server.reactive.HttpHandlerDecoratorFactory;
import serin.sdk.SerinClient;

/** Reports the application's requests to Serin, and Serin's state to Actuator. */
@AutoConfiguration
@ConditionalOnBean(SerinClient.class)
public class SerinAutoConfiguration {
  private static final String REQUESTS = "serin.report-requests";
  private static final String HEALTH = "management.health.serin.enabled";

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnWebApplication(type = Type.SERVLET)
  @ConditionalOnProperty(name = REQUESTS, matchIfMissing = true)
  static class ServletRequests {
    @Bean
    ServletRequestFilter serinRequestFilter(SerinClient client, Environment environment) {
      return new ServletRequestFilter(new RequestRecorder(client, environment));
    }
  }

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnWebApplication(type = Type.REACTIVE)
  @ConditionalOnProperty(name = REQUESTS, matchIfMissing = true)
  static class ReactiveRequests {
    @Bean
    HttpHandlerDecoratorFactory serinRequestHandler(SerinClient client, Environment environment) {
      RequestRecorder recorder = new RequestRecorder(client, environment);
      return next -> new ReactiveRequestHandler(next, recorder);
    }
  }

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnClass(org.springframework.boot.actuate.health.HealthIndicator.class)
  @ConditionalOnProperty(name = HEALTH, matchIfMissing = true)
  static class Boot3Health {
    @Bean
    org.springframework.boot.actuate.health.HealthIndicator serinHealthIndicator(
        SerinClient client) {
      return () -> {
        HealthReport report = HealthReport.of(client);
        return org.springframework.boot.actuate.health.Health.status(report.status())
            .withDetails(report.details())
            .build();
      };
    }
  }

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnClass(HealthIndicator.class)
  @ConditionalOnProperty(name = HEALTH, matchIfMissing = true)
  static class Boot4Health {
    @Bean
    HealthIndicator serinHealthIndicator(SerinClient client) {
      return () -> {
        HealthReport report = HealthReport.of(client);
        return Health.status(report.status()).withDetails(report.details()).build();
      };
    }
  }
}
