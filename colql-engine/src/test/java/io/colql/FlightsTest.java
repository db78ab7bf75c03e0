package io.colql;

import static io.colql.Columns.col;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.within;

import io.colql.source.Csv;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Every flight that left New York in 2013. The answers are SQLite's. */
class FlightsTest {
    private static ColTable<Row> plain;
    private static ColTable<Row> indexed;

    @BeforeAll
    static void load() {
        plain = Csv.from(TestData.file("data/flights.csv.gz")).nullValues("NA").toTable();
        indexed = ColTable.builder(plain.schema())
                .equalityIndex("origin", "carrier", "tailnum")
                .sortedIndex("dep_delay", "arr_delay", "time_hour")
                .build();
        indexed.replaceAll(plain.query());
    }

    @AfterAll
    static void release() {
        plain = null;
        indexed = null;
    }

    @ParameterizedTest(name = "indexes: {0}")
    @ValueSource(booleans = {false, true})
    void theAnswersAgree(boolean indexes) {
        ColTable<Row> flights = indexes ? indexed : plain;
        Query<Row> all = flights.query();
        Instant july4 = Instant.parse("2013-07-04T00:00:00Z");
        Query<Row> holiday =
                all.where(col("time_hour").gte(july4)).where(col("time_hour").lt(july4.plusSeconds(86_400)));
        Query<Row> either =
                all.where(col("carrier").eq("HA").or(col("arr_delay").gt(600)));
        Aggregate<Row, Number> airTime = Aggregate.sum("air_time");

        assertThat(flights.size()).isEqualTo(336_776);
        assertThat(all.where(col("dep_delay").isNull()).count()).isEqualTo(8255);
        assertThat(all.where(col("origin").eq("JFK").and(col("dep_delay").gte(120)))
                        .count())
                .isEqualTo(3103);
        assertThat(all.where(col("dep_delay").gt(0).not()).count()).isEqualTo(200_089);
        assertThat(all.where(col("tailnum").notIn(List.of("N14228", "N24211"))).count())
                .isEqualTo(334_023);
        assertThat(either.count()).isEqualTo(380);
        assertThat(either.explain().scanType()).isEqualTo(indexes ? ScanType.INDEX : ScanType.FULL);
        assertThat(holiday.count()).isEqualTo(776);
        assertThat(all.sum("distance")).isEqualTo(350_217_607L);
        assertThat(all.avg("arr_delay")).hasValueCloseTo(6.89537675731489, within(1e-13));
        assertThat(all.countDistinct("tailnum")).isEqualTo(4043);
        assertThat(all.top(3, "dep_delay"))
                .extracting(
                        row -> row.getString("carrier"), row -> row.getInt("flight"), row -> row.getInt("dep_delay"))
                .containsExactly(tuple("HA", 51, 1301), tuple("MQ", 3535, 1137), tuple("MQ", 3695, 1126));
        assertThat(all.groupBy("origin")
                        .aggregate(airTime)
                        .orderBy(col("origin").asc())
                        .list())
                .extracting(group -> group.get("origin"), Group::count, group -> group.get(airTime))
                .containsExactly(
                        tuple("EWR", 120_835L, 17_955_572L),
                        tuple("JFK", 111_279L, 19_454_136L),
                        tuple("LGA", 104_662L, 11_916_902L));
    }
}
