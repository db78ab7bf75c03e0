package io.colql.source;

import static org.assertj.core.api.Assertions.assertThat;

import com.mysql.cj.jdbc.MysqlDataSource;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

@EnabledIfSystemProperty(named = MysqlContract.URL, matches = ".+")
class MysqlConnectorJTest extends MysqlContract {
    @Override
    DataSource database() {
        return connect("");
    }

    private static DataSource connect(String options) {
        MysqlDataSource database = new MysqlDataSource();
        database.setURL(System.getProperty(URL) + options);
        return database;
    }

    @Test
    void theDriversZoneSettingsChangeNothing() {
        store(instantType(), literal(NOON));
        DataSource tokyo = connect("&connectionTimeZone=Asia/Tokyo&preserveInstants=true&useCursorFetch=true");
        assertThat(values(Jdbc.from(tokyo, "select v from cells"))).containsExactly(NOON);
        assertThat(values(Jdbc.from(tokyo, "select v from cells where v = ?", NOON)))
                .containsExactly(NOON);
    }

    @Test
    void zeroDatesLoadAsNullsIfTheDriverIsToldSo() {
        store("datetime", "'0000-00-00'");
        assertThat(values(Jdbc.from(connect("&zeroDateTimeBehavior=CONVERT_TO_NULL"), "select v from cells")))
                .containsOnlyNulls();
    }
}
