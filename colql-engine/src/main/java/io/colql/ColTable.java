package io.colql;

import io.colql.internal.expression.Expression;
import io.colql.internal.operand.Converter;
import io.colql.internal.rebuild.RebuildSettings;
import io.colql.internal.rebuild.Workers;
import io.colql.internal.row.RowType;
import io.colql.internal.row.Shape;
import io.colql.internal.snapshot.Snapshots;
import io.colql.internal.table.Table;
import io.colql.internal.table.TableLayout;
import io.colql.internal.util.Arguments;
import io.colql.internal.util.Daemons;
import io.colql.internal.util.Facades;
import io.colql.internal.util.Ticker;
import io.colql.internal.write.Writer;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * An in-memory table, stored by column.
 *
 * <pre>{@code
 * ColTable<Order> orders = ColTable.of(Order.class);
 * orders.insertMany(rows);
 * List<Order> big = orders.where(col(Order::amount).gte(500)).orderBy(col(Order::amount).desc()).limit(20).list();
 * }</pre>
 *
 * <p>It is thread-safe. Writers take turns. Each query sees one version of the table and never waits for a writer, and
 * a thread sees its own writes. An index changes speed, and never a result or its order. A table needs no closing.
 *
 * @param <T> the rows: a record, or {@link Row}
 */
public final class ColTable<T> extends MutableTable<T> {
    static {
        Facades.register(ColTable.class, Table.class, facade -> facade.table);
        Facades.register(Builder.class, TableLayout.class, facade -> facade.layout);
    }

    private final Table<T> table;

    ColTable(Table<T> table) {
        super(table.writer());
        this.table = table;
    }

    Writer<T> writer() {
        return table.writer();
    }

    /** Returns an empty table of records, with the name and indexes that their annotations give. */
    public static <T extends Record> ColTable<T> of(Class<T> type) {
        return builder(type).build();
    }

    /**
     * Starts a table of records, with the name and indexes that their annotations give.
     *
     * @throws ColqlException {@code INVALID_SCHEMA} if a component is declared wrongly
     */
    public static <T extends Record> Builder<T> builder(Class<T> type) {
        return new Builder<>(RowType.ofRecord(Arguments.present(type, "record class")));
    }

    /** Starts a table of {@link Row}s. */
    public static Builder<Row> builder(Schema schema) {
        return new Builder<>(RowType.ofSchema(Arguments.present(schema, "schema")));
    }

    /**
     * Reads a snapshot into a new table without indexes. The stream is left open.
     *
     * @throws ColqlException {@code INVALID_SERIALIZED_DATA} or {@code IO_ERROR}
     */
    public static ColTable<Row> read(InputStream in) {
        return Snapshots.read(
                Arguments.present(in, "stream"), schema -> builder(schema).build(), read -> read.table);
    }

    /**
     * Runs several writes as one. Other writers wait meanwhile; readers see none of the writes until all show.
     * Writing to this table other than through the transaction fails with {@code REENTRANT_WRITE}.
     */
    public void write(Consumer<? super Transaction<T>> writes) {
        Arguments.present(writes, "writes");
        writeAndGet(transaction -> {
            writes.accept(transaction);
            return this;
        });
    }

    /** Runs several writes as one, as {@link #write} does, and returns the function's result. */
    public <R extends @Nullable Object> R writeAndGet(Function<? super Transaction<T>, R> writes) {
        Arguments.present(writes, "writes");
        return table.writer().transact(scope -> writes.apply(new Transaction<>(scope)));
    }

    /** Returns a read-only view of the rows as they are now, for several queries of one version. It copies nothing. */
    public TableView<T> snapshot() {
        return new TableView<>(table.pin(table.version()));
    }

    /**
     * Tells a listener of each later commit, in order and one at a time, on a shared daemon thread. Writers do not wait
     * for it, and it may read and write the table. Whatever it throws is logged and dropped.
     */
    public Subscription onChange(Consumer<? super Changes<T>> listener) {
        return onChange(Daemons.listeners(), listener);
    }

    /** Tells a listener of each later commit, as {@link #onChange(Consumer)} does, on an executor. */
    public Subscription onChange(Executor executor, Consumer<? super Changes<T>> listener) {
        return Changes.subscribe(table.writer(), null, executor, listener);
    }

