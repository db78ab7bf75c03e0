package io.colql.internal.table;

import io.colql.IndexKind;
import io.colql.SchedulerDecision;
import io.colql.TableDiagnostics;
import io.colql.internal.index.Build;
import io.colql.internal.index.HashIndex;
import io.colql.internal.index.Index;
import io.colql.internal.index.IndexDefinition;
import io.colql.internal.index.IndexHandle;
import io.colql.internal.index.OrderedIndex;
import io.colql.internal.query.QueryContext;
import io.colql.internal.query.QuerySettings;
import io.colql.internal.query.Scope;
import io.colql.internal.rebuild.RebuildSettings;
import io.colql.internal.rebuild.Rebuilder;
import io.colql.internal.row.ColumnName;
import io.colql.internal.row.Shape;
import io.colql.internal.storage.Store;
import io.colql.internal.version.Draft;
import io.colql.internal.version.Publisher;
import io.colql.internal.version.Reload;
import io.colql.internal.version.Version;
import io.colql.internal.write.OpenTransaction;
import io.colql.internal.write.WriteScope;
import io.colql.internal.write.Writes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The engine behind a {@link ColTable}. Readers take its current version; writers take turns to replace it. */
public final class Table<T> implements WriteScope<T> {
    private final Shape<T> shape;
    private final Publisher publisher;
    private final Rebuilder rebuilder;
    private final QueryContext context;
    private final Tidier tidier;
    /** The threads that are loading new rows off to the side. They hold no lock, but are inside a write. */
    private final Set<Thread> loaders = ConcurrentHashMap.newKeySet();

    public Table(Shape<T> shape, List<IndexDefinition> definitions, RebuildSettings rebuilds, QuerySettings queries) {
        this.shape = shape;
        Store empty = shape.emptyStore();
        Version first = new Version(empty, List.of(), 0, 0);
        for (IndexDefinition definition : definitions) {
            first = withNewIndex(first, new IndexHandle(definition));
        }
        this.publisher = new Publisher(first);
        this.rebuilder = new Rebuilder(shape.table(), rebuilds, publisher);
        this.context = new QueryContext(shape, queries, rebuilder);
        this.tidier = new Tidier(shape, publisher, rebuilder, rebuilds.ticker());
        first.indexes().forEach(rebuilder::register);
        first.indexes().forEach(index -> rebuilder.created(index, empty));
    }

    @Override
    public Shape<T> shape() {
        return shape;
    }

    @Override
    public QueryContext context() {
        return context;
    }

    public Rebuilder rebuilder() {
        return rebuilder;
    }

    @Override
    public Version version() {
        return publisher.current();
    }

    @Override
    public boolean isCurrent() {
        return !publisher.isWriting();
    }

    @Override
    public boolean isCommitted() {
        return true;
    }

    /** Returns a scope that stays on the current version. */
    public Scope<T> snapshot() {
        return new Pinned<>(this, version());
    }

    private record Pinned<T>(Table<T> table, Version pinned) implements Scope<T> {
        /** Until the next write the table has the same rows, and perhaps an index that has since been rebuilt. */
        @Override
        public Version version() {
            Version current = table.version();
            if (current.sequence() != pinned.sequence()) {
                return pinned;
            }
            for (Index index : pinned.indexes()) {
                if (current.index(index.kind(), index.column()) == null) {
                    return pinned;
                }
            }
            return current;
        }

        @Override
        public Shape<T> shape() {
            return table.shape;
        }

        @Override
        public QueryContext context() {
            return table.context;
        }

        @Override
        public boolean isCurrent() {
            return pinned.sequence() == table.version().sequence() && table.isCurrent();
        }
    }

    @Override
    public <R> R write(Function<Draft, R> statement) {
        return transact(transaction -> transaction.write(statement));
    }

