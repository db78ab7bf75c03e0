package io.colql;

import static io.colql.Columns.col;
import static io.colql.Fixtures.cell;
import static io.colql.Fixtures.cells;
import static io.colql.Fixtures.ids;
import static io.colql.Fixtures.once;
import static io.colql.Fixtures.tableOf;
import static io.colql.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.colql.Fixtures.Order;
import io.colql.Fixtures.Status;
import io.colql.internal.table.Invariants;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.NullSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Mistakes that other in-memory stores have made. */
@Tag("edges")
class PitfallsTest {
    private final ColTable<Order> orders = Fixtures.orders();

    /** Returns the values among enough greater ones for the planner to take the index, if there is one. */
    private static ColTable<Row> indexed(IndexKind index, String type, Object... values) {
        ColTable<Row> table = tableOf(type, values);
        table.insertMany(IntStream.range(0, 20_000)
                .mapToObj(n -> cell(100 + n * 7919 % 20_000))
                .toList());
        if (index == IndexKind.UNIQUE) {
            table.createUniqueIndex("v");
        } else if (index == IndexKind.EQUALITY) {
            table.createIndex("v");
        } else if (index == IndexKind.SORTED) {
            table.createSortedIndex("v");
        }
        return table;
    }

    @ParameterizedTest
    @NullSource
    @EnumSource(names = {"EQUALITY", "SORTED"})
    void negativeZeroIsZero(IndexKind index) {
        for (String type : List.of("float32", "float64")) {
            ColTable<Row> table = indexed(index, type, -0.0, 0.0, 4);

            assertThat(table.where(col("v").lt(0)).list()).isEmpty();
            assertThat(table.where(col("v").eq(0)).list()).hasSize(2);
            assertThat(table.where(col("v").eq(-0.0)).list()).hasSize(2);
        }
    }

    @ParameterizedTest
    @NullSource
    @EnumSource
    void aFloatIsFoundByTheDoubleThatPrintsTheSame(IndexKind index) {
        assertThat(cells(indexed(index, "float32", 0.7f).where(col("v").eq(0.7))))
                .containsExactly(0.7f);
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "SEARCH")
    void aDecimalIsFoundAtAnyScale(IndexKind index) {
        Query<Row> query =
                indexed(index, "decimal(1)", new BigDecimal("7.5")).where(col("v").eq(new BigDecimal("7.50")));

        assertThat(query.explain().scanType()).isEqualTo(ScanType.INDEX);
        assertThat(cells(query)).containsExactly(new BigDecimal("7.5"));
    }

    @Test
    void aSumOverflowsAcrossPagesButTheAverageDoesNot() {
        long big = 6_000_000_000_000_000_000L;
        Object[] values = new Object[5000];
        values[0] = big;
        values[4999] = big;
        Query<Row> query = tableOf("int64?", values).query();

        assertRefused(ErrorCode.OVERFLOW, () -> query.sum("v"));
        assertThat(query.avg("v")).hasValue(6e18);
    }

    @ParameterizedTest
    @ValueSource(strings = {"string?", "dictionary(red,blue)?"})
    void noNegationMatchesNull(String type) {
        ColTable<Row> table = tableOf(type, "red", "blue", null);

        assertThat(cells(table.where(col("v").ne("red")))).containsExactly("blue");
        assertThat(cells(table.where(col("v").eq("red").not()))).containsExactly("blue");
        assertThat(cells(table.where(col("v").notIn(List.of("red"))))).containsExactly("blue");
    }

