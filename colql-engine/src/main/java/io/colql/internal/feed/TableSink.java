package io.colql.internal.feed;

import io.colql.ColqlException;
import io.colql.ErrorCode;
import io.colql.IndexingPolicy;
import io.colql.Schema;
import io.colql.feed.FeedSink;
import io.colql.internal.live.RetentionRule;
import io.colql.internal.operand.StoredColumn;
import io.colql.internal.rebuild.RebuildSettings;
import io.colql.internal.rebuild.Workers;
import io.colql.internal.row.Shape;
import io.colql.internal.storage.Store;
import io.colql.internal.table.Table;
import io.colql.internal.util.Arguments;
import io.colql.internal.util.Log;
import io.colql.internal.util.Ticker;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The sink of one run. A reload fills a second table that has only the unique indexes, and then takes its rows. */
public final class TableSink implements FeedSink {
    private static final int MOST_EDITS = 500_000;
    private static final long MOST_BYTES = 64L << 20;

    /** A batch of this size is worth a commit: a larger one is no faster for each edit. */
    private static final int FULL_EDITS = 16_384;

    private static final long FULL_BYTES = 4L << 20;

    private final Table<?> table;
    private final List<StoredColumn> key;
    private final FeedState state;
    private final boolean skips;

    private Table<?> target;
    private Batch batch = new Batch();
    private Object place = "an unnamed place";
    private volatile Runnable onWake = () -> {};
    private volatile boolean open = true;
    private volatile boolean marked;
    private volatile boolean caughtUp;

    TableSink(Table<?> table, List<StoredColumn> key, FeedState state, boolean skips) {
        this.table = table;
        this.key = key;
        this.state = state;
        this.skips = skips;
        this.target = table;
    }

    /** Gives ColQL's own feeds the methods that take cells by position. */
    public static TableSink of(FeedSink sink) {
        Arguments.check(sink instanceof TableSink, "this feed needs the very sink that its follower gave");
        return (TableSink) sink;
    }

    public Shape<?> shape() {
        return table.shape();
    }

    /** Returns the rows as of the last commit. */
    public Store store() {
        return target.version().store();
    }

    @Override
    public String table() {
        return shape().table();
    }

    @Override
    public Schema schema() {
        return shape().schema();
    }

    @Override
    public Class<?> rowType() {
        return shape().rowType();
    }

    @Override
    public List<String> key() {
        return key.stream().map(StoredColumn::name).toList();
    }

    /** Returns the places of the key's columns among the table's. */
    public int[] keyPositions() {
        return key.stream().mapToInt(StoredColumn::position).toArray();
    }

    @Override
    public @Nullable String position() {
        return state.mustReload() ? null : table.version().position();
    }

    @Override
    public void at(Object place) {
        this.place = Arguments.present(place, "place");
    }

    @Override
    public void upsert(Record row) {
        add(Edit.read(() -> new Edit.UpsertRecord(row, cellsOf(shape(), row))));
    }

    @Override
    public void upsert(Map<String, ?> row) {
        add(Edit.read(() -> new Edit.Upsert(cellsOf(row, new BitSet()))));
    }

    @Override
    public void update(List<?> key, Map<String, ?> columns) {
        BitSet given = new BitSet();
        add(Edit.read(() -> new Edit.Update(checked(key), cellsOf(columns, given), given, false)));
    }

    @Override
    public void delete(List<?> key) {
        add(Edit.read(() -> new Edit.Delete(checked(key))));
    }

    @Override
    public void refuse(Exception cause) {
        add(new Edit.Unreadable(Arguments.present(cause, "cause")));
    }

    private static <T> @Nullable Object[] cellsOf(Shape<T> shape, Record row) {
        @SuppressWarnings("unchecked") // The shape checks it.
        T typed = (T) row;
        return shape.columns().stream()
                .map(column -> shape.valueOf(typed, column))
                .toArray();
    }

    private @Nullable Object[] cellsOf(Map<String, ?> row, BitSet given) {
        @Nullable Object[] cells = new Object[shape().columns().size()];
        Arguments.present(row, "row").forEach((name, value) -> {
            int position = shape().column(name).position();
            cells[position] = value;
            given.set(position);
        });
        return cells;
    }

    private List<?> checked(List<?> values) {
        if (Arguments.present(values, "key").size() != key.size()) {
            throw new ColqlException(
                    ErrorCode.SCHEMA_MISMATCH, "expected a value for each of " + key() + ", got " + values.size());
        }
        return new ArrayList<>(values);
    }

