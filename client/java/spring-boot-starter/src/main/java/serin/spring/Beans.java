package serin.spring;

import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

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

  /** The fields and methods of a bean's class, inherited ones too. */
  static Stream<AccessibleObject> members(Class<?> type) {
    List<AccessibleObject> members = new ArrayList<>();
    ReflectionUtils.doWithFields(type, members::add, Beans::isOfInstance);
    ReflectionUtils.doWithMethods(type, members::add, Beans::isOfInstance);
    return members.stream();
  }

  private static boolean isOfInstance(Member member) {
    return !Modifier.isStatic(member.getModifiers())
        && !member.isSynthetic()
        && member.getDeclaringClass() != Object.class;
  }

  static Method factoryMethod(ConfigurableListableBeanFactory beans, String name) {
    return beans.getMergedBeanDefinition(name) instanceof RootBeanDefinition definition
        ? definition.getResolvedFactoryMethod()
        : null;
  }
}
