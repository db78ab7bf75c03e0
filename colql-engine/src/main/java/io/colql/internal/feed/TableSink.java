package io.colql.internal.feed;

import io.colql.ColqlException;
import io.colql.ErrorCode;
import io.colql.Schema;
import io.colql.feed.FeedException;
import io.colql.feed.FeedSink;
import io.colql.internal.operand.StoredColumn;
import io.colql.internal.operand.UnknownValues;
import io.colql.internal.row.Shape;
import io.colql.internal.storage.Store;
import io.colql.internal.table.Table;
import io.colql.internal.util.Arguments;
import io.colql.internal.util.Log;
import io.colql.internal.version.Lockstep;
import io.colql.internal.version.Publisher;
import io.colql.internal.write.Commit;
import io.colql.internal.write.Statement;
import io.colql.internal.write.Write;
import io.colql.internal.write.Writer;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The sink of one run. Edits go to the table's {@link Intake}, or during a reload to a {@link Replacement}. Beyond what
 * any feed can do, it takes cells by position, and can be part of a {@link JointCommit}.
 */
public final class TableSink implements FeedSink {
    private static final String KEEPING = "colql-keeping ";

    private final Destination<?> destination;
    private final Table<?> table;
    private final List<StoredColumn> key;
    private final FeedState state;
    private final boolean skips;
    private final Intake intake;

    private @Nullable Replacement reload;
    private boolean holdsBack;
    private boolean pauseEnded;
    private Object place = "an unnamed place";
    private volatile Runnable onWake = () -> {};
    private volatile boolean open = true;
    private volatile boolean marked;
    private volatile boolean caughtUp;

    TableSink(Table<?> table, List<StoredColumn> key, FeedState state, boolean skips) {
        this.destination = new Destination<>(table, key, table.retention().ofLoads());
        this.table = table;
        this.key = key;
        this.state = state;
        this.skips = skips;
        this.intake = new Intake(destination, owner(state::skipped, state::applied));
    }

    private Intake.Owner owner(Consumer<FeedException> skipped, IntConsumer applied) {
        return new Intake.Owner(this::checkOpen, skips ? skipped : null, applied);
    }

    /** Gives ColQL's own feeds the methods that take cells by position. */
    public static TableSink of(FeedSink sink) {
        Arguments.check(sink instanceof TableSink, "this feed needs the very sink that its follower gave");
        return (TableSink) sink;
    }

    public Shape<?> shape() {
        return table.shape();
    }

    /** Returns the rows as of the last commit, or none during a reload. */
    public Store store() {
        return reload == null ? table.version().store() : shape().newStore().toStore();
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
        String stored = state.mustReload() ? null : table.version().position();
        String prefix = positionPrefix();
        boolean isOurs = stored != null && (prefix.isEmpty() ? !stored.startsWith(KEEPING) : stored.startsWith(prefix));
        return stored != null && isOurs ? stored.substring(prefix.length()) : null;
    }

    /** A position holds only for a table that keeps the same rows. One that keeps more must load them. */
    private String positionPrefix() {
        String fingerprint = table.retention().fingerprint();
        return fingerprint.isEmpty() ? "" : KEEPING + fingerprint + " ";
    }

    private @Nullable String stored(@Nullable String position) {
        return position == null ? null : positionPrefix() + position;
    }

    @Override
    public void at(Object place) {
        this.place = Arguments.present(place, "place");
    }

    @Override
    public void upsert(Record row) {
        add(Edit.read(() -> new Edit.UpsertRecord(row, shape().valuesOf(row))));
    }

    @Override
    public void upsert(Map<String, ?> row) {
        add(Edit.read(() -> new Edit.Upsert(cellsOf(row, new BitSet()))));
    }

    @Override
    public void update(List<?> key, Map<String, ?> columns) {
        BitSet given = new BitSet();
        add(Edit.read(() -> new Edit.Update(checked(key), cellsOf(columns, given), given, null)));
    }

    @Override
    public void delete(List<?> key) {
        add(Edit.read(() -> new Edit.Delete(checked(key))));
    }

    @Override
    public void refuse(Exception cause) {
        add(new Edit.Unreadable(Arguments.present(cause, "cause")));
    }

