package io.colql;

import static io.colql.Columns.col;
import static io.colql.Fixtures.cells;
import static io.colql.Fixtures.ids;
import static io.colql.Fixtures.tableOf;
import static io.colql.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import io.colql.Fixtures.Order;
import io.colql.Fixtures.Status;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import org.junit.jupiter.api.Test;

class ConditionTest {
    private final ColTable<Order> orders = Fixtures.orders();

    private List<Long> matching(Condition<? super Order> condition) {
        return ids(orders.where(condition));
    }

    @Test
    void typedAndNamedComparisonsAgree() {
        NumberColumn<Order, Double, Double> typed = col(Order::amount);
        NamedColumn named = col("amount");

        assertThat(matching(typed.eq(700))).isEqualTo(matching(named.eq(700))).containsExactly(1L, 4L);
        assertThat(matching(typed.ne(700))).isEqualTo(matching(named.ne(700))).containsExactly(2L, 3L, 5L, 6L);
        assertThat(matching(typed.gt(500))).isEqualTo(matching(named.gt(500))).containsExactly(1L, 4L);
        assertThat(matching(typed.gte(500))).isEqualTo(matching(named.gte(500))).containsExactly(1L, 3L, 4L);
        assertThat(matching(typed.lt(50))).isEqualTo(matching(named.lt(50))).containsExactly(6L);
        assertThat(matching(typed.lte(50))).isEqualTo(matching(named.lte(50))).containsExactly(2L, 6L);
        assertThat(matching(typed.between(50, 500)))
                .isEqualTo(matching(named.between(50, 500)))
                .containsExactly(2L, 3L, 5L);
        assertThat(matching(typed.between(500, 50))).isEmpty();
        assertThat(matching(typed.in(List.of(0, 50, 50)))).containsExactly(2L, 6L);
        assertThat(matching(typed.notIn(List.of(0, 50, 700)))).containsExactly(3L, 5L);
    }

    @Test
    void anEnumIsOrderedAsDeclaredAndNamedByConstantOrName() {
        assertThat(matching(col(Order::status).gt(Status.NEW))).containsExactly(1L, 3L, 4L, 5L);
        assertThat(matching(col(Order::status).notIn(EnumSet.of(Status.PAID)))).containsExactly(2L, 4L, 6L);
        assertThat(matching(col("status").in(List.of("NEW", Status.SHIPPED)))).containsExactly(2L, 4L, 6L);
    }

    @Test
    void nullsFollowSql() {
        Condition<Order> top = col(Order::rating).eq(5);

        assertThat(matching(col(Order::rating).isNull())).containsExactly(2L, 5L);
        assertThat(matching(col(Order::rating).isNull().not())).containsExactly(1L, 3L, 4L, 6L);
        assertThat(matching(top.or(top.not()))).containsExactly(1L, 3L, 4L, 6L);
        assertThat(matching(top.or(col(Order::id).eq(2)))).containsExactly(1L, 2L, 4L);
        // Unknown and false is false, so its negation holds.
        assertThat(matching(top.and(col(Order::id).eq(2)).not())).containsExactly(1L, 3L, 4L, 5L, 6L);
        assertThat(matching(col(Order::country).contains("F").not())).containsExactly(1L, 3L);
        assertThat(matching(col(Order::rating).in(List.of()))).isEmpty();
        assertThat(matching(col(Order::rating).notIn(List.of()))).hasSize(6);
    }

    @Test
    void conditionsAreBuiltAtRunTime() {
        assertThat(matching(Condition.always())).hasSize(6);
        assertThat(matching(Condition.always().not())).isEmpty();
        assertThat(matching(Condition.allOf(List.of()))).hasSize(6);
        assertThat(matching(Condition.anyOf(List.of()))).isEmpty();
        assertThat(matching(Condition.allOf(
                        col(Order::amount).gt(100), col("country").eq("FR"))))
                .containsExactly(5L);
        assertThat(matching(Condition.anyOf(col(Order::id).eq(6), col("country").isNull())))
                .containsExactly(4L, 6L);
    }

