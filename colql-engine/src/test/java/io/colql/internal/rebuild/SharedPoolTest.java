package io.colql.internal.rebuild;

import static io.colql.Columns.col;
import static org.assertj.core.api.Assertions.assertThat;

import io.colql.ColTable;
import io.colql.IndexEvent;
import io.colql.IndexingPolicy;
import io.colql.Query;
import io.colql.RebuildMode;
import io.colql.SchedulerDecision;
import io.colql.SortedIndex;
import io.colql.internal.table.ChildJvm;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SharedPoolTest {
    record Reading(@SortedIndex int value) {}

    @Test
    void startsNoThreadBeforeTheFirstBackgroundRebuildAndKeepsNoJvmAlive() throws Exception {
        ChildJvm.run(SharedPoolTest.class, List.of(ChildJvm.QUICK_START));
    }

    public static void main(String[] arguments) {
        Set<Thread> before = Thread.getAllStackTraces().keySet();
        CompletableFuture<Thread> worker = new CompletableFuture<>();
        ColTable<Reading> table = ColTable.builder(Reading.class)
                .indexing(IndexingPolicy.defaults().withBackgroundThresholdRows(500))
                .onIndexEvent(event -> {
                    if (event.type() == IndexEvent.Type.APPLIED && event.mode() == RebuildMode.BACKGROUND) {
                        worker.complete(Thread.currentThread());
                    }
                })
                .build();
        Query<Reading> query = table.where(col(Reading::value).lt(3));
        List<Reading> rows = IntStream.range(0, 400).mapToObj(Reading::new).toList();
        table.insertMany(rows);
        assertThat(query.count()).isEqualTo(3);
        table.insertMany(rows);
        table.rebuildIndexes();
        table.insertMany(rows);
        assertThat(query.explain().schedulerDecision()).isEqualTo(SchedulerDecision.SCHEDULED);
        assertThat(Thread.getAllStackTraces().keySet()).isSubsetOf(before);

        assertThat(query.count()).isEqualTo(9);
        Thread thread = worker.orTimeout(1, TimeUnit.MINUTES).join();
        assertThat(thread.getName()).startsWith("colql-rebuild-");
        assertThat(thread.isDaemon()).isTrue();
    }
}
