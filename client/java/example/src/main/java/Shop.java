import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import serin.sdk.Options;
import serin.sdk.SerinClient;
import serin.sdk.Snapshot;

/** Prints the pool's size, and ends once it has changed. */
public class Shop {
  static Optional<String> checkPool(Snapshot next) {
    return next.getInt("pool", 0) < 1
        ? Optional.of("pool must be a number from 1")
        : Optional.empty();
  }

  public static void main(String[] arguments) throws InterruptedException {
    // SERIN_APP and SERIN_CONFIG say what to read, and from where.
    Options options = Options.builder().validator(Shop::checkPool).build();
    try (SerinClient config = SerinClient.open(options)) {
      CountDownLatch changed = new CountDownLatch(1);
      config.onKey(
          "pool",
          event -> {
            System.out.println("pool is now " + event.after().getInt("pool", 8));
            changed.countDown();
          });

      System.out.println("pool is " + config.getInt("pool", 8));
      changed.await();
    }
  }
}
