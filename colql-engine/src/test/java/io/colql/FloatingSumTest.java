package io.colql;

import static io.colql.Columns.col;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.summarizingDouble;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.colql.testing.ManualExecutor;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Floating addition is not associative, so every way of finding the rows must add them in the same order. */
class FloatingSumTest {
    record Reading(int bucket, int rank, double value, Float coarse) {}

    /** Enough rows for a parallel scan. */
    private static final int ROWS = Boolean.getBoolean("colql.internal.tiny") ? 20_000 : 600_000;

    @Test
    @Tag("edges")
    void sumsHaveTheSameBitsWhateverTheIndexesAndThreads() {
        Dice dice = new Dice(1);
        List<Reading> rows = dice.times(ROWS, () -> {
            double value = Math.scalb((double) dice.anyLong(), -dice.below(60));
            return new Reading(dice.below(300), dice.below(100_000), value, dice.percent(10) ? null : (float) value);
        });
        ColTable<Reading> serial =
                ColTable.builder(Reading.class).scanThreads(1).build();
        ColTable<Reading> parallel =
                ColTable.builder(Reading.class).scanThreads(4).build();
        ColTable<Reading> indexed = ColTable.builder(Reading.class)
                .equalityIndex("bucket")
                .sortedIndex("rank")
                .indexing(IndexingPolicy.defaults().withMode(IndexingPolicy.Mode.BACKGROUND))
                .executor(new ManualExecutor())
                .build();
        List<ColTable<Reading>> tables = List.of(serial, parallel, indexed);
        tables.forEach(table -> table.replaceAll(rows));
        Condition<Reading> low = col(Reading::rank).lt(300);

        assertThat(indexed.where(low).explain().scanType()).isEqualTo(ScanType.INDEX);
        assertThat(figures(serial)).isEqualTo(figures(parallel)).isEqualTo(figures(indexed));

        for (ColTable<Reading> table : tables) {
            table.where(col(Reading::bucket).eq(9))
                    .limit(3)
                    .update(col(Reading::rank).to(1));
            table.where(col(Reading::bucket).eq(8)).delete();
        }

        assertThat(indexed.where(low).explain().scanType()).isEqualTo(ScanType.PATCHED);
        assertThat(figures(serial)).isEqualTo(figures(parallel)).isEqualTo(figures(indexed));
    }

    @ParameterizedTest
    @ValueSource(ints = {0, -500})
    @Tag("edges")
    void wholePagesAreGroupedAsTheirRowsAre(int lowest) {
        Dice dice = new Dice(lowest);
        // Quarters add up exactly, so the order of a plain sum does not matter.
        List<Reading> rows =
                dice.times(20_000, () -> new Reading(dice.below(9), 0, lowest + dice.below(4000) / 4.0, 0f));
        ColTable<Reading> table = ColTable.of(Reading.class);
        table.insertMany(rows);
        Aggregate<Reading, Double> sum = Aggregate.sum(col(Reading::value));
        Map<Integer, DoubleSummaryStatistics> plain = rows.stream()
                .collect(groupingBy(Reading::bucket, LinkedHashMap::new, summarizingDouble(Reading::value)));

        assertThat(table.query().groupBy("bucket").aggregate(sum).list())
                .extracting(group -> group.get(col(Reading::bucket)), Group::count, group -> group.get(sum))
                .containsExactlyElementsOf(plain.entrySet().stream()
                        .map(group -> tuple(
                                group.getKey(),
                                group.getValue().getCount(),
                                group.getValue().getSum()))
                        .toList());
    }

    private static List<Object> figures(ColTable<Reading> table) {
        List<Object> figures = new ArrayList<>();
        for (Query<Reading> query : List.of(
                table.query(),
                table.where(col(Reading::rank).gte(300)),
                table.where(col(Reading::rank).lt(300)),
                table.where(col(Reading::bucket).in(List.of(7, 3))),
                table.query().orderBy(col(Reading::rank).desc()).limit(500))) {
            figures.add(query.sum(col(Reading::value)));
            figures.add(query.sum(col(Reading::coarse)));
            figures.add(query.avg(col(Reading::value)));
            figures.add(
                    query.groupBy("bucket").aggregate(Aggregate.sum("value")).list());
        }
        return figures;
    }
}
