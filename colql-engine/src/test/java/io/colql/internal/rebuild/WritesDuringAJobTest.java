package io.colql.internal.rebuild;

import static io.colql.Columns.col;
import static io.colql.internal.rebuild.Rig.AMOUNT;
import static io.colql.internal.rebuild.Rig.ID;
import static io.colql.internal.rebuild.Rig.ROWS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.colql.ColqlException;
import io.colql.IndexDiagnostics;
import io.colql.IndexKind;
import io.colql.IndexState;
import io.colql.MutableTable;
import io.colql.RebuildMode;
import io.colql.ScanType;
import io.colql.Transaction;
import io.colql.internal.index.Stage;
import io.colql.internal.index.UpdateLog;
import io.colql.internal.rebuild.Rig.Order;
import io.colql.internal.table.TableAccess;
import java.util.Arrays;
import java.util.Collections;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Each kind of write, at each moment of a full and of an incremental job. */
@Tag("edges")
class WritesDuringAJobTest {
    enum Moment {
        QUEUED,
        BETWEEN_TASKS,
        /** Past the job's last look at whether it is stale. */
        IN_THE_LAST_TASK,
        IN_THE_MAILBOX
    }

    /** A write, whether it makes a job stale, and otherwise how many rows the job's build will not cover. */
    enum Write {
        INSERT(false, 1),
        MANY_INSERTS(false, ROWS),
        UPDATE_OF_ONE_ROW_TWICE(false, 1),
        UPDATE_TO_NULL(false, 1),
        UPDATE_OF_ANOTHER_COLUMN(false, 0),
        DELETE(false, 0),
        LARGE_WRITE(true, 0),
        LOG_OVERFLOW(true, 0),
        COMPACTION(true, 0),
        REPLACE_ALL(true, 0);

        final boolean makesStale;
        final int pendingRows;

        Write(boolean makesStale, int pendingRows) {
            this.makesStale = makesStale;
            this.pendingRows = pendingRows;
        }

        void apply(MutableTable<Order> target) {
            switch (this) {
                case INSERT -> target.insert(new Order(-1, 105, 7, "new"));
                case MANY_INSERTS -> target.insertMany(Rig.orders(ROWS, 2 * ROWS));
                case UPDATE_OF_ONE_ROW_TWICE -> {
                    target.updateBy(ID, 1L, AMOUNT.to(3));
                    target.updateBy(ID, 1L, AMOUNT.to(101));
                }
                case UPDATE_TO_NULL -> target.updateBy(ID, 15L, Collections.singletonMap("amount", null));
                case UPDATE_OF_ANOTHER_COLUMN ->
                    target.query().update(col(Order::note).to("other"));
                case DELETE -> target.deleteBy(ID, 15L);
                case LARGE_WRITE -> Rig.largeWrite(target);
                case LOG_OVERFLOW ->
                    LongStream.range(0, 2L * UpdateLog.limit(ROWS))
                            .forEach(id -> target.updateBy(ID, id, AMOUNT.to(ROWS + id)));
                case COMPACTION -> target.where(ID.between(10, 10 + ROWS / 4)).delete();
                case REPLACE_ALL -> target.replaceAll(Rig.orders(500, 500 + ROWS));
            }
        }
    }

    private final Rig rig = new Rig();
    private Runnable inTheLastTask = () -> {};

    static Stream<Arguments> moments() {
        return Arrays.stream(Moment.values())
                .flatMap(moment -> Stream.of(Arguments.of(moment, true), Arguments.of(moment, false)));
    }

    static Stream<Arguments> writesAndMoments() {
        return Arrays.stream(Write.values())
                .flatMap(write -> moments().map(moment -> Arguments.of(write, moment.get()[0], moment.get()[1])));
    }

    @ParameterizedTest(name = "{0} {1}, full: {2}")
    @MethodSource("writesAndMoments")
    void onlyALargeWriteOrARenumberingMakesAJobStale(Write write, Moment moment, boolean full) {
        interrupt(moment, full, write::apply);

        assertThat(rig.sorted().staleDiscardCount()).isEqualTo(write.makesStale ? 1 : 0);
        assertThat(rig.sorted().rebuildCount()).isEqualTo(write.makesStale ? 0 : 1);
        assertThat(rig.sorted().failureCount()).isZero();
        if (!write.makesStale) {
            assertThat(rig.sorted().pendingRows()).isEqualTo(write.pendingRows);
        }
        rig.queryRange();
        rig.executor.runAll();
        assertThat(rig.queryRange().scanType()).isEqualTo(ScanType.INDEX);
        rig.verify();
    }

    @ParameterizedTest(name = "{0}, full: {1}")
    @MethodSource("moments")
    void aWriteThatRollsBackLeavesTheJobAlone(Moment moment, boolean full) {
        Consumer<MutableTable<Order>> doomed = target -> {
            Rig.largeWrite(target);
            target.insert(new Order(1, 1, 1, "a second 1"));
        };
        Throwable thrown = catchThrowable(() -> interrupt(moment, full, target -> {
            if (target instanceof Transaction) {
                doomed.accept(target);
            } else {
                assertThatThrownBy(() -> rig.table.write(doomed)).hasMessageContaining("unique");
            }
        }));

        assertThat(thrown instanceof ColqlException).isEqualTo(moment == Moment.IN_THE_MAILBOX);
        assertThat(rig.sorted().state()).isEqualTo(IndexState.FRESH);
        assertThat(rig.sorted().rebuildCount()).isEqualTo(1);
        rig.verify();
    }

