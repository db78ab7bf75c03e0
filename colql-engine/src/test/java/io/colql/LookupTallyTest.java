package io.colql;

import static org.assertj.core.api.Assertions.assertThat;

import io.colql.internal.report.LookupTally;
import io.colql.testing.ManualClock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;
import org.junit.jupiter.api.Test;

class LookupTallyTest {
    private static final ManualClock CLOCK = new ManualClock();
    private static final int LOOKUPS = 20_000;

    /** Each row takes a microsecond to build. */
    record Slow(@UniqueIndex int id) {
        Slow {
            CLOCK.advance(Duration.ofNanos(1_000));
        }
    }

    private final List<String> heard = new ArrayList<>();
    private final LongSummaryStatistics tallied = new LongSummaryStatistics();

    private ColTable.Builder<Slow> builder(boolean totals) {
        return ColTable.builder(Slow.class).clock(CLOCK).onQuery(new LookupTally() {
            @Override
            public boolean acceptsTotals() {
                return totals;
            }

            @Override
            public void onLookup(long nanos) {
                tallied.accept(nanos);
            }

            @Override
            public void onQuery(QueryInfo info) {
                heard.add(info.operation());
            }
        });
    }

    private static void lookUp(ColTable<Slow> table) {
        table.insert(new Slow(1));
        for (int i = 0; i < LOOKUPS; i++) {
            assertThat(table.findBy("id", 1)).isPresent();
        }
        assertThat(table.diagnostics().scans()).containsEntry(ScanType.INDEX, (long) LOOKUPS);
    }

    @Test
    void lookupsAreCountedExactlyAndTimedBySample() {
        lookUp(builder(true).build());
        assertThat(heard).isEmpty();
        assertThat(tallied.getCount()).isEqualTo(LOOKUPS);
        // Over ten standard deviations either way.
        assertThat(tallied.getAverage()).isBetween(700.0, 1_300.0);
    }

    @Test
    void eachIsReportedIfTheTallyOrAnotherListenerWantsThat() {
        lookUp(builder(false).build());
        lookUp(builder(true).onQuery(info -> {}).build());
        assertThat(heard).hasSize(2 * LOOKUPS).containsOnly("findBy");
        assertThat(tallied.getCount()).isZero();
    }
}