    /** Adds an edit to the batch. */
    public void add(Edit edit) {
        checkOpen();
        if (isReloading() && isFull()) {
            commit(null);
        } else if (isAtLimit()) {
            batch = new Batch();
            throw new ReloadNeeded("a transaction is too large to hold");
        }
        batch.add(edit, place);
    }

    /** Returns whether the batch should be committed at the next chance. */
    public boolean isFull() {
        return batch.size() >= FULL_EDITS || batch.bytes() >= FULL_BYTES;
    }

    /** Returns whether the batch can take no more. */
    boolean isAtLimit() {
        return batch.size() >= MOST_EDITS || batch.bytes() > MOST_BYTES;
    }

    public boolean isEmpty() {
        return batch.size() == 0;
    }

    @Override
    public void endTransaction() {
        batch.endTransaction();
    }

    @Override
    public void commit(@Nullable String position) {
        checkOpen();
        Batch edits = batch;
        batch = new Batch();
        Applier<?> applier = new Applier<>(target, key, state, edits);
        if (skips && isReloading()) {
            applier.applyInPartsOrSkip(state::skipped);
        } else if (skips) {
            applier.applyOrSkip(position, state::skipped);
            count(edits.size() - applier.refusals());
        } else {
            Applier.Outcome outcome = applier.applyOrStop(position);
            count(outcome.applied());
            if (outcome.refusal() != null) {
                throw outcome.refusal();
            }
        }
    }

    private void count(int applied) {
        if (!isReloading()) {
            state.applied(applied);
        }
    }

    @Override
    public void beginReload() {
        checkOpen();
        if (table.version().unique(key) == null) {
            throw new ColqlException(ErrorCode.UNIQUE_INDEX_REQUIRED, "the unique index on " + key() + " was dropped");
        }
        state.fallBehind();
        batch = new Batch();
        target = new Table<>(
                shape(),
                table.version().uniqueIndexes().stream()
                        .map(index -> index.handle().definition())
                        .toList(),
                RetentionRule.KEEP_ALL,
                new RebuildSettings(IndexingPolicy.defaults(), Workers.shared(), Ticker.system(), List.of()),
                1,
                List.of());
        target.writer().follow(state);
    }

    @Override
    public void finishReload(@Nullable String position) {
        Arguments.check(isReloading(), "no reload has begun");
        commit(null);
        table.writer().feedRows(state, target.version().store(), position);
        target = table;
        whileOpen(state::reloaded);
    }

    private boolean isReloading() {
        return !target.equals(table);
    }

    @Override
    public boolean isOpen() {
        return open;
    }

    private void checkOpen() {
        if (!open) {
            throw new CancellationException("The run has ended");
        }
    }

    /** A run that was ended has no say any more: it must not, for one, answer the refresh that ended it. */
    private void whileOpen(Runnable report) {
        synchronized (state) {
            if (open) {
                report.run();
            }
        }
    }

    /** The caller holds the state's lock. */
    void close() {
        open = false;
    }

    @Override
    public boolean isAwaited() {
        return !marked || state.isAwaited();
    }

    @Override
    public long mark() {
        marked = true;
        return state.mark();
    }

    @Override
    public void caughtUp(long mark) {
        Arguments.check(!isReloading(), "a feed cannot catch up in the middle of a reload");
        caughtUp = true;
        whileOpen(() -> state.caughtUp(mark));
    }

    boolean hasCaughtUp() {
        return caughtUp;
    }

    @Override
    public void lag(Duration lag) {
        state.lag(lag.toMillis());
    }

    @Override
    public void activity(String activity) {
        whileOpen(() -> state.activity(activity));
    }

    @Override
    public void pause(Duration longest) throws InterruptedException {
        long start = System.nanoTime();
        long nanos = TimeUnit.NANOSECONDS.convert(longest);
        synchronized (state) {
            for (long left = nanos; left > 0 && open && !isAwaited(); left = nanos - (System.nanoTime() - start)) {
                TimeUnit.NANOSECONDS.timedWait(state, left);
            }
        }
    }

    @Override
    public void onWake(Runnable action) {
        onWake = Arguments.present(action, "action");
    }

    void wake() {
        synchronized (state) {
            state.notifyAll();
        }
        try {
            onWake.run();
        } catch (RuntimeException failure) {
            Log.dropped("Waking the feed", table(), failure);
        }
    }
}
