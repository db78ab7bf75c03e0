package io.colql.internal.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;

class DriverApiTest {
    @Test
    void whatADriverLacksIsNullAndWhatFailsIsThrown() throws SQLException {
        try (Connection h2 = DriverManager.getConnection("jdbc:h2:mem:")) {
            String api = "org.h2.jdbc.JdbcConnection";

            assertThat(DriverApi.call(h2, api, "getAutoCommit")).isEqualTo(true);
            assertThat(DriverApi.call(h2, api, "noSuchMethod")).isNull();
            assertThat(DriverApi.call(h2, "no.such.Driver", "getAutoCommit")).isNull();
            assertThat(DriverApi.call(h2, "java.sql.Statement", "getFetchSize")).isNull();
            assertThatExceptionOfType(SQLException.class)
                    .isThrownBy(() -> DriverApi.call(h2, api, "prepareStatement", "select * from missing"))
                    .withMessageContaining("MISSING");
        }
    }
}
