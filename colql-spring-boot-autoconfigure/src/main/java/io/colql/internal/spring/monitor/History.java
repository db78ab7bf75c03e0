package io.colql.internal.spring.monitor;

import java.util.ArrayDeque;
import java.util.List;

/** The last few items of a series. Thread-safe. */
final class History<T> {
    private final ArrayDeque<T> items = new ArrayDeque<>();
    private final int capacity;

    History(int capacity) {
        this.capacity = capacity;
    }

    synchronized void add(T item) {
        items.addLast(item);
        if (items.size() > capacity) {
            items.removeFirst();
        }
    }

    /** Returns the items, oldest first. */
    synchronized List<T> toList() {
        return List.copyOf(items);
    }
}
