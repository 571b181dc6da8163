package serin.benchmark;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;
import serin.sdk.Options;
import serin.sdk.SerinClient;

/** Compares a client's reads with a look-up in a HashMap of the same keys. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Fork(3)
@Warmup(iterations = 5, time = 500, timeUnit = TimeUnit.MILLISECONDS)
@Measurement(iterations = 5, time = 500, timeUnit = TimeUnit.MILLISECONDS)
public class ReadBenchmark {
  private static final int KEYS = 1024;

  private final String[] keys = newKeys().toArray(String[]::new);
  private final Map<String, String> map = new HashMap<>();
  private SerinClient client;
  private int next;

  /** Every type can read the value 1. */
  @Setup
  public void load() throws IOException {
    // The map gets keys of its own, as from a file, so that it too must compare their text.
    newKeys().forEach(key -> map.put(key, "1"));
    Path directory = Files.createTempDirectory("serin-benchmark");
    Path file = directory.resolve("application.properties");
    Files.write(file, newKeys().map(key -> key + "=1").toList());
    client = SerinClient.open(Options.builder().localDirectory(directory).build());
    Files.delete(file);
    Files.delete(directory);
  }

  @Benchmark
  public String hashMap() {
    return map.get(nextKey());
  }

  @Benchmark
  public String getString() {
    return client.getString(nextKey(), "");
  }

  @Benchmark
  public int getInt() {
    return client.getInt(nextKey(), 0);
  }

  @Benchmark
  public double getDouble() {
    return client.getDouble(nextKey(), 0);
  }

  @Benchmark
  public boolean getBoolean() {
    return client.getBoolean(nextKey(), false);
  }

  @Benchmark
  public Duration getDuration() {
    return client.getDuration(nextKey(), Duration.ZERO);
  }

  private String nextKey() {
    return keys[next++ & (KEYS - 1)];
  }

  private static Stream<String> newKeys() {
    return IntStream.range(0, KEYS).mapToObj(i -> "shop.checkout.setting" + i);
  }
}
