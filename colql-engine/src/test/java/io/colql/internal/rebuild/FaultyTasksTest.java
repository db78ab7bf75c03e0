package io.colql.internal.rebuild;

import static io.colql.internal.rebuild.Rig.ID;
import static io.colql.internal.rebuild.Rig.POLICY;
import static io.colql.internal.rebuild.Rig.ROWS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.colql.BackgroundRebuildState;
import io.colql.ColTable;
import io.colql.ColqlException;
import io.colql.DirtyReason;
import io.colql.ErrorCode;
import io.colql.IndexEvent;
import io.colql.IndexState;
import io.colql.IndexingPolicy;
import io.colql.QueryInfo;
import io.colql.ScanType;
import io.colql.SchedulerDecision;
import io.colql.internal.index.Stage;
import io.colql.internal.rebuild.Rig.Order;
import io.colql.internal.table.TableAccess;
import it.unimi.dsi.fastutil.ints.IntArrays;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import java.util.logging.Logger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A rebuild that goes wrong costs speed, and never a result. */
@Tag("edges")
class FaultyTasksTest {
    enum Damage {
        SHORT,
        LONG,
        UNORDERED,
        A_ROW_TWICE,
        A_DELETED_ROW,
        AN_UNKNOWN_ROW,
        A_NEGATIVE_ROW;

        int[] apply(int[] sorted) {
            int[] rows = Arrays.copyOf(sorted, sorted.length + (this == SHORT ? -1 : this == LONG ? 1 : 0));
            switch (this) {
                case SHORT, LONG -> {}
                case UNORDERED -> IntArrays.swap(rows, 700, 701);
                case A_ROW_TWICE -> rows[701] = rows[700];
                case A_DELETED_ROW -> rows[0] = 0;
                case AN_UNKNOWN_ROW -> rows[700] = ROWS;
                case A_NEGATIVE_ROW -> rows[700] = -1;
            }
            return rows;
        }
    }

    private final Rig rig = new Rig();

    static Stream<Arguments> failures() {
        return Arrays.stream(Stage.Phase.values())
                .flatMap(phase -> Stream.of(Arguments.of(phase, true), Arguments.of(phase, false)));
    }

    @ParameterizedTest(name = "in {0}, out of memory: {1}")
    @MethodSource("failures")
    void aTaskThatThrowsFailsTheIndexAndKeepsItsLastBuild(Stage.Phase failing, boolean outOfMemory) {
        OutOfMemoryError error = new OutOfMemoryError("simulated");
        IllegalStateException exception = new IllegalStateException("simulated");
        rig.beforeEachTask(phase -> {
            if (phase == failing && outOfMemory) {
                throw error;
            } else if (phase == failing) {
                throw exception;
            }
        });
        rig.queueIncrementalJob();
        rig.finishJobs();

        Throwable thrown = outOfMemory ? error : exception;
        assertThat(rig.events.get(rig.events.size() - 1).error()).isSameAs(thrown);
        assertThat(rig.sorted().lastError()).isEqualTo(thrown.toString());
        assertFailedThenRecovers(rig, ScanType.PATCHED);
    }

    @ParameterizedTest
    @EnumSource
    void aMalformedResultFailsTheIndexClosed(Damage damage) {
        rig.table.deleteBy(ID, 0L);
        injectDamage(damage);
        rig.queueIncrementalJob();
        rig.finishJobs();

        assertThat(rig.sorted().lastError()).contains("MalformedBuildException");
        assertThat(rig.sorted().dirtyReason()).isEqualTo(DirtyReason.NOT_BUILT);
        assertFailedThenRecovers(rig, ScanType.FULL);
    }

    @Test
    void aMalformedResultSparesTheBuildOfALaterReload() {
        injectDamage(Damage.SHORT);
        rig.queueIncrementalJob();
        rig.table.write(transaction -> {
            rig.executor.runAll();
            transaction.replaceAll(Rig.orders(0, ROWS));
        });
        assertThat(rig.queryRange().scanType()).isEqualTo(ScanType.INDEX);
    }

    @Test
    void aQueryWhoseOwnRebuildFailsStillAnswers() {
        Rig small = new Rig(IndexingPolicy.defaults());
        small.makeTasksThrow();
        Rig.largeWrite(small.table);

        QueryInfo info = SchedulingTest.assertDecides(small, SchedulerDecision.SYNC_SMALL_TABLE);
        assertThat(info.scanType()).isEqualTo(ScanType.FULL);
        assertFailedThenRecovers(small, ScanType.FULL);
    }

