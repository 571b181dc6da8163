package serin.spring;

/**
 * A {@code @ConfigurationProperties} object as the latest release has it.
 *
 * <p>A record cannot change, so inject {@code Current<ShopProperties>} in its place. All that one
 * record holds comes from one release.
 */
@FunctionalInterface
public interface Current<T> {
  T get();
}
