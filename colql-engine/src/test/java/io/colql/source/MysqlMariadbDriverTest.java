package io.colql.source;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.mariadb.jdbc.MariaDbDataSource;

@EnabledIfSystemProperty(named = MysqlContract.URL, matches = ".+")
class MysqlMariadbDriverTest extends MysqlContract {
    @Override
    DataSource database() {
        return connect("");
    }

    private static DataSource connect(String options) {
        try {
            return new MariaDbDataSource(System.getProperty(URL).replace("jdbc:mysql:", "jdbc:mariadb:") + options);
        } catch (SQLException e) {
            throw new AssertionError(e);
        }
    }

    @Test
    void theDriversZoneSettingsChangeNothing() {
        store(instantType(), literal(NOON));
        DataSource tokyo = connect("&connectionTimeZone=Asia/Tokyo&preserveInstants=true&useServerPrepStmts=true");
        assertThat(values(Jdbc.from(tokyo, "select v from cells"))).containsExactly(NOON);
        assertThat(values(Jdbc.from(tokyo, "select v from cells where v = ?", NOON)))
                .containsExactly(NOON);
    }
}
