package io.colql.spring;

import static org.assertj.core.api.Assertions.assertThat;

import io.colql.ColTable;
import io.colql.ColqlType;
import io.colql.source.Jdbc;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.time.LocalDate;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** The manual's recipe. */
class ParquetTest {
    record Trip(
            long id, String city, @ColqlType("decimal(2)") BigDecimal fare, LocalDate day, Instant startedAt) {}

    @Test
    void duckDbsDriverReadsAFile(@TempDir Path folder) throws SQLException {
        Path file = folder.resolve("trips.parquet");
        try (Connection writer = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = writer.createStatement()) {
            statement.execute("copy (select 1::bigint id, null::varchar city, 19.99::decimal(9, 2) fare,"
                    + " date '1969-12-31' as day, timestamptz '2026-03-29 02:30:00.123456+02' started_at) to '" + file
                    + "'");
        }
        ColTable<Trip> trips = ColTable.of(Trip.class);

        DataSource duckDb = new DriverManagerDataSource("jdbc:duckdb:");
        Jdbc.from(duckDb, "select * from read_parquet(?)", file.toString()).replaceRowsOf(trips);

        Instant start = Instant.parse("2026-03-29T00:30:00.123456Z");
        assertThat(trips.query().list())
                .containsExactly(new Trip(1, null, new BigDecimal("19.99"), LocalDate.of(1969, 12, 31), start));
    }
}