    @ParameterizedTest(name = "{0}, full: {1}")
    @MethodSource("moments")
    void aJobNeverReachesAnIndexThatWasDroppedAndCreatedAgain(Moment moment, boolean full) {
        Runnable recreate = () -> {
            rig.table.updateBy(ID, 2L, AMOUNT.to(104));
            rig.table.createSortedIndex(AMOUNT);
        };
        if (moment == Moment.IN_THE_MAILBOX) {
            queue(full);
            // No public call holds the lock both while the job ends and while the index is dropped.
            TableAccess.of(rig.table).writer().execute(draft -> {
                rig.executor.runAll();
                draft.alter(base -> base.withIndexes(base.indexes().stream()
                        .filter(index -> index.kind() != IndexKind.SORTED)
                        .toList()));
                return 0;
            });
            recreate.run();
        } else {
            interrupt(moment, full, target -> {
                rig.table.dropSortedIndex(AMOUNT);
                recreate.run();
            });
        }

        assertThat(rig.takeEvents())
                .endsWith("DISCARDED DIRTY", "DROPPED DIRTY", "CREATED DIRTY", "STARTED REBUILDING", "APPLIED FRESH");
        assertThat(rig.sorted().rebuildCount()).isEqualTo(1);
        assertThat(rig.sorted().lastRebuildMode()).isEqualTo(RebuildMode.SYNC);
        rig.verify();
    }

    @Test
    void aStaleJobRunsNoFurtherTaskAndCannotDisturbItsSuccessor() {
        AtomicInteger tasks = new AtomicInteger();
        rig.beforeEachTask(phase -> tasks.incrementAndGet());
        rig.queueFullJob();
        rig.executor.runNext();
        rig.mendTasks();
        rig.queueFullJob();
        assertThat(rig.executor.pending()).isEqualTo(2);

        rig.finishJobs();
        assertThat(tasks).hasValue(1);
        assertThat(rig.sorted().state()).isEqualTo(IndexState.FRESH);
        assertThat(rig.sorted().staleDiscardCount()).isEqualTo(1);
    }

    @Test
    void aStaleJobThatFailsIsNoFailureOfTheIndex() {
        rig.beforeEachTask(phase -> {
            rig.table.replaceAll(Rig.orders(0, ROWS));
            throw new IllegalStateException("too late to matter");
        });
        rig.queueFullJob();
        rig.finishJobs();
        assertThat(rig.sorted().failureCount()).isZero();
        assertThat(rig.takeEvents()).endsWith("DISCARDED FRESH", "REFRESHED FRESH");
    }

    @Test
    void aJobThatBeganUnseenByTheWriterFindsItselfStale() {
        // The clock is read between a request's look at the version and the start of its job.
        HookedClock clock = new HookedClock();
        Rig racing = new Rig(builder -> builder.clock(clock));
        racing.smallWrite(1);
        clock.onNextReading(() -> Rig.largeWrite(racing.table));
        racing.table.requestRebuild();
        assertThat(racing.sorted().state()).isEqualTo(IndexState.QUEUED);

        racing.finishJobs();
        assertThat(racing.takeEvents()).endsWith("QUEUED QUEUED", "DISCARDED DIRTY");
    }

    private void queue(boolean full) {
        rig.beforeEachTask(phase -> {
            if (phase == Stage.Phase.VALIDATE && isAtLastTask()) {
                Runnable once = inTheLastTask;
                inTheLastTask = () -> {};
                once.run();
            }
        });
        if (full) {
            rig.queueFullJob();
        } else {
            rig.queueIncrementalJob();
        }
    }

    private boolean isAtLastTask() {
        IndexDiagnostics index = rig.sorted();
        return index.chunksDone() == index.chunksTotal() - 1;
    }

    /** Queues a job, makes a write at one moment of it, and lets the job end. */
    private void interrupt(Moment moment, boolean full, Consumer<MutableTable<Order>> write) {
        queue(full);
        Runnable checkedWrite = () -> {
            write.accept(rig.table);
            rig.verify();
        };
        switch (moment) {
            case QUEUED -> checkedWrite.run();
            case BETWEEN_TASKS -> {
                rig.executor.runNext();
                rig.executor.runNext();
                assertThat(rig.sorted().state()).isEqualTo(IndexState.REBUILDING);
                checkedWrite.run();
            }
            case IN_THE_LAST_TASK -> inTheLastTask = checkedWrite;
            case IN_THE_MAILBOX ->
                rig.table.write(transaction -> {
                    rig.executor.runAll();
                    assertThat(rig.sorted().state()).isEqualTo(IndexState.REBUILDING);
                    assertThat(rig.sorted().chunksDone()).isEqualTo(rig.sorted().chunksTotal());
                    write.accept(transaction);
                    rig.verify();
                });
        }
        while (rig.executor.runNext()) {
            rig.table.write(transaction -> rig.queryRange());
        }
        rig.verify();
        assertThat(rig.sorted().failureCount()).as(rig.sorted().lastError()).isZero();
    }
}