    @ParameterizedTest
    @ValueSource(longs = {0, ROWS})
    void aFailureThatThereWasNoMemoryToRecordDoesNotWedgeTheIndex(long threshold) {
        Rig starved = new Rig(POLICY.withBackgroundThresholdRows(threshold));
        starved.beforeEachTask(phase -> {
            throw new HeapStillFull();
        });
        Rig.largeWrite(starved.table);
        starved.queryRange();
        starved.finishJobs();
        assertThat(starved.sorted().state()).isEqualTo(IndexState.REBUILDING);

        SchedulingTest.assertDecides(starved, SchedulerDecision.BACKING_OFF);
        assertThat(starved.sorted().lastError()).contains("HeapStillFull");
        assertFailedThenRecovers(starved, ScanType.FULL);
    }

    /** The first attempt to describe it runs out of memory again. */
    private static final class HeapStillFull extends OutOfMemoryError {
        private boolean asked;

        @Override
        public String getMessage() {
            if (!asked) {
                asked = true;
                throw new OutOfMemoryError("simulated again");
            }
            return "simulated";
        }
    }

    @Test
    void anApplyThatRunsOutOfMemoryDoesNotFailTheWriterWhoOpensTheMailbox() {
        HookedClock clock = new HookedClock();
        Rig starved = new Rig(builder -> builder.clock(clock));
        starved.queueIncrementalJob();
        starved.table.write(transaction -> {
            transaction.deleteBy(ID, 15L);
            starved.executor.runAll();
            clock.runOutOfMemoryOnNextReading();
        });

        assertThat(starved.table.size()).isEqualTo(ROWS - 1);
        assertThat(starved.sorted().state()).isEqualTo(IndexState.FAILED);
        starved.verify();
    }

    @Test
    void aFailureIsLoggedOnlyIfNoListenerHearsOfIt() {
        ColTable<Order> unheard = ColTable.builder(Order.class).name("unheard").build();
        unheard.insertMany(Rig.orders(0, 10));
        TableAccess.of(unheard).rebuilder().injectFaults(new Faults() {
            @Override
            public int[] afterSort(int[] rows) {
                return Damage.SHORT.apply(rows);
            }
        });
        List<String> logged = new CopyOnWriteArrayList<>();
        Logger logger = Logger.getLogger("io.colql");
        logger.setFilter(line -> !logged.add(line.getMessage()));
        try {
            rig.makeTasksThrow();
            rig.queueIncrementalJob();
            rig.executor.runAll();
            assertThatThrownBy(() -> unheard.createIndex("note")).isInstanceOf(ColqlException.class);
        } finally {
            logger.setFilter(null);
        }
        assertThat(logged).singleElement().asString().contains("equality:note", "unheard", "MalformedBuildException");
    }

    @Test
    void listenersThatThrowChangeNothingAndSilenceNoOther() {
        Rig noisy = new Rig(builder -> builder.onIndexEvent(event -> {
                    throw new AssertionError("index listener");
                })
                .onQuery(info -> {
                    throw new OutOfMemoryError("query listener");
                }));
        noisy.queueIncrementalJob();
        noisy.executor.runAll();

        assertThat(noisy.takeEvents())
                .containsExactly("DIRTIED DIRTY", "QUEUED QUEUED", "STARTED REBUILDING", "APPLIED FRESH");
        assertThat(noisy.queryRange().scanType()).isEqualTo(ScanType.INDEX);
    }

    @Test
    void aListenerMayReadTheTableButNotWriteItUnderTheLock() {
        List<Object> outcomes = new ArrayList<>();
        AtomicReference<Rig> self = new AtomicReference<>();
        self.set(new Rig(builder -> builder.onIndexEvent(event -> {
            if (event.type() == IndexEvent.Type.APPLIED) {
                outcomes.add(self.get().queryRange().scanType());
                outcomes.add(((ColqlException) catchThrowable(self.get().table::clear)).code());
            }
        })));
        self.get().queueIncrementalJob();
        self.get().finishJobs();
        assertThat(outcomes).containsExactly(ScanType.INDEX, ErrorCode.REENTRANT_WRITE);
    }

    private void injectDamage(Damage damage) {
        rig.inject(new Faults() {
            @Override
            public int[] afterSort(int[] rows) {
                return damage.apply(rows);
            }
        });
    }

    static void assertFailedThenRecovers(Rig rig, ScanType meanwhile) {
        assertThat(rig.takeEvents()).endsWith("FAILED FAILED");
        assertThat(rig.sorted().failureCount()).isEqualTo(1);
        assertThat(rig.sorted().rebuildCount()).isZero();
        QueryInfo info = SchedulingTest.assertDecides(rig, SchedulerDecision.BACKING_OFF);
        assertThat(info.scanType()).isEqualTo(meanwhile);
        assertThat(info.indexState()).isEqualTo(IndexState.FAILED);
        assertThat(info.backgroundRebuildState()).isEqualTo(BackgroundRebuildState.FAILED);

        rig.mendTasks();
        rig.clock.advance(Duration.ofSeconds(1));
        rig.queryRange();
        rig.executor.runAll();
        assertThat(rig.sorted().state()).isEqualTo(IndexState.FRESH);
        rig.verify();
    }
}
