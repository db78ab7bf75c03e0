package io.colql.internal.write;

import io.colql.internal.util.Log;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Those that hear of a table's commits: in order and under the writer's lock, so each must be quick. */
final class Subscribers {
    private final String table;
    private volatile List<Consumer<Commit>> all = List.of();

    Subscribers(String table) {
        this.table = table;
    }

    synchronized void add(Consumer<Commit> subscriber) {
        all = Stream.concat(all.stream(), Stream.of(subscriber)).toList();
    }

    synchronized void remove(Consumer<Commit> subscriber) {
        all = all.stream().filter(other -> !other.equals(subscriber)).toList();
    }

    /** It never throws, and takes no iterator, which could fail for want of memory. */
    void announce(Commit commit) {
        List<Consumer<Commit>> subscribers = all;
        for (int i = 0; i < subscribers.size(); i++) {
            try {
                subscribers.get(i).accept(commit);
            } catch (RuntimeException | Error failure) {
                Log.dropped("A subscriber", table, failure);
            }
        }
    }
}
