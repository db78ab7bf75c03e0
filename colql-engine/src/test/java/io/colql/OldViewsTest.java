package io.colql;

import static io.colql.Columns.col;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.colql.internal.table.Invariants;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A writer appends to the page that an older version still reads, and that version's answers stay as they were. */
class OldViewsTest {
    record Reading(int id, Double level, Float rate, Long total, Byte band, String note) {
        static Reading of(int id) {
            return id % 7 == 0
                    ? new Reading(id, null, null, null, null, null)
                    : new Reading(id, 1024 + id % 200 / 4.0, id / 8f, (long) id << 33, (byte) (id / 100), "n" + id);
        }
    }

    @ParameterizedTest
    @CsvSource({"2880, true", "2048, false", "4000, false", "6976, true"})
    void anAppendShowsInNoEarlierVersion(int rows, boolean restored) {
        ColTable<Reading> table = ColTable.of(Reading.class);
        table.insertMany(readings(0, rows));
        if (restored) {
            ByteArrayOutputStream saved = new ByteArrayOutputStream();
            table.writeTo(saved);
            table.restore(new ByteArrayInputStream(saved.toByteArray()));
        }
        TableView<Reading> old = table.snapshot();
        List<?> expected = answersOf(old);

        assertThatIllegalStateException()
                .isThrownBy(() -> table.write(transaction -> {
                    transaction.insertMany(readings(rows + 3, 100));
                    assertThat(answersOf(old)).isEqualTo(expected);
                    throw new IllegalStateException();
                }));
        assertThat(answersOf(table)).isEqualTo(expected);
        Invariants.check(table);
        table.insertMany(readings(rows, 100));

        assertThat(answersOf(old)).isEqualTo(expected);
        assertThat(old.query().sum(col(Reading::level))).isEqualTo(sumOfLevels(rows));
        assertThat(table.query().sum(col(Reading::level))).isEqualTo(sumOfLevels(rows + 100));
    }

    private static List<?> answersOf(TableView<Reading> view) {
        return List.of("level", "rate", "total", "band").stream()
                .map(name -> {
                    List<Aggregate<Reading, ?>> all = List.of(
                            Aggregate.sum(name),
                            Aggregate.avg(name),
                            Aggregate.max(name),
                            Aggregate.countDistinct(name));
                    return List.of(
                            view.query().aggregate(all),
                            view.query()
                                    .groupBy("band")
                                    .aggregate(all.subList(0, 2))
                                    .list(),
                            view.query().countBy(name),
                            view.where(col(name).isNull()).count(),
                            view.where(col("note").contains("9")).top(3, name));
                })
                .toList();
    }

    private static double sumOfLevels(int rows) {
        return readings(0, rows).stream()
                .mapToDouble(reading -> reading.level() == null ? 0 : reading.level())
                .sum();
    }

    private static List<Reading> readings(int from, int count) {
        return IntStream.range(from, from + count).mapToObj(Reading::of).toList();
    }
}