    /**
     * Adds an {@linkplain IndexKind#EQUALITY equality} index, unless there is one, and builds it on this thread.
     *
     * @throws ColqlException {@code INVALID_INDEX} if the column's type cannot have one; {@code REBUILD_FAILED}, after
     *     which the index stays defined and the scheduler tries again
     */
    public void createIndex(ColumnRef<? super T, ?> column) {
        table.createIndex(IndexKind.EQUALITY, ColumnRef.termOf(column));
    }

    /** Adds an {@linkplain IndexKind#EQUALITY equality} index, unless there is one, and builds it on this thread. */
    public void createIndex(String column) {
        createIndex(ColumnRef.named(column));
    }

    /**
     * Adds a {@linkplain IndexKind#SORTED sorted} index, unless there is one, and builds it on this thread.
     *
     * @throws ColqlException {@code INVALID_INDEX} if the column's type cannot have one; {@code REBUILD_FAILED}, after
     *     which the index stays defined and the scheduler tries again
     */
    public void createSortedIndex(ColumnRef<? super T, ?> column) {
        table.createIndex(IndexKind.SORTED, ColumnRef.termOf(column));
    }

    /** Adds a {@linkplain IndexKind#SORTED sorted} index, unless there is one, and builds it on this thread. */
    public void createSortedIndex(String column) {
        createSortedIndex(ColumnRef.named(column));
    }

    /**
     * Adds a {@linkplain IndexKind#SEARCH search} index, unless there is one, and builds it on this thread.
     *
     * @throws ColqlException {@code INVALID_INDEX} if the column holds no text; {@code MISSING_LIBRARY}; {@code
     *     REBUILD_FAILED}, after which the index stays defined and the scheduler tries again
     */
    public void createSearchIndex(ColumnRef<? super T, ?> column) {
        table.createIndex(IndexKind.SEARCH, ColumnRef.termOf(column));
    }

    /** Adds a {@linkplain IndexKind#SEARCH search} index, unless there is one, and builds it on this thread. */
    public void createSearchIndex(String column) {
        createSearchIndex(ColumnRef.named(column));
    }

    /** Adds a {@linkplain IndexKind#UNIQUE unique} index, unless there is one, or fails with {@code DUPLICATE_KEY}. */
    public void createUniqueIndex(ColumnRef<? super T, ?> column) {
        table.createIndex(IndexKind.UNIQUE, ColumnRef.termOf(column));
    }

    /** Adds a {@linkplain IndexKind#UNIQUE unique} index, unless there is one, or fails with {@code DUPLICATE_KEY}. */
    public void createUniqueIndex(String column) {
        createUniqueIndex(ColumnRef.named(column));
    }

    /** Removes a column's equality index, and returns whether there was one. */
    public boolean dropIndex(ColumnRef<? super T, ?> column) {
        return table.dropIndex(IndexKind.EQUALITY, ColumnRef.termOf(column));
    }

    /** Removes a column's equality index, and returns whether there was one. */
    public boolean dropIndex(String column) {
        return dropIndex(ColumnRef.named(column));
    }

    /** Removes a column's sorted index, and returns whether there was one. */
    public boolean dropSortedIndex(ColumnRef<? super T, ?> column) {
        return table.dropIndex(IndexKind.SORTED, ColumnRef.termOf(column));
    }

    /** Removes a column's sorted index, and returns whether there was one. */
    public boolean dropSortedIndex(String column) {
        return dropSortedIndex(ColumnRef.named(column));
    }

    /** Removes a column's search index, and returns whether there was one. */
    public boolean dropSearchIndex(ColumnRef<? super T, ?> column) {
        return table.dropIndex(IndexKind.SEARCH, ColumnRef.termOf(column));
    }

    /** Removes a column's search index, and returns whether there was one. */
    public boolean dropSearchIndex(String column) {
        return dropSearchIndex(ColumnRef.named(column));
    }

    /** Removes a column's unique index, and returns whether there was one. */
    public boolean dropUniqueIndex(ColumnRef<? super T, ?> column) {
        return table.dropIndex(IndexKind.UNIQUE, ColumnRef.termOf(column));
    }

    /** Removes a column's unique index, and returns whether there was one. */
    public boolean dropUniqueIndex(String column) {
        return dropUniqueIndex(ColumnRef.named(column));
    }

    /**
     * Rebuilds, on this thread and whatever the policy, each index that is not fresh: for example after a bulk load.
     * It takes over from any rebuild under way. Other threads go on reading and writing.
     *
     * @throws ColqlException {@code REBUILD_FAILED}
     */
    public void rebuildIndexes() {
        table.rebuildIndexes();
    }

