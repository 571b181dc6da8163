package serin.sdk;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import serin.sdk.internal.Text;

/** Runs each listener on a thread of its own, so that a slow one delays nothing else. */
final class Listeners {
  private final Set<Listener> listening = new HashSet<>();
  private Snapshot latest;
  private boolean closed;

  /** A null filter takes every key, and changes of a namespace that change no key. */
  synchronized Subscription add(Predicate<String> filter, Consumer<ChangeEvent> consumer) {
    Listener listener = new Listener(filter, Objects.requireNonNull(consumer));
    if (!closed) {
      listening.add(listener);
      Snapshot from = latest;
      Daemons.start("serin-listener", () -> listener.run(from));
    }
    return listener;
  }

  synchronized void announce(Snapshot snapshot) {
    latest = snapshot;
    notifyAll();
  }

  synchronized void close() {
    closed = true;
    listening.clear();
    notifyAll();
  }

  private synchronized void remove(Listener listener) {
    listening.remove(listener);
    notifyAll();
  }

  /** Waits for a later snapshot. Null once the listener has been removed. */
  private synchronized Snapshot next(Listener listener, Snapshot seen) {
    while (listening.contains(listener) && latest == seen) {
      try {
        wait();
      } catch (InterruptedException e) {
        // Only the listener's own code can have set the flag. That must not end its subscription.
      }
    }
    return listening.contains(listener) ? latest : null;
  }

  private final class Listener implements Subscription {
    private final Predicate<String> filter;
    private final Consumer<ChangeEvent> consumer;

    Listener(Predicate<String> filter, Consumer<ChangeEvent> consumer) {
      this.filter = filter;
      this.consumer = consumer;
    }

    @Override
    public void close() {
      remove(this);
    }

    void run(Snapshot from) {
      Snapshot before = from;
      for (Snapshot after = next(this, before); after != null; after = next(this, before)) {
        List<Change> changes = changedKeys(before.index(), after.index());
        List<String> namespaces = changedNamespaces(before, after);
        if (!changes.isEmpty() || (filter == null && !namespaces.isEmpty())) {
          try {
            consumer.accept(new ChangeEvent(changes, namespaces, before, after));
          } catch (Exception | Error e) {
            Log.error("a listener threw", e);
          }
        }
        before = after;
      }
    }

    private List<Change> changedKeys(Index before, Index after) {
      if (before == after) {
        return List.of();
      }
      Stream<String> gone = before.keys().stream().filter(key -> !after.keys().contains(key));
      return Stream.concat(after.keys().stream(), gone)
          .filter(key -> filter == null || filter.test(key))
          .map(key -> new Change(key, before.find(key).text, after.find(key).text))
          .filter(change -> !Objects.equals(change.oldValue(), change.newValue()))
          .sorted(Comparator.comparing(Change::key, Text.BYTE_ORDER))
          .toList();
    }
  }

  private static List<String> changedNamespaces(Snapshot before, Snapshot after) {
    List<String> names = new ArrayList<>();
    for (int i = 0; i < after.namespaces().size(); i++) {
      NamespaceStatus now = after.namespaces().get(i);
      if (before.namespaces().get(i).deleted() != now.deleted()
          || !Objects.equals(contentOf(before, now.name()), contentOf(after, now.name()))) {
        names.add(now.name());
      }
    }
    return List.copyOf(names);
  }

  private static Map<String, String> contentOf(Snapshot snapshot, String namespace) {
    return snapshot.index().layer(namespace).map(layer -> layer.view().values()).orElse(null);
  }
}
