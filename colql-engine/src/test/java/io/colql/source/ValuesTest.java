package io.colql.source;

import static io.colql.source.Fixtures.column;
import static io.colql.source.Fixtures.csv;
import static org.assertj.core.api.Assertions.assertThat;

import io.colql.ColTable;
import io.colql.ColumnType;
import io.colql.Row;
import io.colql.source.ValueCases.Case;
import java.time.LocalDate;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** The {@link ValueCases} in files and in a client's JSON. Databases and feeds run them in their own tests. */
class ValuesTest {
    @TestFactory
    Stream<DynamicTest> inAFile() {
        return ValueCases.through(each -> {
            Csv file = csv("id,v\n1,\"" + each.text().replace("\"", "\"\"") + "\"\n");
            return column(file.columns(each.schema()).zone(ValueCases.ZONE), "v")
                    .get(0);
        });
    }

    /** A client has no zone, so a time that needs one is refused. */
    @Test
    void inAClientsJson() throws Exception {
        for (Case each : ValueCases.all().toList()) {
            boolean instants = each.type().kind() == ColumnType.Kind.TIMESTAMP
                    || each.type().kind() == ColumnType.Kind.OFFSET_DATETIME;
            boolean needsZone = instants
                    ? each.text().matches("[-\\d]{10}( [:\\d]+)?")
                    : each.type().kind() == ColumnType.Kind.DATETIME
                            && each.text().endsWith("Z");
            Case expected = needsZone ? new Case(each.type(), each.text(), "", "TYPE_MISMATCH") : each;
            ColTable<Row> table = ColTable.builder(each.schema()).build();
            for (String json : each.json()) {
                expected.check(
                        () -> table.parseJson("{\"v\": " + json + "}", "v").get("v"));
            }
        }
    }

    @Test
    void infinityLeavesAColumnOfDatesOne() {
        assertThat(column(csv("id,v\n1,-infinity\n2,2024-05-31\n3,infinity\n"), "v"))
                .containsExactly(LocalDate.MIN, LocalDate.of(2024, 5, 31), LocalDate.MAX);
        assertThat(column(csv("id,v\n1,Infinity\n"), "v")).containsExactly("Infinity");
        assertThat(column(csv("id,v\n1,1.5\n2,Infinity\n"), "v")).containsExactly("1.5", "Infinity");
    }
}
