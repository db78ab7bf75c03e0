package io.colql.internal.live;

import io.colql.internal.filter.Equality;
import io.colql.internal.operand.StoredColumn;
import io.colql.internal.sort.RowIds;
import io.colql.internal.storage.ColumnData;
import io.colql.internal.storage.Store;
import io.colql.internal.track.Sources;
import io.colql.internal.track.Transition;
import io.colql.internal.util.Log;
import io.colql.internal.version.Moment;
import io.colql.internal.version.Publisher;
import io.colql.internal.version.Version;
import io.colql.internal.write.Cascade;
import io.colql.internal.write.Commit;
import io.colql.internal.write.Dependent;
import io.colql.internal.write.Write;
import io.colql.internal.write.Writer;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * All the watches whose queries are on one table and reach the same others. It tells each only of the writes that can
 * concern it: one that asks for a column to equal some values is filed under those, and hears of the rows that had or
 * have one. So a commit costs the same however many watches wait for other values.
 */
public final class Watches implements Dependent {
    private final Publisher lock = new Publisher(new Version(Store.adopt(new ColumnData[0], 0), List.of(), 0, 0));
    private final Writer<?> table;
    private final Sources sources;

    // Guarded by this, so that a watch can be closed during a write.
    private final Map<Delivery, @Nullable Equality> all = new LinkedHashMap<>();
    private final Set<Delivery> unfiled = new LinkedHashSet<>();
    private final Map<StoredColumn, Map<Object, Set<Delivery>>> filed = new HashMap<>();
    private boolean ended;

    // Guarded by the lock.
    private @Nullable Notice pending;
    private boolean missedOne;

    private Watches(List<Writer<?>> tables) {
        this.table = tables.get(0);
        this.sources = new Sources(tables);
    }

    /** Starts a watch with a reset to its query's rows, and returns what ends it. */
    public static Runnable start(Watch<?> watch, Executor executor, Consumer<Notice> listener) {
        List<Writer<?>> tables = watch.tables();
        while (true) {
            try (Write write = Write.begin(tables)) {
                Watches watches = of(tables);
                Delivery delivery = Delivery.of(tables.get(0), watches.lock, executor, listener);
                // Takes their lock, and brings the others to the moment at which this one starts.
                write.publishWith(List.of(watches));
                Notice first = watches.present();
                if (watches.add(delivery, watch.equalities())) {
                    delivery.onClose(() -> watches.remove(delivery));
                    delivery.accept(first);
                    return delivery::close;
                }
            }
        }
    }

    /** The caller holds the tables' locks. */
    private static Watches of(List<Writer<?>> tables) {
        for (Dependent dependent : tables.get(0).dependents()) {
            if (dependent instanceof Watches watches && watches.sources.tables().equals(tables)) {
                return watches;
            }
        }
        Watches watches = new Watches(tables);
        tables.forEach(table -> table.addDependent(watches));
        return watches;
    }

    private Notice present() {
        Moment moment = Moment.of(sources.publishers());
        Map<Object, Version> versions = sources.byScope(sources.publishers().stream()
                .map(source -> Objects.requireNonNull(moment.versionOf(source)))
                .toList());
        return noticeOf(new Transition(versions, versions, Map.of(), true));
    }

    private Notice noticeOf(Transition write) {
        Commit commit = write.commits().get(table);
        if (commit == null) {
            Version version = Objects.requireNonNull(write.after().get(table));
            commit = new Commit(table.nextCommitNumber() - 1, version, version, false, IntList.of());
        }
        Notice notice = new Notice(commit, write, null);
        return write.isReset() ? notice.asReset() : notice;
    }

