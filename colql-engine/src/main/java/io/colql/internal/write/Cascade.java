package io.colql.internal.write;

import io.colql.internal.version.Publisher;
import io.colql.internal.version.Version;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The part of a write that brings the views and watches of its tables along.
 *
 * <p>It locks each {@link Dependent} that a commit reaches, in the order of their creation, which puts a view after all
 * its sources. The sources that the write does not name stay unlocked, so their writers wait only while a view that
 * they share is worked out.
 */
public final class Cascade {
    private final List<Prepared> tables;
    private final PriorityQueue<Dependent> due = new PriorityQueue<>(
            Comparator.comparingLong(dependent -> dependent.publisher().rank()));
    private final List<Dependent> locked = new ArrayList<>();

    Cascade(List<Prepared> tables) {
        this.tables = tables;
    }

    /**
     * Lets the dependents of some tables catch up, if they were held at a past moment. Tables can come back in step
     * without a commit, so whoever changes a {@link Lockstep} calls this afterwards.
     */
    public static void realign(List<? extends Writer<?>> tables) {
        Set<Dependent> reached = new HashSet<>();
        tables.forEach(table -> addAll(table.dependents(), reached));
        reached.removeIf(dependent -> !dependent.isBehind());
        bringAlong(reached);
    }

    /** Lets a table, if it is a view, and the views of it try again if they have failed. An index is no commit, yet may mend them. */
    public static void retry(Writer<?> table) {
        Set<Dependent> reached = new HashSet<>(table.dependents());
        if (table.publisher().derivation() instanceof Dependent view) {
            reached.add(view);
        }
        reached.removeIf(dependent -> !dependent.hasFailed());
        bringAlong(reached);
    }

    private static void bringAlong(Set<Dependent> reached) {
        if (!reached.isEmpty()) {
            try (Write write = Write.begin(List.of())) {
                write.publishWith(reached);
            }
        }
    }

    private static void addAll(List<Dependent> dependents, Set<Dependent> reached) {
        for (Dependent dependent : dependents) {
            if (reached.add(dependent)) {
                addAll(dependent.dependents(), reached);
            }
        }
    }

    /** Prepares some dependents, all that the commits reach, and all that theirs do. */
    void prepare(Collection<Dependent> named, Consumer<Publisher> lock) {
        named.forEach(this::reach);
        tables.forEach(this::reachDependentsOf);
        for (Dependent next = due.poll(); next != null; next = due.poll()) {
            // Noted first, since that may fail for want of memory and taking the lock does not.
            locked.add(next);
            lock.accept(next.publisher());
            next.prepare(this);
        }
    }

    private void reachDependentsOf(Prepared table) {
        if (table.commit() != null) {
            table.writer().dependents().forEach(this::reach);
        }
    }

    private void reach(Dependent dependent) {
        if (!due.contains(dependent)) {
            due.add(dependent);
        }
    }

    /** Adds a view's changes to the write. */
    public void add(Writer<?> view, Draft draft) {
        Prepared table = Prepared.of(view, draft);
        tables.add(table);
        reachDependentsOf(table);
    }

    /** Returns what the write does to a table's rows, or null if it is nothing. */
    public @Nullable Commit commitOf(Publisher table) {
        Prepared part = partOf(table);
        return part == null ? null : part.commit();
    }

    /** Returns the version that a table will have once the write is published. */
    public Version versionOf(Publisher table) {
        Prepared part = partOf(table);
        return part == null ? table.current() : part.after();
    }

    private @Nullable Prepared partOf(Publisher table) {
        for (int i = 0; i < tables.size(); i++) {
            if (tables.get(i).writer().publisher().equals(table)) {
                return tables.get(i);
            }
        }
        return null;
    }

    void published() {
        for (int i = 0; i < locked.size(); i++) {
            locked.get(i).published();
        }
    }

    /** Lets go of the locks, after taking back what a write that was not published has added to the views. */
    void unlock(boolean published) {
        for (int i = 0; i < locked.size(); i++) {
            Publisher publisher = locked.get(i).publisher();
            if (!published) {
                publisher.current().rollBack();
            }
            publisher.unlock();
        }
    }

    void unlocked() {
        for (int i = 0; i < locked.size(); i++) {
            locked.get(i).unlocked();
        }
    }
}