    @Test
    void nullIsNotZero() {
        Query<Row> query = tableOf("int32?", 8, null, 2).query();

        assertThat(query.min("v")).contains(2);
        assertThat(query.avg("v")).hasValue(5);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void pagesOfEqualValuesHoldEachRowOnce(boolean sortedIndex) {
        orders.replaceAll(LongStream.range(0, 20_000)
                .mapToObj(id -> Order.of(id).withAmount(id % 2000 == 1 && id < 18_000 ? 9 : 1))
                .toList());
        if (!sortedIndex) {
            orders.dropSortedIndex("amount");
        }
        Query<Order> dearest = orders.query().orderBy(col(Order::amount).desc()).limit(4);

        assertThat(dearest.explain().scanType()).isEqualTo(sortedIndex ? ScanType.INDEX : ScanType.FULL);
        assertThat(ids(dearest.list())).containsExactly(1L, 2001L, 4001L, 6001L);
        assertThat(ids(dearest.offset(4).list())).containsExactly(8001L, 10_001L, 12_001L, 14_001L);
        assertThat(ids(dearest.offset(8).list())).containsExactly(16_001L, 0L, 2L, 3L);
    }

    @Test
    void aRowOnBothSidesOfAnOrCountsOnce() {
        orders.insertMany(LongStream.range(7, 20_000).mapToObj(Order::of).toList());
        orders.rebuildIndexes();
        Query<Order> query =
                orders.where(col(Order::customerId).eq(10).or(col(Order::amount).gte(500)));

        assertThat(query.explain().scanType()).isEqualTo(ScanType.INDEX);
        assertThat(query.count()).isEqualTo(3);
        assertThat(ids(query)).containsExactly(1L, 3L, 4L);
    }

    @Test
    void derivingFromAConditionLeavesItAlone() {
        Condition<Order> base =
                col(Order::status).eq(Status.PAID).and(col(Order::amount).gt(0));
        Condition<Order> french = base.and(col(Order::country).eq("FR"));
        Condition<Order> rated = base.and(col(Order::rating).isNotNull());

        assertThat(ids(orders.where(french))).containsExactly(5L);
        assertThat(ids(orders.where(rated))).containsExactly(1L, 3L);
        assertThat(ids(orders.where(base))).containsExactly(1L, 3L, 5L);
    }

    @Test
    void ignoringCaseIgnoresTheLocale() {
        Locale before = Locale.getDefault();
        Locale.setDefault(Locale.forLanguageTag("tr"));
        try {
            ColTable<Row> table = tableOf("string", "TITLE", "title", "ΜΗΛΟ");
            table.createUniqueIndex("v");

            assertThat(cells(table.where(col("v").eqIgnoreCase("title")))).containsExactly("TITLE", "title");
            assertThat(cells(table.where(col("v").containsIgnoreCase("IT")))).containsExactly("TITLE", "title");
            assertThat(cells(table.where(col("v").eqIgnoreCase("μηλο")))).containsExactly("ΜΗΛΟ");
            assertThat(table.diagnostics().index("unique:v")).isPresent();
            assertThat(ColumnType.parse("int32")).hasToString("int32");
        } finally {
            Locale.setDefault(before);
        }
    }

    @Test
    void aLimitOfZeroHasNoFirstRow() {
        assertThat(orders.query().limit(0).first()).isEmpty();
        assertThat(orders.query().limit(0).exists()).isFalse();
    }

    @Test
    void aBatchThatFailsAtItsThirdRowLeavesNoTrace() {
        RuntimeException failure = new IllegalStateException();
        Order noisy = new Order(7, 99, 1e9, null, null, 9);
        Stream<Order> throwing = Stream.of(7L, 8L, 9L).map(id -> {
            if (id == 9) {
                throw failure;
            }
            return noisy.withId(id);
        });

        assertRefused(ErrorCode.DUPLICATE_KEY, () -> orders.insertMany(List.of(noisy, noisy.withId(8), noisy)));
        assertThatThrownBy(() -> orders.insertMany(once(throwing))).isSameAs(failure);
        assertThat(orders.query().list()).isEqualTo(Fixtures.ORDERS);

        orders.insertMany(List.of(Order.of(8), Order.of(9)));
        assertThat(orders.query().offset(6).list()).containsExactly(Order.of(8), Order.of(9));
        assertThat(orders.findBy("id", 7)).isEmpty();
        assertThat(orders.query().max("amount")).contains(700.0);
        Invariants.check(orders);
    }

    @Test
    void anUpsertOfAnExistingKeyReplacesInPlace() {
        Order shipped = new Order(2, 20, 50, Status.SHIPPED, "FR", null);

        orders.upsert(shipped);

        assertThat(orders.query().list()).hasSize(6).element(1).isEqualTo(shipped);
    }

    @Test
    void aLoopMayThrowOrWriteToItsOwnTable() {
        RuntimeException failure = new IllegalStateException();
        assertThatThrownBy(() -> orders.query().forEach(order -> {
                    throw failure;
                }))
                .isSameAs(failure);

        List<Order> seen = new ArrayList<>();
        orders.query().forEach(order -> {
            seen.add(order);
            orders.deleteBy("id", order.id() + 1);
            orders.insert(Order.of(order.id() + 100));
        });

        assertThat(seen).isEqualTo(Fixtures.ORDERS);
        assertThat(ids(orders.query())).containsExactly(1L, 101L, 102L, 103L, 104L, 105L, 106L);
    }

    @Test
    void anIterableIsWalkedOnce() {
        assertThat(orders.replaceAll(once(Stream.of(Order.of(1), Order.of(2))))).isEqualTo(2);
        assertThat(orders.insertMany(once(Stream.of(Order.of(3), Order.of(4))))).isEqualTo(2);
        assertThat(orders.upsertMany(once(Stream.of(Order.of(4), Order.of(5))))).isEqualTo(2);

        assertThat(ids(orders.query())).containsExactly(1L, 2L, 3L, 4L, 5L);
    }
}
