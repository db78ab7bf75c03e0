package io.colql;

import static io.colql.Columns.col;
import static io.colql.Fixtures.ids;
import static io.colql.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import io.colql.Fixtures.Order;
import io.colql.Fixtures.Status;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Order, windows, projections and the terminal operations that return rows. */
class QueryTest {
    private final List<QueryInfo> infos = new ArrayList<>();
    private final ColTable<Order> orders =
            Fixtures.filled(ColTable.builder(Order.class).onQuery(infos::add));
    private final Query<Order> all = orders.query();

    @Test
    void aQueryIsLazyImmutableAndReusable() {
        Query<Order> fresh = orders.where(col(Order::status).eq(Status.NEW));
        Query<Order> narrowed = fresh.where(col(Order::amount).gt(0)).limit(1);
        assertThat(infos).isEmpty();

        orders.insert(Order.of(7));

        assertThat(ids(narrowed)).containsExactly(2L);
        assertThat(ids(fresh.list())).containsExactly(2L, 6L, 7L);
        assertThat(fresh.list()).isUnmodifiable();
    }

    @Test
    void tiesKeepInsertionOrderAndNullsComeLast() {
        assertThat(ids(all.orderBy(col(Order::rating)))).containsExactly(6L, 3L, 1L, 4L, 2L, 5L);
        assertThat(ids(all.orderBy(col(Order::rating).desc()))).containsExactly(1L, 4L, 3L, 6L, 2L, 5L);
        assertThat(ids(all.orderBy(col("rating").asc().nullsFirst()))).containsExactly(2L, 5L, 6L, 3L, 1L, 4L);
        assertThat(ids(all.orderBy(col("rating").desc().nullsFirst()))).containsExactly(2L, 5L, 1L, 4L, 3L, 6L);
    }

    @Test
    void laterKeysBreakTies() {
        Sort<Order> status = col(Order::status).asc();
        Sort<Order> customer = col(Order::customerId).desc();
        Sort<Order> amount = col(Order::amount).asc();

        assertThat(ids(all.orderBy(status, customer, amount)))
                .isEqualTo(ids(all.orderBy("status").orderBy(customer, amount)))
                .isEqualTo(ids(all.orderBy(List.of(status, customer, amount))))
                .containsExactly(6L, 2L, 5L, 3L, 1L, 4L);
    }

    @Test
    void offsetsAddUpAndApplyBeforeTheSmallestLimit() {
        assertThat(ids(all.limit(2).offset(1).offset(2))).containsExactly(4L, 5L);
        assertThat(ids(all.limit(2).limit(5))).containsExactly(1L, 2L);
        assertThat(ids(all.limit(5).limit(2))).containsExactly(1L, 2L);
        assertThat(all.offset(6).exists()).isFalse();
        assertThat(all.offset(4).count()).isEqualTo(2);
        assertThat(all.offset(4).first()).contains(Fixtures.ORDERS.get(4));
    }

    @Test
    void hugeWindowsNeitherWrapNorAllocate() {
        for (Query<Order> query : List.of(all, all.orderBy("amount"), all.orderBy("country"))) {
            assertThat(query.offset(1).limit(Long.MAX_VALUE - 1).list()).hasSize(5);
            assertThat(query.offset(1).limit(Integer.MAX_VALUE).list()).hasSize(5);
            assertThat(query.offset(Long.MAX_VALUE)
                            .offset(Long.MAX_VALUE)
                            .limit(5)
                            .list())
                    .isEmpty();
            assertThat(query.offset(1L << 32).page()).isEqualTo(new ResultPage<>(List.of(), 6));
            assertThat(query.top(Integer.MAX_VALUE, "rating")).hasSize(4);
            assertThat(query.groupBy("status").offset(1).limit(Long.MAX_VALUE).list())
                    .hasSize(2);
        }
    }

    @Test
    void aFilterOrOrderAfterAWindowIsRefused() {
        assertRefused(ErrorCode.INVALID_QUERY, () -> all.limit(1).where(Condition.always()));
        assertRefused(ErrorCode.INVALID_QUERY, () -> all.offset(0).filter(order -> true));
        assertRefused(ErrorCode.INVALID_QUERY, () -> all.limit(Long.MAX_VALUE).orderBy("id"));
        assertRefused(
                ErrorCode.INVALID_QUERY,
                () -> all.orderBy(Aggregate.<Order>count().desc()));
        assertRefused(ErrorCode.INVALID_ARGUMENT, () -> all.limit(-1));
        assertRefused(ErrorCode.INVALID_ARGUMENT, () -> all.offset(-1));
        assertRefused(ErrorCode.INVALID_COLUMN, () -> all.orderBy("nothing"));
    }

    @Test
    void aPageCountsEveryMatch() {
        Query<Order> french = orders.where(col(Order::country).eq("FR")).orderBy("amount");

        assertThat(french.offset(1).limit(1).page()).isEqualTo(new ResultPage<>(List.of(Fixtures.ORDERS.get(1)), 3));
        assertThat(french.limit(0).page()).isEqualTo(new ResultPage<>(List.of(), 3));
        assertThat(french.filter(order -> order.id() > 2).select("id").limit(1).page())
                .isEqualTo(new ResultPage<>(List.of(Row.of(Map.of("id", 6L))), 2));
    }

    @Test
    void aCallbackSeesOnlyTheRowsThatMetTheConditions() {
        List<Order> seen = new ArrayList<>();

        long count = all.filter(seen::add)
                .where(col(Order::status).eq(Status.NEW))
                .filter(order -> order.id() > 2)
                .count();

        assertThat(count).isEqualTo(1);
        assertThat(ids(seen)).containsExactly(2L, 6L);
    }