    /** Returns false if the last of the others has just been closed, which ended these. */
    private synchronized boolean add(Delivery watch, List<Equality> equalities) {
        if (ended) {
            return false;
        }
        // Of "shop = 1 and buyer = 7", the value that fewer watches share says more.
        Equality best =
                equalities.stream().min(Comparator.comparingLong(this::sharers)).orElse(null);
        all.put(watch, best);
        if (best == null) {
            unfiled.add(watch);
        } else {
            for (Object key : best.keys()) {
                filed.computeIfAbsent(best.column(), column -> new HashMap<>())
                        .computeIfAbsent(key, unused -> new LinkedHashSet<>(2))
                        .add(watch);
            }
        }
        return true;
    }

    private long sharers(Equality equality) {
        Map<Object, Set<Delivery>> byKey = filed.getOrDefault(equality.column(), Map.of());
        return equality.keys().stream()
                .mapToLong(key -> byKey.getOrDefault(key, Set.of()).size())
                .sum();
    }

    private synchronized void remove(Delivery watch) {
        Equality equality = all.remove(watch);
        unfiled.remove(watch);
        if (equality != null) {
            filed.computeIfPresent(equality.column(), (column, byKey) -> {
                for (Object key : equality.keys()) {
                    byKey.computeIfPresent(key, (unused, some) -> some.remove(watch) && some.isEmpty() ? null : some);
                }
                return byKey.isEmpty() ? null : byKey;
            });
        }
        if (all.isEmpty()) {
            ended = true;
            sources.tables().forEach(source -> source.removeDependent(this));
        }
    }

    @Override
    public void prepare(Cascade write) {
        boolean startsAgain = missedOne;
        missedOne = true;
        pending = null;
        Transition transition = sources.advance(write);
        if (startsAgain) {
            pending = noticeOf(transition).asReset();
        } else if (!transition.changesNothing()) {
            pending = noticeOf(transition);
        }
    }

    @Override
    public void published() {
        Notice notice = pending;
        pending = null;
        try {
            if (notice != null) {
                Map<Delivery, IntArrayList> rows = new HashMap<>(2);
                for (Delivery watch : route(notice, rows)) {
                    watch.accept(notice);
                }
                int rowLimit = notice.commit().after().store().rowLimit();
                rows.forEach((watch, ids) ->
                        watch.accept(new Notice(notice.commit(), notice.tables(), RowIds.distinct(ids, rowLimit))));
            }
            missedOne = false;
        } catch (RuntimeException | Error failure) {
            Log.dropped("A subscriber", table.shape().table(), failure);
        }
    }

    /** Returns the watches that hear of the whole write, and notes the rows for those that hear of a part. */
    private synchronized List<Delivery> route(Notice notice, Map<Delivery, IntArrayList> rows) {
        Commit commit = notice.commit();
        boolean isOwnChange = sources.tables().size() == 1;
        if (commit.isReset()
                || !(isOwnChange || notice.tables().commits().keySet().equals(Set.of(table)))) {
            return List.copyOf(all.keySet());
        }
        Store before = commit.before().store();
        Store after = commit.after().store();
        filed.forEach((column, byKey) -> {
            for (int i = 0; i < commit.touched().size(); i++) {
                note(byKey, column, before, commit.touched().getInt(i), rows);
                note(byKey, column, after, commit.touched().getInt(i), rows);
            }
            for (int row = before.rowLimit(); row < after.rowLimit(); row++) {
                note(byKey, column, after, row, rows);
            }
        });
        return List.copyOf(unfiled);
    }

    private static void note(
            Map<Object, Set<Delivery>> byKey,
            StoredColumn column,
            Store store,
            int row,
            Map<Delivery, IntArrayList> rows) {
        if (row < store.rowLimit() && store.isLive(row)) {
            for (Delivery watch : byKey.getOrDefault(Equality.keyOf(column.in(store), row), Collections.emptySet())) {
                rows.computeIfAbsent(watch, unused -> new IntArrayList(2)).add(row);
            }
        }
    }

    @Override
    public Publisher publisher() {
        return lock;
    }

    @Override
    public List<Dependent> dependents() {
        return List.of();
    }

    @Override
    public boolean isBehind() {
        return sources.isBehind();
    }
}