    /** Runs statements under the lock, and publishes their last version unless one of them, or the body, fails. */
    public <R extends @Nullable Object> R transact(Function<OpenTransaction<T>, R> body) {
        checkNotWriting();
        publisher.lock();
        try {
            Version base = version();
            OpenTransaction<T> transaction = new OpenTransaction<>(this, base, budgetBytes());
            R result;
            try {
                result = body.apply(transaction);
                publisher.publish(transaction.version());
            } catch (Throwable thrown) {
                base.settle(false);
                throw thrown;
            } finally {
                transaction.end();
                tidier.afterWrite(base);
            }
            return result;
        } finally {
            publisher.unlock();
        }
    }

    private void checkNotWriting() {
        if (publisher.isWriting() || loaders.contains(Thread.currentThread())) {
            throw OpenTransaction.reentrantWrite(shape.table());
        }
    }

    private long budgetBytes() {
        return rebuilder.policy().memoryBudgetBytes();
    }

    /** Adds a source's rows, all or none, and returns their number. */
    public long append(Consumer<RowSink> source) {
        return write(draft -> (long) EditorSink.load(shape, draft.editor(), source));
    }

    /** Replaces all rows with a source's, as {@link #replaceStore} does. */
    public long replace(Consumer<RowSink> source) {
        return Writes.replaceWith(this, editor -> EditorSink.load(shape, editor, source));
    }

    /** Loads and indexes without the lock, so that neither writes nor rebuilds wait, and takes it only to swap. */
    @Override
    public long replaceStore(Supplier<Store> loader) {
        checkNotWriting();
        Reload reload;
        try {
            loaders.add(Thread.currentThread());
            reload = new Reload(shape, loader.get(), budgetBytes());
            reload.buildIndexesOf(version());
        } finally {
            loaders.remove(Thread.currentThread());
        }
        return transact(transaction -> transaction.advance(reload::after)).liveRows();
    }

    public void createIndex(IndexKind kind, ColumnName name) {
        int column = shape.indexOf(name);
        IndexHandle handle = new IndexHandle(IndexDefinition.of(shape.table(), shape.schema(), kind, name.name()));
        transact(transaction -> transaction.advance(base -> {
            if (base.index(kind, column) != null) {
                return base;
            }
            Version next = withNewIndex(base, handle);
            rebuilder.register(next.indexes().get(base.indexes().size()));
            return next;
        }));
        rebuilder.rebuildNow(handle);
    }

    private Version withNewIndex(Version version, IndexHandle handle) {
        Store store = version.store();
        int column = handle.definition().column();
        List<Index> indexes = new ArrayList<>(version.indexes());
        if (handle.definition().kind() == IndexKind.UNIQUE) {
            indexes.add(HashIndex.build(handle, store, shape.codec(column)));
        } else {
            OrderedIndex unbuilt = OrderedIndex.unbuilt(handle, version.sequence());
            indexes.add(
                    store.liveRows() > 0
                            ? unbuilt
                            : unbuilt.withBuild(
                                    Build.adopt(new int[0], 0, store.column(column), store), version.sequence()));
        }
        return version.withIndexes(indexes);
    }

    public boolean dropIndex(IndexKind kind, ColumnName name) {
        int column = shape.indexOf(name);
        return transact(transaction -> {
            List<Index> indexes = new ArrayList<>(transaction.version().indexes());
            boolean dropped = indexes.removeIf(index -> index.kind() == kind && index.column() == column);
            transaction.advance(base -> base.withIndexes(indexes));
            return dropped;
        });
    }

    public void rebuildIndexes() {
        checkNotWriting();
        version().indexes().forEach(index -> rebuilder.rebuildNow(index.handle()));
    }

    public Map<String, SchedulerDecision> requestRebuild() {
        checkNotWriting();
        Map<String, SchedulerDecision> decisions = new LinkedHashMap<>();
        for (Index index : version().indexes()) {
            SchedulerDecision decision = rebuilder.request(index.handle()).decision();
            if (decision != SchedulerDecision.NONE) {
                decisions.put(index.handle().name(), decision);
            }
        }
        return Collections.unmodifiableMap(decisions);
    }

    public TableDiagnostics diagnostics() {
        return TableReport.of(shape, version(), context, rebuilder);
    }
}
