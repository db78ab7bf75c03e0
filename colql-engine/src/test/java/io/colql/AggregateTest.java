package io.colql;

import static io.colql.Columns.col;
import static io.colql.Fixtures.tableOf;
import static io.colql.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;
import static org.assertj.core.api.Assertions.tuple;

import io.colql.Fixtures.Order;
import io.colql.Fixtures.Status;
import java.math.BigDecimal;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import org.junit.jupiter.api.Test;

class AggregateTest {
    private final Query<Order> all = Fixtures.orders().query();

    @Test
    void typedAndNamedAggregatesAgree() {
        assertThat(all.sum(col(Order::amount))).isEqualTo(2070.5);
        assertThat(all.sum("amount")).isEqualTo(2070.5);
        assertThat(all.sum(col("rating"))).isEqualTo(14L);
        assertThat(all.avg(col(Order::rating)))
                .isEqualTo(all.avg("rating"))
                .isEqualTo(all.avg(col("rating")))
                .hasValue(3.5);
        assertThat(all.min(col(Order::country))).contains("DE");
        assertThat(all.max("country")).contains("de");
        assertThat(all.max(col(Order::status))).contains(Status.SHIPPED);
        assertThat(all.countDistinct(col(Order::country)))
                .isEqualTo(all.countDistinct("rating"))
                .isEqualTo(3);
    }

    @Test
    void aggregatesActOnTheWindow() {
        Query<Order> cheapest = all.orderBy("amount").offset(1).limit(2);

        assertThat(cheapest.sum(col(Order::amount))).isEqualTo(170.5);
        assertThat(cheapest.min(col(Order::amount))).contains(50.0);
        assertThat(cheapest.distinct("status")).containsExactly(Status.NEW, Status.PAID);
    }

    @Test
    void noValuesGiveZeroOrNothing() {
        for (Query<Order> none :
                List.of(all.limit(0), all.where(col(Order::rating).isNull()))) {
            assertThat(none.sum(col(Order::rating))).isZero();
            assertThat(none.avg("rating")).isEmpty();
            assertThat(none.min("rating")).isEmpty();
            assertThat(none.max("rating")).isEmpty();
            assertThat(none.countDistinct("rating")).isZero();
        }
        assertThat(tableOf("float32").query().sum("v")).isEqualTo(0.0);
        assertThat(tableOf("decimal(2)").query().sum("v")).isEqualTo(new BigDecimal("0.00"));
        assertThat(all.limit(0).groupBy("status").list()).isEmpty();
    }

    @Test
    void onlyTheFinalSumMustFit() {
        assertThat(tableOf("int64", Long.MAX_VALUE, Long.MAX_VALUE, Long.MIN_VALUE)
                        .query()
                        .sum("v"))
                .isEqualTo(Long.MAX_VALUE - 1);
        assertThat(tableOf(
                                "decimal(2)",
                                Collections.nCopies(100, new BigDecimal("9999999999999999.99"))
                                        .toArray())
                        .query()
                        .sum("v"))
                .isEqualTo(new BigDecimal("999999999999999999.00"));
        assertRefused(
                        ErrorCode.OVERFLOW,
                        () -> tableOf("int64", Long.MIN_VALUE, -1).query().sum("v"))
                .hasMessageContaining("table 'cells', column 'v'");
    }

    @Test
    void aFloatingSumNeverTurnsInfinite() {
        Query<Row> huge = tableOf("float64", Double.MAX_VALUE, Double.MAX_VALUE).query();
        Aggregate<Row, OptionalDouble> average = Aggregate.avg("v");

        assertRefused(ErrorCode.OVERFLOW, () -> huge.sum("v"));
        assertThat(huge.avg("v")).hasValue(Double.MAX_VALUE);
        assertThat(huge.groupBy("v").aggregate(average).list().get(0).get(average))
                .hasValue(Double.MAX_VALUE);
        assertThat(tableOf("float64", Double.MAX_VALUE, Double.MAX_VALUE, -Double.MAX_VALUE)
                        .query()
                        .sum("v"))
                .isEqualTo(Double.MAX_VALUE);
    }

