package io.colql.source;

import static io.colql.Columns.col;
import static io.colql.source.Fixtures.schema;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.colql.ColTable;
import io.colql.Row;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The tables of nycflights13 as R writes them. The answers on flights are SQLite's. */
class RealFilesTest {
    private static Csv data(String file) {
        String folder = System.getProperty("colql.testdata", "");
        assumeFalse(folder.isBlank(), "needs -Dcolql.testdata");
        return Csv.from(Path.of(folder, "data", file));
    }

    @Test
    void flights() {
        ColTable<Row> flights = data("flights.csv.gz").nullValues("NA").toTable();
        Instant july4 = Instant.parse("2013-07-04T00:00:00Z");

        assertThat(flights.size()).isEqualTo(336_776);
        assertThat(flights.where(col("dep_delay").isNull()).count()).isEqualTo(8_255);
        assertThat(flights.where(col("origin").eq("JFK"))
                        .where(col("dep_delay").gte(120))
                        .count())
                .isEqualTo(3_103);
        assertThat(flights.where(col("tailnum").notIn(List.of("N14228", "N24211")))
                        .count())
                .isEqualTo(334_023);
        assertThat(flights.where(col("time_hour").between(july4, july4.plusSeconds(86_399)))
                        .count())
                .isEqualTo(776);
        assertThat(flights.query().sum("distance")).isEqualTo(350_217_607L);
        assertThat(flights.query().avg("arr_delay").orElseThrow()).isCloseTo(6.89537675731489, within(1e-12));
    }

    @Test
    void planes() {
        ColTable<Row> planes = data("planes.csv").toTable();
        assertThat(planes.size()).isEqualTo(3_322);
        assertThat(planes.query().first().orElseThrow().values())
                .containsExactly(
                        "N10156", 2004, "Fixed wing multi engine", "EMBRAER", "EMB-145XR", 2, 55, null, "Turbo-fan");
        assertThat(planes.where(col("year").isNull()).count()).isEqualTo(70);
        assertThat(planes.where(col("speed").isNotNull()).count()).isEqualTo(23);
    }

    @Test
    void airports() {
        ColTable<Row> airports = data("airports.csv").toTable();
        assertThat(airports.size()).isEqualTo(1_458);
        assertThat(airports.schema())
                .isEqualTo(schema(
                        "faa string?",
                        "name string?",
                        "lat float64?",
                        "lon float64?",
                        "alt int32?",
                        "tz int32?",
                        "dst string?",
                        "tzone string?"));
        assertThat(airports.query().first().orElseThrow().values())
                .containsExactly(
                        "04G", "Lansdowne Airport", 41.1304722, -80.6195833, 1044, -5, "A", "America/New_York");
        assertThat(airports.where(col("faa").eq("369")).count()).isEqualTo(1);
    }
}
