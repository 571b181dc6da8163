import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import serin.sdk.Change;
import serin.sdk.ConnectionStatus;
import serin.sdk.NamespaceStatus;
import serin.sdk.Options;
import serin.sdk.SerinClient;
import serin.sdk.Snapshot;
import serin.sdk.TryAgainException;

/** Runs the Java SDK for the shared scenarios. It answers each line of input with one of JSON. */
public final class Driver {
  private final SerinClient client;
  private final List<Object> events = new CopyOnWriteArrayList<>();

  private Driver(SerinClient client) {
    this.client = client;
    client.onChange(event -> events.add(event.changes().stream().map(Driver::describe).toList()));
  }

  public static void main(String[] arguments) throws IOException {
    Gson gson = new GsonBuilder().serializeNulls().create();
    PrintStream out = new PrintStream(System.out, true, UTF_8);
    BufferedReader in = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    try (SerinClient client = openOrExit()) {
      Driver driver = new Driver(client);
      out.println("ready");
      for (String line = in.readLine(); line != null; line = in.readLine()) {
        out.println(gson.toJson(driver.answer(line)));
      }
    }
  }

  private static SerinClient openOrExit() {
    try {
      return SerinClient.open(Options.builder().validator(Driver::check).build());
    } catch (IllegalArgumentException e) {
      System.err.println(e.getMessage());
      System.exit(2);
      throw e;
    }
  }

  private static Optional<String> check(Snapshot next) {
    if (next.getString("pool").isPresent() && next.getLong("pool", 0) < 1) {
      return Optional.of("pool must be a number from 1");
    }
    if (next.getString("needs_file").filter(file -> !Files.exists(Path.of(file))).isPresent()) {
      throw new TryAgainException("no file yet");
    }
    if (next.getString("host").isPresent() != next.getString("port").isPresent()) {
      return Optional.of("host and port go together");
    }
    if (next.getString("throw").isPresent()) {
      throw new IllegalStateException("boom");
    }
    return Optional.empty();
  }

  private Object answer(String line) {
    String[] words = line.split(" ", line.startsWith("get ") ? 3 : 0);
    return switch (words[0]) {
      case "state" -> state();
      case "get" -> get(words[1], words[2]).orElse(null);
      case "serve" ->
          serve(Long.parseLong(words[1]), Long.parseLong(words[2]), Long.parseLong(words[3]));
      default -> throw new IllegalArgumentException("unknown command: " + line);
    };
  }

  private Map<String, Object> state() {
    Snapshot snapshot = client.snapshot();
    ConnectionStatus connection = client.connection();
    Map<String, String> values = new HashMap<>();
    snapshot.keys().forEach(key -> values.put(key, snapshot.getString(key).orElseThrow()));
    return Map.of(
        "source", lower(snapshot.source()),
        "values", values,
        "address", connection.address(),
        "refusal", lower(connection.refusal()),
        "replicas", connection.replicas(),
        "namespaces", snapshot.namespaces().stream().map(Driver::describe).toList(),
        "events", events);
  }

  private Optional<?> get(String type, String key) {
    return switch (type) {
      case "string" -> client.getString(key);
      case "int" -> client.getLong(key).stream().boxed().findAny();
      case "double" -> client.getDouble(key).stream().boxed().findAny();
      case "bool" -> client.getBoolean(key);
      case "duration" -> client.getDuration(key).map(Duration::toMillis);
      case "list" -> client.getList(key);
      case "file" -> client.getFile(key);
      default -> throw new IllegalArgumentException("unknown type: " + type);
    };
  }

  private boolean serve(long requests, long errors, long microseconds) {
    for (long i = 0; i < requests; i++) {
      client.recordRequest(Duration.of(microseconds, ChronoUnit.MICROS), i < errors);
    }
    return true;
  }

  private static Map<String, Object> describe(NamespaceStatus status) {
    return Map.of(
        "name", status.name(),
        "source", lower(status.source()),
        "rejection", status.rejection(),
        "deleted", status.deleted(),
        "hasSecrets", status.hasSecrets());
  }

  private static Map<String, String> describe(Change change) {
    Map<String, String> fields = new HashMap<>();
    fields.put("key", change.key());
    fields.put("old", change.oldValue());
    fields.put("new", change.newValue());
    return fields;
  }

  private static String lower(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }
}
