package io.colql.internal.write;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.colql.ColTable;
import io.colql.ColqlException;
import io.colql.QueryInfo;
import io.colql.UniqueIndex;
import io.colql.internal.table.Invariants;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.junit.jupiter.api.Test;

/** The first row, the first write, and the figures that a statement gives back. */
class StatementEdgesTest {
    record Part(@UniqueIndex String code, int stock) {
        Part {
            Objects.checkIndex(stock, 100);
        }
    }

    private final List<QueryInfo> reports = new ArrayList<>();
    private final ColTable<Part> parts =
            ColTable.builder(Part.class).onQuery(reports::add).build();

    @Test
    void anUpsertReplacesTheFirstRow() {
        parts.insert(new Part("a", 1));
        parts.upsert(new Part("a", 2));
        assertThat(parts.query().list()).containsExactly(new Part("a", 2));
    }

    @Test
    void firstWritesThatFailLeaveNothingBehind() {
        for (int attempt = 0; attempt < 100; attempt++) {
            Part twice = new Part("failed" + attempt, 1);
            assertThatExceptionOfType(ColqlException.class).isThrownBy(() -> parts.insertMany(List.of(twice, twice)));
            Invariants.check(parts);
        }
        parts.insert(new Part("a", 1));
        assertThat(parts.findBy("code", "a")).contains(new Part("a", 1));
    }

    @Test
    void aReplacementInATransactionReturnsTheNewSize() {
        long size =
                parts.writeAndGet(transaction -> transaction.replaceAll(List.of(new Part("a", 1), new Part("b", 2))));
        assertThat(size).isEqualTo(2);
    }

    @Test
    void anUpdateByNameReportsTheRowsThatTheConstructorChecked() {
        parts.insertMany(List.of(new Part("a", 1), new Part("b", 2)));
        parts.query().update(Map.of("stock", 5));
        assertThat(reports)
                .singleElement()
                .extracting(QueryInfo::materializedRows)
                .isEqualTo(2L);
    }
}
