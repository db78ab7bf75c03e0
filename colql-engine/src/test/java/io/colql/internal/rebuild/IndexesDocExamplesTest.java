package io.colql.internal.rebuild;

import static io.colql.Columns.col;
import static org.assertj.core.api.Assertions.assertThat;

import io.colql.ColTable;
import io.colql.EqualityIndex;
import io.colql.IndexDiagnostics;
import io.colql.IndexingPolicy;
import io.colql.Query;
import io.colql.ScanType;
import io.colql.SortedIndex;
import io.colql.UniqueIndex;
import io.colql.testing.ManualClock;
import io.colql.testing.ManualExecutor;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The examples of docs/indexes.md. */
class IndexesDocExamplesTest {
    record Order(
            @UniqueIndex long id,
            @EqualityIndex int customerId,
            @SortedIndex double amount,
            int quantity) {}

    private final List<Order> rows = IntStream.range(0, 1_000)
            .mapToObj(id -> new Order(id, id % 50, id, id % 9))
            .toList();

    @Test
    void indexesComeAndGo() {
        ColTable<Order> orders = ColTable.of(Order.class);
        orders.createSortedIndex(col(Order::quantity));
        orders.dropIndex(col(Order::customerId));

        assertThat(orders.diagnostics().indexes())
                .extracting(IndexDiagnostics::name)
                .containsExactly("unique:id", "sorted:amount", "sorted:quantity");
    }

    @Test
    void aDirtyIndexIsPatchedUntilTheExecutorRuns() {
        ManualExecutor executor = new ManualExecutor();
        ColTable<Order> orders = ColTable.builder(Order.class)
                .indexing(IndexingPolicy.defaults().withMode(IndexingPolicy.Mode.BACKGROUND))
                .executor(executor)
                .clock(new ManualClock())
                .build();
        orders.replaceAll(rows);
        Query<Order> large = orders.where(col(Order::amount).gte(995));

        orders.updateBy(col(Order::id), 1L, col(Order::amount).to(2_000));
        assertThat(large.count()).isEqualTo(6);
        assertThat(large.explain().scanType()).isEqualTo(ScanType.PATCHED);

        executor.runAll();
        assertThat(large.explain().scanType()).isEqualTo(ScanType.INDEX);
    }
}