    private @Nullable Object[] cellsOf(Map<String, ?> row, BitSet given) {
        @Nullable Object[] cells = new Object[shape().columns().size()];
        Arguments.present(row, "row").forEach((name, value) -> {
            StoredColumn column = shape().column(name);
            cells[column.position()] = UnknownValues.replace(column.type(), value);
            given.set(column.position());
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
        if (reload != null) {
            reload.add(edit, place);
        } else if (isAtLimit()) {
            intake.takeBatch();
            throw new ReloadNeeded("a transaction is too large to hold");
        } else {
            intake.batch().add(edit, place);
        }
    }

    /** Adds to a reload the rows of a store, each of which has a key of its own in the source. */
    public void addAll(Store rows, IntFunction<Object> places) {
        reloading().addAll(rows, places);
    }

    /** Returns whether a reload could take all its rows as they are, since the table has none and keeps them all. */
    public boolean takesRowsWhole() {
        return table.version().liveRows() == 0 && table.retention().keepsAll();
    }

    /** Returns whether the table may lack rows that its source has, through its retention or a skip. */
    public boolean mayLackRows() {
        return skips || !table.retention().keepsAll();
    }

    /** Returns whether this run only tries again after a refused change, and so is likely to meet it again. */
    public boolean isRetry() {
        return state.isRetrying();
    }

    /** Gives a table that {@link #takesRowsWhole} its rows, in place of a reload. Nothing says which row a refusal is about. */
    public void replaceRows(Store rows) {
        state.beginReload();
        finish(new Replacement.Result(rows, new Batch()), null);
    }

    /** Returns whether the batch should be committed at the next chance. */
    public boolean isFull() {
        return intake.batch().isFull();
    }

    boolean isAtLimit() {
        return intake.batch().isAtLimit();
    }

    @Override
    public void endTransaction() {
        if (reload == null) {
            intake.batch().endTransaction();
        }
    }

    @Override
    public void commit(@Nullable String position) {
        checkOpen();
        if (reload != null) {
            reload.flush();
            return;
        }
        try {
            intake.commit(stored(position));
        } catch (RuntimeException failure) {
            intake.takeBatch();
            throw failure;
        }
    }

    Intake intake() {
        return intake;
    }

    Writer<?> writer() {
        return table.writer();
    }

    public Publisher publisher() {
        return table.writer().publisher();
    }

    /** Makes an edit that conflicts in a unique index wait for those that follow; see {@link Intake}. */
    public void holdBackConflicts() {
        holdsBack = true;
        intake.holdBackConflicts(true);
    }

    /** Returns whether an edit is still held back that was so before a {@link System#nanoTime}. */
    public boolean holdsEditFromBefore(long nanos) {
        return intake.holdsEditFromBefore(nanos);
    }

    /** Makes the next commit apply or refuse the edits that were held back before a {@link System#nanoTime}. */
    public void stopHoldingBefore(long nanos) {
        intake.stopHoldingBefore(nanos);
    }

    @Override
    public void beginReload() {
        checkOpen();
        reload = new Replacement(destination, owner(state::skipped, applied -> {}), holdsBack);
        state.beginReload();
        state.fallBehind();
        intake.takeBatch();
    }

    @Override
    public void finishReload(@Nullable String position) {
        Replacement.Result result = reloading().finish();
        reload = null;
        finish(result, position);
    }

    private void finish(Replacement.Result result, @Nullable String position) {
        Store rows = result.rows();
        Statement swap = rows == null ? null : table.writer().replacingWith(rows);
        Lockstep.leave(publisher());
        if (swap != null) {
            try (Write write = Write.begin(List.of(table.writer()))) {
                checkOpen();
                write.draft(0).run(swap);
                write.draft(0).moveTo(null);
                write.publish();
            }
        }
        Intake last = new Intake(destination, owner(state::skipped, applied -> {}));
        last.holdBackConflicts(holdsBack);
        last.batch().addFrom(result.edits(), 0);
        last.commit(stored(position));
        intake.batch().addFrom(last.takeBatch(), 0);
        whileOpen(state::reloaded);
        marked = false; // So that the feed looks for the source's end, and is live again, with nobody waiting.
    }

    private Replacement reloading() {
        Arguments.check(reload != null, "no reload has begun");
        return Objects.requireNonNull(reload);
    }

    /** Begins to read all rows beside the feed's own work. Rows that it skips are not counted again. */
    Replacement beginCheck() {
        return new Replacement(destination, owner(refusal -> {}, applied -> {}), false);
    }

    /** Commits what a check has found, and returns the rows that this changes, or null if there are none. */
    FeedDetails.@Nullable Mending mend(Replacement check) {
        Replacement.Result result = check.finish();
        if (result.rows() != null
                && result.rows().liveRows() == 0
                && table.version().liveRows() == 0) {
            return null;
        } else if (result.rows() != null) {
            throw new ReloadNeeded("the check has found more than one commit can hold");
        }
        Intake mending = new Intake(destination, owner(refusal -> {}, applied -> {}));
        mending.batch().addFrom(result.edits(), 0);
        AtomicReference<FeedDetails.@Nullable Mending> mended = new AtomicReference<>();
        Intake.Failure failure = Intake.commit(List.of(mending), stored(position()), write -> {
            Commit commit = write.draft(0).toCommit(0);
            write.publish();
            if (commit != null) {
                int added = commit.appendedRows().length;
                int updated = commit.updatedRows().length;
                int deleted = commit.oldRows().length - updated;
                state.mended(added + updated + deleted);
                mended.set(new FeedDetails.Mending(Instant.now(), added, updated, deleted));
            }
        });
        if (failure != null) {
            throw failure.cause();
        }
        return mended.get();
    }

    /** Returns an object that the follower keeps for its feed from run to run, one of each class. */
    public <M> M memory(Class<M> type, Supplier<M> first) {
        return state.memory(type, first);
    }

    @Override
    public void retryAfterRefusals() {
        state.retryAfterRefusals();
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
        Arguments.check(reload == null, "a feed cannot catch up in the middle of a reload");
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
    public void confirm(Instant moment) {
        Duration age = Duration.between(Arguments.present(moment, "moment"), Instant.now());
        confirm(System.nanoTime() - Math.max(0, Math.min(TimeUnit.NANOSECONDS.convert(age), Long.MAX_VALUE / 2)));
    }

    /** Confirms a moment that is given as a {@link System#nanoTime}, which no change of the clock moves. */
    public void confirm(long nanos) {
        whileOpen(() -> state.confirm(nanos));
    }

    /** Makes the feed count as broken while it has not {@linkplain #confirm confirmed} anything for this long. */
    public void expectHeartbeats(Duration longestSilence) {
        state.expectHeartbeats(longestSilence.toNanos());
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
            for (long left = nanos;
                    left > 0 && open && !isAwaited() && !pauseEnded;
                    left = nanos - (System.nanoTime() - start)) {
                TimeUnit.NANOSECONDS.timedWait(state, left);
            }
            pauseEnded = false;
        }
    }

    /** Ends this pause or the next. Any thread may call it. */
    void endPause() {
        synchronized (state) {
            pauseEnded = true;
            state.notifyAll();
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
