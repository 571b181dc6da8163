package serin.spring;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.RecordComponent;
import java.time.Clock;
import java.time.temporal.TemporalAmount;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.concurrent.locks.StampedLock;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.springframework.beans.BeanUtils;
import org.springframework.core.CollectionFactory;
import org.springframework.objenesis.SpringObjenesis;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/**
 * A deep copy that shares only immutable values with its original, so that binding it changes
 * nothing else. A field that cannot be copied, such as another bean or a thread, is left null.
 */
final class DetachedCopy {
  private static final SpringObjenesis OBJENESIS = new SpringObjenesis();
  private static final int MOST_LEVELS = 6;
  private static final Set<Class<?>> LOCKS =
      Set.of(ReentrantLock.class, ReentrantReadWriteLock.class, StampedLock.class);

  private final Set<Object> otherBeans;
  private final Map<Object, Object> copied = new IdentityHashMap<>();
  private final Gaps inherited;
  private final Gaps gaps = new Gaps();
  private int gapCount;
  private final Object root;

  /** Throws a RuntimeException if a map or list of the original could not be copied whole. */
  DetachedCopy(Object original, Set<Object> otherBeans) {
    this(original, otherBeans, new Gaps());
  }

  private DetachedCopy(Object original, Set<Object> otherBeans, Gaps inherited) {
    this.otherBeans = otherBeans;
    this.inherited = inherited;
    root = copyFields(original, 0);
  }

  Object get() {
    return root;
  }

  /** A copy of this copy, with the same gaps. */
  DetachedCopy again() {
    return new DetachedCopy(root, Set.of(), gaps);
  }

  Gaps gaps() {
    return gaps;
  }

  boolean hasGaps() {
    return gapCount > 0;
  }

  private Object copy(Object value, int level) {
    if (value == null || copied.containsKey(value)) {
      return copied.get(value);
    }
    if (otherBeans.contains(value)) {
      return gap();
    }
    if (value instanceof Record original) {
      return level < MOST_LEVELS ? copyRecord(original, level) : gap();
    }
    if (isOpen(value.getClass())) {
      return level < MOST_LEVELS ? copyFields(value, level) : gap();
    }
    return copyJdkObject(value, level);
  }

  private Object copyJdkObject(Object value, int level) {
    if (LOCKS.contains(value.getClass())) {
      return BeanUtils.instantiateClass(value.getClass());
    } else if (value instanceof Optional<?> optional) {
      int before = gapCount;
      Optional<?> copy = optional.map(item -> copy(item, level));
      return gapCount > before ? gap() : copy;
    } else if (value instanceof AtomicInteger number) {
      return new AtomicInteger(number.get());
    } else if (value instanceof AtomicLong number) {
      return new AtomicLong(number.get());
    } else if (value instanceof AtomicBoolean flag) {
      return new AtomicBoolean(flag.get());
    } else if (value instanceof AtomicReference<?> reference) {
      return new AtomicReference<>(copy(reference.get(), level));
    }
    return isImmutable(value) ? value : copyContainer(value, level);
  }

  private Object gap() {
    gapCount++;
    return null;
  }

  private Object copyFields(Object bean, int level) {
    Object copy = OBJENESIS.newInstance(bean.getClass());
    copied.put(bean, copy);
    List<Field> incomplete = new ArrayList<>();
    ReflectionUtils.doWithFields(
        bean.getClass(),
        field -> {
          field.setAccessible(true);
          field.set(copy, copyField(bean, field, level, incomplete));
        },
        field -> !Modifier.isStatic(field.getModifiers()));
    gaps.add(copy, incomplete);
    return copy;
  }

  // Reflection cannot set a record's fields. Its constructor may change or refuse what it is given,
  // so it runs only if a component is not immutable.
  private Object copyRecord(Record original, int level) {
    Class<?> type = original.getClass();
    RecordComponent[] components = type.getRecordComponents();
    Object[] values = new Object[components.length];
    List<Field> incomplete = new ArrayList<>();
    boolean isImmutable = true;
    try {
      for (int i = 0; i < values.length; i++) {
        Field field = type.getDeclaredField(components[i].getName());
        field.setAccessible(true);
        values[i] = copyField(original, field, level, incomplete);
        isImmutable &= field.getType().isPrimitive() || values[i] == field.get(original);
      }
      Class<?>[] types =
          Arrays.stream(components).map(RecordComponent::getType).toArray(Class<?>[]::new);
      Object copy =
          isImmutable
              ? original
              : ReflectionUtils.accessibleConstructor(type, types).newInstance(values);
      copied.put(original, copy);
      gaps.add(copy, incomplete);
      return copy;
    } catch (ReflectiveOperationException | RuntimeException uncopyable) {
      return gap();
    }
  }

  private Object copyField(Object owner, Field field, int level, List<Field> incomplete) {
    int before = gapCount;
    Object copy = copy(ReflectionUtils.getField(field, owner), level + 1);
    if (gapCount > before || inherited.of(owner).contains(field)) {
      incomplete.add(field);
    }
    return copy;
  }

  private Object copyContainer(Object value, int level) {
    if (value instanceof Map<?, ?> map) {
      Map<Object, Object> copy =
          emptyLike(map, () -> CollectionFactory.createApproximateMap(map, map.size()));
      map.forEach((key, item) -> copy.put(key, copyItem(item, level)));
      return copy;
    }
    if (value instanceof Collection<?> items) {
      Collection<Object> copy =
          emptyLike(
              items, () -> CollectionFactory.createApproximateCollection(items, items.size()));
      items.forEach(item -> copy.add(copyItem(item, level)));
      return copy;
    }
    if (value.getClass().isArray()) {
      Object copy = Array.newInstance(value.getClass().getComponentType(), Array.getLength(value));
      for (int i = 0; i < Array.getLength(value); i++) {
        Array.set(copy, i, copyItem(Array.get(value, i), level));
      }
      return copy;
    }
    return gap();
  }

  // A bound map or list takes the place of the live one, so it must have no gaps.
  private Object copyItem(Object item, int level) {
    int before = gapCount;
    Object copy = copy(item, level + 1);
    if (gapCount > before) {
      throw new IllegalStateException("cannot copy an item of " + item.getClass());
    }
    return copy;
  }

  private static boolean isImmutable(Object value) {
    return BeanUtils.isSimpleValueType(value.getClass())
        || value.getClass() == Object.class
        || (value instanceof Clock && value.getClass().getModule() == Clock.class.getModule())
        || value instanceof TemporalAmount;
  }

  // Whether reflection may set every field, which rules out the JDK's classes and their subclasses.
  private static boolean isOpen(Class<?> type) {
    return !type.isHidden()
        && !type.isArray()
        && type != Object.class
        && Stream.<Class<?>>iterate(type, one -> one != Object.class, Class::getSuperclass)
            .noneMatch(one -> one.getModule().isNamed());
  }

  // Of the same class where that can be made, and otherwise of the same kind.
  @SuppressWarnings("unchecked")
  private static <T> T emptyLike(Object container, Supplier<T> ofItsKind) {
    boolean hasOrder = container instanceof SortedMap || container instanceof SortedSet;
    return !hasOrder
            && Modifier.isPublic(container.getClass().getModifiers())
            && ClassUtils.hasConstructor(container.getClass())
        ? (T) BeanUtils.instantiateClass(container.getClass())
        : ofItsKind.get();
  }
}
