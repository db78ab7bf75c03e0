package io.colql.internal.report;

import static io.colql.Columns.col;
import static org.assertj.core.api.Assertions.assertThat;

import io.colql.ColTable;
import io.colql.ReasonCode;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What a report says of the rows that a query read, grouped and sorted. */
class QueryWorkTest {
    private static final int ROWS = 20_000;

    record Sale(int id, int shop, int amount, Set<String> tags) {}

    private QueryReport last;
    private final ColTable<Sale> sales = ColTable.builder(Sale.class)
            .sortedIndex("id")
            .onQuery(info -> last = (QueryReport) info)
            .build();

    QueryWorkTest() {
        sales.replaceAll(IntStream.range(0, ROWS)
                .mapToObj(id -> new Sale(id, id % 7, id * 31 % 1000, Set.of("new")))
                .toList());
    }

    @Test
    void aPageAndItsTotalCountEachRowOnce() {
        var matches = sales.where(col(Sale::shop).eq(3));

        matches.orderBy(col(Sale::amount).desc()).limit(20).page();
        assertThat(last.rowsScanned()).isEqualTo(ROWS);
        matches.limit(20).page();
        assertThat(last.rowsScanned()).isEqualTo(ROWS);
        matches.limit(20).list();
        assertThat(last.rowsScanned()).isBetween(20L, ROWS / 2L);
    }

    @Test
    void anOrderCountsAsASortUnlessAnIndexGivesIt() {
        sales.query().orderBy(col(Sale::amount).desc(), col(Sale::shop).asc()).list();
        assertArranged(List.of(), List.of("amount desc", "shop asc"));

        sales.query().orderBy(col(Sale::id).desc()).limit(5).page();
        assertThat(last.reasonCode()).isEqualTo(ReasonCode.INDEX_ORDER);
        assertArranged(List.of(), List.of());

        sales.query().orderBy(col(Sale::amount).desc()).count();
        assertArranged(List.of(), List.of());
    }

    @Test
    void everyKindOfGroupingIsNamed() {
        sales.query().groupBy(col(Sale::shop), col(Sale::amount)).list();
        assertArranged(List.of("shop", "amount"), List.of());

        sales.query().countBy(col(Sale::shop));
        assertArranged(List.of("shop"), List.of("count() desc"));

        sales.query().countBy(col(Sale::tags).elements());
        assertArranged(List.of("tags"), List.of());

        sales.query()
                .orderBy(col(Sale::amount).desc())
                .limitBy(1, col(Sale::shop))
                .page();
        assertArranged(List.of("shop"), List.of("amount desc"));
    }

    private void assertArranged(List<String> groupedBy, List<String> sortedBy) {
        assertThat(last.arrangement().groupedBy()).isEqualTo(groupedBy);
        assertThat(last.arrangement().sortedBy()).isEqualTo(sortedBy);
    }
}