    @Test
    void onlyNumbersAreAdded() {
        assertRefused(ErrorCode.TYPE_MISMATCH, () -> all.sum("country")).hasMessageContainingAll("orders", "country");
        assertRefused(ErrorCode.TYPE_MISMATCH, () -> all.avg("status"));
        assertRefused(
                ErrorCode.TYPE_MISMATCH, () -> tableOf("timestamp").query().sum("v"));
        assertRefused(ErrorCode.TYPE_MISMATCH, () -> all.groupBy("id").aggregate(Aggregate.sum("country")));
    }

    @Test
    void distinctAndCountByKeepNull() {
        assertThat(all.distinct(col(Order::country)))
                .containsExactly("DE", "FR", "de", null)
                .isUnmodifiable();
        assertThat(all.countBy(col(Order::country)))
                .containsExactly(entry("FR", 3L), entry("DE", 1L), entry("de", 1L), entry(null, 1L))
                .isUnmodifiable();
        assertThat(all.countBy("status").get(Status.PAID)).isEqualTo(3);
    }

    @Test
    void groupsComeInTheOrderOfTheirFirstRows() {
        Aggregate<Order, Double> revenue = Aggregate.sum(col(Order::amount));
        Aggregate<Order, OptionalDouble> rating = Aggregate.avg(col(Order::rating));
        Aggregate<Order, Optional<Double>> cheapest = Aggregate.min(col(Order::amount));
        Aggregate<Order, Optional<Object>> last = Aggregate.max("country");
        Aggregate<Order, Long> customers = Aggregate.countDistinct(col(Order::customerId));

        List<Group<Order>> groups = all.groupBy(col(Order::status))
                .aggregate(revenue, rating)
                .aggregate(List.of(cheapest, last, customers, revenue))
                .list();

        assertThat(groups)
                .extracting(
                        g -> g.get(col(Order::status)),
                        Group::count,
                        g -> g.get(revenue),
                        g -> g.get(rating),
                        g -> g.get(cheapest),
                        g -> g.get(last),
                        g -> g.get(customers))
                .containsExactly(
                        tuple(Status.PAID, 3L, 1320.5, OptionalDouble.of(4), Optional.of(120.5), Optional.of("de"), 2L),
                        tuple(Status.NEW, 2L, 50.0, OptionalDouble.of(1), Optional.of(0.0), Optional.of("FR"), 1L),
                        tuple(
                                Status.SHIPPED,
                                1L,
                                700.0,
                                OptionalDouble.of(5),
                                Optional.of(700.0),
                                Optional.empty(),
                                1L));
        assertThat(groups.get(0).get(Aggregate.sum(col(Order::amount)))).isEqualTo(1320.5);
        assertThat(groups.get(0).get(Aggregate.sum("amount"))).isEqualTo(1320.5);
    }

    @Test
    void groupsAreOrderedAndWindowed() {
        GroupQuery<Order> groups = all.groupBy("country", "status");
        Aggregate<Order, OptionalDouble> rating = Aggregate.avg("rating");

        assertThat(groups.orderBy(rating.asc(), col(Order::country).desc().nullsFirst())
                        .list())
                .extracting(group -> group.key().values().toString())
                .containsExactly("[FR, NEW]", "[de, PAID]", "[null, SHIPPED]", "[DE, PAID]", "[FR, PAID]");
        assertThat(groups.orderBy(rating.desc()).offset(1).limit(1).list())
                .extracting(group -> group.get("country"), group -> group.get(rating))
                .containsExactly(tuple(null, OptionalDouble.of(5)));
        assertThat(groups.list()).isEqualTo(groups.list()).doesNotHaveDuplicates();
    }

    @Test
    void aGroupQueryWithoutMeaningIsRefused() {
        GroupQuery<Order> groups = all.groupBy("status");

        assertRefused(ErrorCode.INVALID_QUERY, () -> all.groupBy(new String[0]));
        assertRefused(
                ErrorCode.INVALID_QUERY, () -> groups.orderBy(col("amount").asc()));
        assertRefused(
                ErrorCode.INVALID_QUERY,
                () -> groups.limit(1).orderBy(col("status").asc()));
        assertRefused(ErrorCode.INVALID_QUERY, () -> groups.list().get(0).get(Aggregate.sum("amount")));
        assertRefused(ErrorCode.INVALID_COLUMN, () -> groups.list().get(0).get("amount"));
        assertRefused(ErrorCode.INVALID_COLUMN, () -> all.groupBy("nothing"));
    }
}
