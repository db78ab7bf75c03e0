package io.colql;

import static io.colql.Columns.col;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** A mock compares its arguments by {@code equals}. */
class QueryValuesTest {
    record Item(int stock, String name, Set<String> tags) {}

    private static List<Object> values(int number) {
        return List.of(
                col(Item::stock).eq(number),
                col(Item::stock)
                        .in(List.of(number, 9))
                        .or(col(Item::name).startsWith("a"))
                        .not(),
                col(Item::tags).hasAny(Set.of("t" + number)),
                col(Item::stock).plus(number),
                col(Item::stock).times(number).desc().nullsFirst(),
                col(Item::stock).to(number),
                col("name").to(number == 1 ? null : "a"),
                Aggregate.<Item>count().where(col(Item::stock).gt(number)));
    }

    @Test
    void thoseBuiltAlikeAreEqualAndOthersAreNot() {
        assertThat(values(1)).isEqualTo(values(1)).hasSameHashCodeAs(values(1)).doesNotContainAnyElementsOf(values(2));
        assertThat(new HashSet<>(values(1))).hasSameSizeAs(values(1));
    }

    @Test
    void twoReferencesToOneComponentAreEqual() {
        assertThat(col(Item::stock).to(1)).isEqualTo(col(Item::stock).to(1)).hasToString("stock = 1 (Integer)");
        assertThat(col(Item::name).asc()).isEqualTo(col(Item::name).asc());
    }
}