    @Test
    void textIsMatchedLiterally() {
        TextColumn<Order> country = col(Order::country);

        assertThat(matching(country.startsWith("D"))).containsExactly(1L);
        assertThat(matching(country.endsWith("e"))).containsExactly(3L);
        assertThat(matching(country.contains(""))).containsExactly(1L, 2L, 3L, 5L, 6L);
        assertThat(matching(country.contains("%").or(country.contains(".")))).isEmpty();
        assertThat(matching(country.eqIgnoreCase("dE"))).containsExactly(1L, 3L);
        assertThat(matching(country.startsWithIgnoreCase("d"))).containsExactly(1L, 3L);
        assertThat(matching(country.endsWithIgnoreCase("r"))).containsExactly(2L, 5L, 6L);
        assertThat(matching(country.containsIgnoreCase("E"))).containsExactly(1L, 3L);
    }

    @Test
    void caseIsIgnoredEvenWhereItChangesTheLengthInBytes() {
        String kelvin = "\u212A";
        ColTable<Row> table = tableOf("string", "ΟΔΟΣ", kelvin + "m", "km", "𐐀");

        assertThat(cells(table.where(col("v").eqIgnoreCase("οδος")))).containsExactly("ΟΔΟΣ");
        assertThat(cells(table.where(col("v").eqIgnoreCase("KM")))).containsExactly(kelvin + "m", "km");
        assertThat(cells(table.where(col("v").startsWithIgnoreCase(kelvin)))).containsExactly(kelvin + "m", "km");
        assertThat(cells(table.where(col("v").endsWithIgnoreCase("𐐨")))).containsExactly("𐐀");
    }

    @Test
    void aConditionKeepsItsOwnCopyOfTheValuesAndDoesNotPrintThem() {
        List<String> values = new ArrayList<>(List.of("DE"));
        Condition<Order> condition =
                col(Order::country).in(values).and(col(Order::amount).ne(4711));
        values.add("FR");

        assertThat(matching(condition)).containsExactly(1L);
        assertThat(condition.toString()).contains("country", "amount").doesNotContain("DE", "4711");
    }

    @Test
    void oneNamedConditionWorksOnTablesOfDifferentTypes() {
        Condition<Object> small = col("v").lt(2);

        assertThat(cells(tableOf("int8", 1, 2).where(small))).containsExactly((byte) 1);
        assertThat(cells(tableOf("float64", 2, 1.5).where(small))).containsExactly(1.5);
    }

    @Test
    void aBadConditionIsRefusedAsSoonAsItMeetsATable() {
        assertRefused(ErrorCode.INVALID_COLUMN, () -> orders.where(col("amuont").eq(1)))
                .hasMessageContainingAll("orders", "amuont", "amount");
        assertRefused(ErrorCode.TYPE_MISMATCH, () -> orders.where(col("amount").eq("1")))
                .hasMessageContainingAll("orders", "amount", "expected", "1");
        assertRefused(ErrorCode.TYPE_MISMATCH, () -> orders.where(col("amount").gt(Double.NaN)));
        assertRefused(ErrorCode.TYPE_MISMATCH, () -> orders.where(col("id").in(List.of(1, "2"))));
        assertRefused(ErrorCode.TYPE_MISMATCH, () -> orders.where(col("id").startsWith("1")));
        assertRefused(ErrorCode.TYPE_MISMATCH, () -> orders.where(col("status").eq(Thread.State.NEW)));
        assertRefused(ErrorCode.UNKNOWN_VALUE, () -> orders.where(col("status").eq("LOST")))
                .hasMessageContainingAll("LOST", "PAID");
        assertRefused(
                ErrorCode.INVALID_COLUMN,
                () -> orders.where(Condition.always().or(col("nothing").isNull())));
    }

    @Test
    void nullAsAnOperandPointsToIsNull() {
        assertRefused(
                        ErrorCode.NULL_VALUE,
                        () -> orders.where(col(Order::country).eq(null)))
                .hasMessageContainingAll("country", "isNull");
        assertRefused(ErrorCode.NULL_VALUE, () -> orders.where(col("country").in(Arrays.asList("DE", null))))
                .hasMessageContaining("isNull");
        assertRefused(ErrorCode.NULL_VALUE, () -> orders.where(col("id").between(1, null)))
                .hasMessageContaining("isNull");
    }
}
