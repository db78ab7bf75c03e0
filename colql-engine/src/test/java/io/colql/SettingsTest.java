package io.colql;

import static io.colql.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.colql.Fixtures.Order;
import io.colql.testing.ManualClock;
import io.colql.testing.ManualExecutor;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The builder, the indexing policy and the aids in {@code io.colql.testing}. */
class SettingsTest {
    @Test
    void aBuilderChecksEachArgumentAtOnce() {
        ColTable.Builder<Order> builder = ColTable.builder(Order.class);

        assertRefused(ErrorCode.INVALID_ARGUMENT, () -> builder.name(" "));
        assertRefused(ErrorCode.INVALID_ARGUMENT, () -> builder.scanThreads(0));
        assertRefused(ErrorCode.INVALID_ARGUMENT, () -> builder.executor(Runnable::run, 0));
        assertRefused(ErrorCode.INVALID_COLUMN, () -> builder.uniqueIndex("nothing"));
        assertRefused(ErrorCode.INVALID_INDEX, () -> builder.sortedIndex("lower(amount)"));
    }

    @Test
    void tablesFromOneBuilderShareNothing() {
        ColTable.Builder<Order> builder = ColTable.builder(Order.class);
        ColTable<Order> first = Fixtures.filled(builder);
        List<QueryInfo> heard = new ArrayList<>();
        ColTable<Order> second = builder.name("second")
                .uniqueIndex("country")
                .onQuery(heard::add)
                .build();

        assertThat(first.query().count()).isEqualTo(6);
        assertThat(first.diagnostics().indexes()).hasSize(3);
        assertThat(first).hasToString("ColTable orders with 6 rows");
        assertThat(second).hasToString("ColTable second with 0 rows");
        assertThat(heard).isEmpty();
    }

    @Test
    void aListenerThatThrowsStopsNeitherTheOperationNorOtherListeners() {
        List<QueryInfo> heard = new ArrayList<>();
        ColTable<Order> orders = Fixtures.filled(ColTable.builder(Order.class)
                .onQuery(info -> {
                    throw new IllegalStateException("expected by the test");
                })
                .onQuery(heard::add));

        assertThat(orders.deleteBy("id", 1)).isEqualTo(1);

        assertThat(orders.size()).isEqualTo(5);
        assertThat(heard).extracting(QueryInfo::operation).containsExactly("deleteBy");
    }

    @Test
    void aPolicyIsAValue() {
        IndexingPolicy defaults = IndexingPolicy.defaults();
        IndexingPolicy policy = defaults.withMode(IndexingPolicy.Mode.SYNC)
                .withBackgroundThresholdRows(1)
                .withMemoryBudgetBytes(2);

        assertThat(defaults.mode()).isEqualTo(IndexingPolicy.Mode.AUTO);
        assertThat(defaults.backgroundThresholdRows()).isEqualTo(100_000);
        assertThat(tuple(policy.mode(), policy.backgroundThresholdRows(), policy.memoryBudgetBytes()))
                .isEqualTo(tuple(IndexingPolicy.Mode.SYNC, 1L, 2L));
        assertThat(ColTable.builder(Order.class)
                        .indexing(policy)
                        .build()
                        .diagnostics()
                        .policy())
                .isEqualTo(policy.withMemoryBudgetBytes(2))
                .isNotEqualTo(policy.withMemoryBudgetBytes(3));
        assertRefused(ErrorCode.INVALID_ARGUMENT, () -> defaults.withBackgroundThresholdRows(-1));
        assertRefused(ErrorCode.INVALID_ARGUMENT, () -> defaults.withMemoryBudgetBytes(-1));
    }

    @Test
    void aManualExecutorRunsTasksInOrderAndOnlyWhenTold() {
        ManualExecutor executor = new ManualExecutor();
        List<Integer> ran = new ArrayList<>();
        executor.execute(() -> executor.execute(() -> ran.add(2)));
        executor.execute(() -> ran.add(1));

        assertThat(executor.pending()).isEqualTo(2);
        assertThat(executor.runAll()).isEqualTo(3);

        executor.execute(() -> ran.add(3));
        executor.dropAll();
        assertThat(executor.runNext()).isFalse();
        assertThat(ran).containsExactly(1, 2);
    }

    @Test
    void aManualClockOnlyMovesForward() {
        ManualClock clock = new ManualClock(Instant.EPOCH);
        Clock view = clock.withZone(ZoneOffset.ofHours(1));

        clock.advance(Duration.ofSeconds(5));

        assertThat(LocalDateTime.now(view)).isEqualTo("1970-01-01T01:00:05");
        assertRefused(ErrorCode.INVALID_ARGUMENT, () -> clock.advance(Duration.ofSeconds(-1)));
    }
}
