package io.colql.sample;

import java.io.IOException;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.test.annotation.DirtiesContext;
import org.springframework.test.context.ActiveProfiles;
import org.springframework.test.context.TestPropertySource;

/** The profile "postgres", against the server that {@code .ci/feeds} starts. */
@EnabledIfSystemProperty(named = "colql.postgres.url", matches = ".+")
@ActiveProfiles("postgres")
@TestPropertySource(properties = "spring.datasource.url=${colql.postgres.url}")
@DirtiesContext
class PostgresCatalogueTest extends CatalogueContract {
    @Autowired
    private JdbcTemplate database;

    @Override
    String kind() {
        return "postgres";
    }

    @Override
    void insertElsewhere(UUID id, String name) {
        database.update("insert into products (id, name, price) values (?, ?, 1)", id, name);
    }

    @Override
    void deleteElsewhere(UUID id) {
        database.update("delete from products where id = ?", id);
    }

    @Test
    void aSecondInstanceSharesTheCatalogue() throws IOException {
        assertSharedWithAnInstanceStartedBy(
                "--spring.profiles.active=postgres", "--spring.datasource.url=${colql.postgres.url}");
    }
}