    /**
     * Asks the scheduler to rebuild each index that is not fresh. It decides as it would for a query that needed the
     * index, so it may put a rebuild off.
     *
     * @return the decisions, by index name
     */
    public Map<String, SchedulerDecision> requestRebuild() {
        return table.requestRebuild();
    }

    /** Returns the table's size, memory, counters and index states. Reading them changes nothing. */
    public TableDiagnostics diagnostics() {
        return table.diagnostics();
    }

    /**
     * Writes the rows of the current version as a snapshot, without indexes. It stops no writer and waits for no
     * rebuild. The stream is flushed and left open.
     *
     * @throws ColqlException {@code IO_ERROR}
     */
    public void writeTo(OutputStream out) {
        Snapshots.write(table, Arguments.present(out, "stream"));
    }

    /**
     * Replaces every row with a snapshot's, as {@link #replaceAll} does. Columns match by name, and a nullable column
     * that the snapshot lacks is filled with nulls. The stream is left open.
     *
     * @throws ColqlException {@code INVALID_SERIALIZED_DATA}, {@code SCHEMA_MISMATCH}, {@code DUPLICATE_KEY} or
     *     {@code IO_ERROR}
     */
    public void restore(InputStream in) {
        Snapshots.restore(table, Arguments.present(in, "stream"));
    }

    @Override
    public String toString() {
        return "ColTable " + name() + " with " + table.version().liveRows() + " rows";
    }

    /**
     * A table's settings. Each method checks its argument at once, except that the columns of a record with embedded
     * records or converters are known only to {@link #build()}. Wherever an index is named by text, {@code a+b} is one
     * over several columns, and {@code lower(a)} a sorted one that ignores case. Not thread-safe.
     *
     * @param <T> the rows
     */
    public static final class Builder<T> {
        private final TableLayout<T> layout;
        private final List<QueryListener> queryListeners = new ArrayList<>();
        private final List<IndexListener> indexListeners = new ArrayList<>();

        private IndexingPolicy policy = IndexingPolicy.defaults();
        private Workers workers = Workers.shared();
        private Ticker ticker = Ticker.system();
        private int scanThreads = Math.min(Runtime.getRuntime().availableProcessors(), 8);

        private Builder(RowType<T> type) {
            this.layout = new TableLayout<>(type);
        }

        /** Sets the name that errors, plans and diagnostics show. */
        public Builder<T> name(String name) {
            Arguments.check(!Arguments.present(name, "name").isBlank(), "a table's name cannot be blank");
            layout.name(name);
            return this;
        }

        /** Adds a {@linkplain IndexKind#UNIQUE unique} index on each of these columns. */
        public Builder<T> uniqueIndex(String... columns) {
            return index(IndexKind.UNIQUE, columns);
        }

        /** Adds an {@linkplain IndexKind#EQUALITY equality} index on each of these columns. */
        public Builder<T> equalityIndex(String... columns) {
            return index(IndexKind.EQUALITY, columns);
        }

        /** Adds a {@linkplain IndexKind#SORTED sorted} index on each of these columns. */
        public Builder<T> sortedIndex(String... columns) {
            return index(IndexKind.SORTED, columns);
        }

        /** Adds a {@linkplain IndexKind#SEARCH search} index on each of these columns. */
        public Builder<T> searchIndex(String... columns) {
            return index(IndexKind.SEARCH, columns);
        }

        /**
         * Sets the analyzer that splits a column into words for a {@link Search}. It also splits the search text, and
         * applies whether or not the column has a search index.
         *
         * @param analyzer a Lucene {@code Analyzer}, which the table does not close, or the class of one. The parameter
         *     has no Lucene type, since that library is optional
         */
        public Builder<T> analyzer(String column, Object analyzer) {
            layout.analyzer(Arguments.present(column, "column name"), Arguments.present(analyzer, "analyzer"));
            return this;
        }

        private Builder<T> index(IndexKind kind, String[] columns) {
            layout.indexes(kind, Arguments.listOf(columns, "columns"));
            return this;
        }

        /**
         * Sets the columns of the table's key, in place of those with {@link PrimaryKey}. It is unique and never null.
         */
        public Builder<T> key(String... columns) {
            layout.key(Arguments.listOf(columns, "columns"));
            return this;
        }

