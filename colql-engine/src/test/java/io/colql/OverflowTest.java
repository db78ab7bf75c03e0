package io.colql;

import static io.colql.Aggregate.count;
import static io.colql.Aggregate.sum;
import static io.colql.Columns.col;
import static io.colql.Columns.lookup;
import static io.colql.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A query fails just if it needs a value that overflows, whatever its plan reads. */
@Tag("edges")
class OverflowTest {
    record Item(
            @PrimaryKey int id,
            int kind,
            long size,
            double mass,
            @ColqlType("decimal(2)") BigDecimal price) {}

    private static final int ROWS = 5000;
    private static final int HUGE = 4900;
    private static final NumberColumn<Item, Long, Long> SQUARE = col(Item::size).times(col(Item::size));
    private static final Condition<Item> ORDINARY = col(Item::id).ne(HUGE);

    static Stream<ColTable<Item>> tables() {
        return Stream.of(
                        ColTable.builder(Item.class).scanThreads(1),
                        ColTable.builder(Item.class).scanThreads(4),
                        ColTable.builder(Item.class).equalityIndex("kind").sortedIndex("mass"))
                .map(builder -> {
                    ColTable<Item> table = builder.build();
                    table.replaceAll(IntStream.range(0, ROWS)
                            .mapToObj(id -> id == HUGE
                                    ? new Item(id, 0, 1L << 32, 1e200, new BigDecimal("9999999999999999.99"))
                                    : new Item(id, id % 100, 2, id, BigDecimal.ONE))
                            .toList());
                    return table;
                });
    }

    private static void assertOverflows(ThrowingCallable call) {
        assertRefused(ErrorCode.OVERFLOW, call);
    }

    @ParameterizedTest
    @MethodSource("tables")
    void aValueThatIsNeededFails(ColTable<Item> table) {
        Query<Item> ofKind = table.where(col(Item::kind).eq(0));

        assertOverflows(() -> ofKind.sum(SQUARE));
        assertOverflows(() -> ofKind.max(col(Item::mass).times(col(Item::mass))));
        assertOverflows(() -> ofKind.max(col(Item::mass).dividedBy(1e-200)));
        assertOverflows(() -> ofKind.min(col(Item::price).plus(1)));
        assertOverflows(() -> ofKind.countBy(SQUARE));
        assertOverflows(() -> ofKind.select(SQUARE).list());
        assertOverflows(() -> ofKind.where(SQUARE.gt(0)).first());
        assertOverflows(() -> ofKind.where(SQUARE.gt(1e30)).exists());
        assertOverflows(() -> ofKind.where(SQUARE.isNull()).delete());
        assertOverflows(
                () -> ofKind.where(SQUARE.gt(col(Item::id))).orderBy("mass").first());
        assertOverflows(() -> ofKind.orderBy("mass").orderBy(SQUARE).first());
        assertOverflows(() -> ofKind.limitBy(1, SQUARE).first());
        assertOverflows(() -> ofKind.top(1, SQUARE));
        assertOverflows(() -> ofKind.aggregate(count().where(SQUARE.gt(0))));
        assertOverflows(() -> ofKind.sum(lookup(col(Item::id), table, SQUARE)));
        assertOverflows(() -> ofKind.aggregate(Aggregate.stddev(SQUARE)));
        assertThat(table.size()).isEqualTo(ROWS);
    }

    @ParameterizedTest
    @MethodSource("tables")
    void aValueThatIsNotNeededDoesNot(ColTable<Item> table) {
        Query<Item> ofKind = table.where(col(Item::kind).eq(0));
        var ordinarySum = sum(SQUARE).where(ORDINARY);

        assertThat(ofKind.where(ORDINARY).sum(SQUARE)).isEqualTo(49 * 4);
        assertThat(ofKind.aggregate(ordinarySum).get(ordinarySum)).isEqualTo(49 * 4);
        assertThat(ofKind.limit(49).sum(SQUARE)).isEqualTo(49 * 4);
        assertThat(ofKind.where(SQUARE.gt(0).and(col(Item::size).plus(1).lt(9))).count())
                .isEqualTo(49);
        assertThat(ofKind.where(SQUARE.gt(0).or(ORDINARY.not())).count()).isEqualTo(50);
        assertThat(ofKind.filter(item -> item.id() != HUGE).orderBy(SQUARE).list())
                .hasSize(49);
        assertThat(ofKind.select(SQUARE).stream().limit(49).toList()).hasSize(49);
        assertThat(ofKind.where(ORDINARY)
                        .where(lookup(col(Item::id), table, SQUARE).eq(4))
                        .count())
                .isEqualTo(49);

        table.deleteByKey(HUGE);
        assertThat(table.where(SQUARE.gt(0)).orderBy(SQUARE).sum(SQUARE)).isEqualTo(4L * (ROWS - 1));
    }

    @Test
    void aResultAtTheEdgeIsExact() {
        ColTable<Row> table = Fixtures.tableOf("int64", Long.MIN_VALUE);

        assertThat(table.query().min(col("v").minus(col("v")))).contains(0L);
        assertThat(table.query().min(Columns.value(-1).minus(col("v")))).contains(Long.MAX_VALUE);
        assertThat(table.where(col("v").lt(Columns.value(new BigDecimal("-0.001"))))
                        .count())
                .isEqualTo(1);
        assertOverflows(() -> table.query().min(Columns.value(0).minus(col("v"))));
        assertOverflows(() -> table.query().min(col("v").times(-1)));
        assertOverflows(() -> table.query().min(Columns.bucket(col("v"), 10)));
    }

    @Test
    void aSumOfDecimalsMayHaveAnyNumberOfDigits() {
        record Total(int kind, BigDecimal total) {}
        BigDecimal most = new BigDecimal("9999999999999999.99");
        ColTable<Item> table = ColTable.of(Item.class);
        table.insertMany(IntStream.range(0, 41)
                .mapToObj(id -> new Item(id, id < 20 ? 0 : 1, 1, 0, most))
                .toList());
        var total = sum(col(Item::price).times(col(Item::size)));
        GroupQuery<Item> byKind = table.query().groupBy("kind").aggregate(total);

        assertThat(byKind.orderBy(total.desc()).list(Total.class))
                .containsExactly(
                        new Total(1, most.multiply(new BigDecimal(21))),
                        new Total(0, most.multiply(new BigDecimal(20))));
        assertOverflows(() -> byKind.having(total.gt(0)).list());
        assertOverflows(() -> table.query().aggregate(total.plus(1)));
    }
}
