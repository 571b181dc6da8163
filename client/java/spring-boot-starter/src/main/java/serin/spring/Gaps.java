package serin.spring;

import java.lang.reflect.Field;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import org.springframework.util.ReflectionUtils;

/** Where a {@link DetachedCopy} has null in place of a value. Binding may fill a gap later. */
final class Gaps {
  // For each object of the copy, its fields that are a gap or lead to one.
  private final Map<Object, List<Field>> fields = new IdentityHashMap<>();

  void add(Object owner, List<Field> incomplete) {
    fields.put(owner, incomplete);
  }

  List<Field> of(Object owner) {
    return fields.getOrDefault(owner, List.of());
  }

  boolean hasFieldNamed(String name) {
    return fields.values().stream()
        .flatMap(List::stream)
        .anyMatch(field -> field.getName().equals(name));
  }

  /** Whether a gap is left anywhere in the object. */
  boolean remainIn(Object owner) {
    return of(owner).stream().anyMatch(field -> remainIn(owner, field));
  }

  boolean remainIn(Object owner, Field field) {
    if (!of(owner).contains(field)) {
      return false;
    }
    Object value = ReflectionUtils.getField(field, owner);
    Object held = value instanceof AtomicReference<?> reference ? reference.get() : value;
    return held == null || remainIn(held);
  }
}