        /**
         * Stores each component of a class as a value of a column type. Conditions, order and indexes go by the stored
         * values, which are also what {@link Row}s and files hold. Neither function is given null, or may return it.
         *
         * @param <A> the component's class
         * @param <B> the column type's {@linkplain ColumnType#javaType() class}
         */
        public <A, B> Builder<T> converter(
                Class<A> type, ColumnType columnType, Function<A, B> toStored, Function<B, A> fromStored) {
            layout.converter(Converter.of(type, columnType, toStored, fromStored));
            return this;
        }

        /**
         * Deletes each row, within a second, once its time in a column is this old by the table's clock. A null never
         * expires.
         *
         * @param column one of {@code Instant} or {@code OffsetDateTime}
         */
        public Builder<T> expireAfter(String column, Duration age) {
            layout.retain(rule -> rule.withMaxAge(column, age));
            return this;
        }

        /** Deletes old rows, as {@link #expireAfter(String, Duration)} does. */
        public Builder<T> expireAfter(ColumnRef<? super T, ?> column, Duration age) {
            return expireAfter(ColumnRef.termOf(column).name(), age);
        }

        /** Deletes the rows that were inserted first, within a second of there being more than this many. */
        public Builder<T> maxRows(long rows) {
            layout.retain(rule -> rule.withMaxRows(rows));
            return this;
        }

        /**
         * Stores only the rows that meet a condition on their own columns. Other rows are dropped, whether they come
         * from a source or from a write, and a row that stops meeting the condition is deleted. If this is called
         * several times, a row must meet all the conditions.
         *
         * @throws ColqlException {@code INVALID_QUERY} if the condition reads another table
         */
        public Builder<T> keepOnly(Condition<? super T> condition) {
            Expression expression = Arguments.present(condition, "condition").expression;
            layout.retain(rule -> rule.keepingOnly(expression));
            return this;
        }

        /** Sets when and where indexes are rebuilt. */
        public Builder<T> indexing(IndexingPolicy policy) {
            this.policy = Arguments.present(policy, "policy");
            return this;
        }

        /**
         * Sets where background rebuilds run. A rebuild uses as many threads as a {@code ThreadPoolExecutor} or {@code
         * ForkJoinPool} has, up to 16, and one of any other executor. The default is a shared daemon pool, started on
         * first need.
         */
        public Builder<T> executor(Executor executor) {
            this.workers = Workers.of(Arguments.present(executor, "executor"));
            return this;
        }

        /** Sets where background rebuilds run, and how many threads one rebuild may use there. */
        public Builder<T> executor(Executor executor, int threads) {
            this.workers = Workers.of(Arguments.present(executor, "executor"), Arguments.positive(threads, "threads"));
            return this;
        }

        /**
         * Sets how many threads one large scan may use: the caller's, and idle ones of the common {@code ForkJoinPool}.
         * The default is the number of cores, up to 8, and 1 turns parallel scans off. Results do not depend on it.
         */
        public Builder<T> scanThreads(int threads) {
            this.scanThreads = Arguments.positive(threads, "scan threads");
            return this;
        }

        /** Sets the clock that times queries, rebuilds, the scheduler's pauses and expiry; for tests. */
        public Builder<T> clock(Clock clock) {
            this.ticker = Ticker.of(Arguments.present(clock, "clock"));
            return this;
        }

        /** Adds a listener for terminal operations. */
        public Builder<T> onQuery(QueryListener listener) {
            queryListeners.add(Arguments.present(listener, "listener"));
            return this;
        }

        /** Adds a listener for the lifecycle of indexes. */
        public Builder<T> onIndexEvent(IndexListener listener) {
            indexListeners.add(Arguments.present(listener, "listener"));
            return this;
        }

        /**
         * Returns a new, empty table.
         *
         * @throws ColqlException {@code INVALID_SCHEMA} if a component has neither a column type nor a converter
         */
        public ColTable<T> build() {
            RebuildSettings rebuilds = new RebuildSettings(policy, workers, ticker, List.copyOf(indexListeners));
            Shape<T> shape = layout.shape();
            layout.checkKeyKeepsRowsApart(shape);
            return new ColTable<>(new Table<>(
                    shape,
                    layout.indexesOf(shape),
                    layout.retentionOf(shape),
                    rebuilds,
                    scanThreads,
                    List.copyOf(queryListeners)));
        }
    }
}
