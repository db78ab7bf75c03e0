package io.colql.source;

import static io.colql.source.Fixtures.column;
import static io.colql.source.Fixtures.execute;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.time.LocalDateTime;
import javax.sql.DataSource;
import org.h2.jdbcx.JdbcDataSource;
import org.junit.jupiter.api.Test;

class H2Test extends JdbcContract {
    @Override
    DataSource database() {
        JdbcDataSource database = new JdbcDataSource();
        database.setURL("jdbc:h2:mem:sources;DB_CLOSE_DELAY=-1;LAZY_QUERY_EXECUTION=1");
        return database;
    }

    @Override
    String series(int rows) {
        return "select x as n from system_range(1, " + rows + ")";
    }

    @Override
    void dropConnections() {
        execute(database(), "shutdown immediately");
    }

    @Test
    void readsItsOwnTypes() {
        Jdbc types = query("""
                select cast(-1 as tinyint) a, cast(1.25 as decfloat(5)) b, cast('x' as enum('x', 'y')) c,
                       cast('2024-01-01 00:00:00.123456789' as timestamp(9)) d, cast('long' as clob) e""");
        assertThat(types.toTable().query().first().orElseThrow().values())
                .containsExactly(
                        (byte) -1,
                        new BigDecimal("1.25"),
                        "x",
                        LocalDateTime.parse("2024-01-01T00:00:00.123456789"),
                        "long");
        assertThat(column(query("select cast(? as int) as n", (Object) null), "N"))
                .containsOnlyNulls();
    }
}
