package serin.spring;

import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.util.ClassUtils;

/** Looks at beans without creating any. */
final class Beans {
  private Beans() {}

  /** Leaves out factory beans, such as the proxy that stands in for a scoped bean. */
  static List<String> names(ConfigurableListableBeanFactory beans) {
    return Arrays.stream(beans.getBeanDefinitionNames())
        .filter(name -> !beans.getBeanDefinition(name).isAbstract())
        .filter(name -> !beans.isFactoryBean(name) && beans.getType(name, false) != null)
        .toList();
  }

  static Class<?> type(ConfigurableListableBeanFactory beans, String name) {
    Object instance = instance(beans, name);
    return ClassUtils.getUserClass(
        instance != null ? instance.getClass() : beans.getType(name, false));
  }

  /** The singleton itself, without its proxy. Null if there is none yet. */
  static Object instance(ConfigurableListableBeanFactory beans, String name) {
    Object bean = beans.containsSingleton(name) ? beans.getSingleton(name) : null;
    Object target = AopProxyUtils.getSingletonTarget(bean);
    return target != null ? target : bean;
  }

  static Method factoryMethod(ConfigurableListableBeanFactory beans, String name) {
    return beans.getMergedBeanDefinition(name) instanceof RootBeanDefinition definition
        ? definition.getResolvedFactoryMethod()
        : null;
  }
}