    @Test
    void topAndBottomSkipNullsAndActOnTheWindow() {
        assertThat(ids(all.top(3, col(Order::rating)))).containsExactly(1L, 4L, 3L);
        assertThat(ids(all.bottom(9, "rating"))).containsExactly(6L, 3L, 1L, 4L);
        assertThat(ids(all.offset(1).limit(2).top(1, "amount"))).containsExactly(3L);
        assertThat(ids(all.bottom(1, col(Order::country)))).containsExactly(1L);
        assertThat(all.top(0, "amount")).isEmpty();
        assertRefused(ErrorCode.INVALID_ARGUMENT, () -> all.top(-1, "amount"));
    }

    record Brief(String country, long id) {}

    record Rated(int rating) {}

    record Stray(long identifier) {}

    record Mistyped(String id) {}

    @Test
    void selectReadsOnlyTheChosenColumns() {
        Results<Row> rows = all.orderBy(col(Order::amount).asc())
                .select(col(Order::status), col("id"))
                .offset(1);

        assertThat(rows.first().orElseThrow()).containsExactly(entry("status", Status.NEW), entry("id", 2L));
        assertThat(rows.schema().names()).containsExactly("status", "id");
        assertThat(rows.explain().columnsRead()).containsExactlyInAnyOrder("amount", "status", "id");
        assertThat(all.select(Brief.class).limit(2).list()).containsExactly(new Brief("DE", 1), new Brief("FR", 2));
        assertThat(all.select(Brief.class).asRows().first()).contains(Row.of(Map.of("country", "DE", "id", 1L)));
        assertThat(all.asRows().first().orElseThrow().keySet())
                .containsExactlyElementsOf(orders.schema().names());
    }

    record Converted(int id, String status, long amount) {}

    @Test
    void aSelectedRecordTakesAnyNumberThatFits() {
        assertThat(all.select(Converted.class).first()).contains(new Converted(1, "PAID", 700));
        assertRefused(ErrorCode.TYPE_MISMATCH, () -> all.select(Converted.class).list())
                .hasMessageContaining("120.5");
    }

    @Test
    void aBadSelectionIsRefused() {
        assertRefused(ErrorCode.INVALID_COLUMN, () -> all.select("nothing"));
        assertRefused(ErrorCode.INVALID_COLUMN, () -> all.select(Stray.class));
        assertRefused(ErrorCode.TYPE_MISMATCH, () -> all.select(Mistyped.class));
        assertRefused(ErrorCode.INVALID_QUERY, () -> all.select(new String[0]));
        assertRefused(ErrorCode.INVALID_QUERY, () -> all.select("id", "id"));
        assertThat(all.select(Rated.class).first()).contains(new Rated(5));
        assertRefused(ErrorCode.NULL_VALUE, () -> all.select(Rated.class).list())
                .hasMessageContaining("rating");
    }

    record Counted(int n) {
        static final AtomicInteger BUILT = new AtomicInteger();

        Counted {
            BUILT.incrementAndGet();
        }
    }

    @Test
    void rowsAreBuiltOnlyWhenTheyAreAskedFor() {
        ColTable<Counted> table = ColTable.of(Counted.class);
        table.insertMany(IntStream.range(0, 10_000).mapToObj(Counted::new).toList());
        Query<Counted> query = table.where(col(Counted::n).gte(5));
        Counted.BUILT.set(0);

        assertThat(query.count()).isEqualTo(9995);
        assertThat(query.exists()).isTrue();
        assertThat(query.max(col(Counted::n))).contains(9999);
        assertThat(query.select("n").list()).hasSize(9995);
        assertThat(Counted.BUILT).hasValue(0);

        assertThat(query.stream().limit(2).toList()).hasSize(2);
        assertThat(query.orderBy(col("n").desc()).offset(100).iterator().next().n())
                .isEqualTo(9899);
        assertThat(query.top(2, "n")).hasSize(2);
        assertThat(Counted.BUILT).hasValue(5);

        assertThat(query.filter(row -> row.n() == 7).stream().findFirst()).isPresent();
        assertThat(Counted.BUILT.get()).isLessThan(10);
    }

    @Test
    void aStreamOrIteratorStaysOnTheVersionThatItOpened() {
        Stream<Order> stream = all.stream();
        Iterator<Order> iterator = all.limit(1).iterator();

        all.update(col(Order::amount).to(1));
        orders.clear();

        assertThat(stream).containsExactlyElementsOf(Fixtures.ORDERS);
        assertThat(iterator.next()).isEqualTo(Fixtures.ORDERS.get(0));
        assertThatThrownBy(iterator::next).isInstanceOf(NoSuchElementException.class);
    }

    @Test
    void aSnapshotAnswersFromOneVersion() {
        TableView<Order> before = orders.snapshot();

        orders.updateBy(col(Order::id), 1L, col(Order::amount).to(1));
        orders.deleteBy(col(Order::id), 2L);
        orders.insertMany(List.of(Order.of(2), Order.of(7)));
        orders.rebuildIndexes();

        assertThat(before.size()).isEqualTo(6);
        assertThat(before.query().list()).isEqualTo(Fixtures.ORDERS);
        assertThat(ids(before.where(col(Order::amount).gte(700)))).containsExactly(1L, 4L);
        assertThat(before.findBy(col(Order::id), 2L)).contains(Fixtures.ORDERS.get(1));
        assertThat(before.findBy("id", 7)).isEmpty();
        assertThat(before).isNotInstanceOf(MutableTable.class);
        assertThat(before.query()).isNotInstanceOf(Query.class);
    }
}
