package com.example.compat;

import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Component;

/** Depends on nothing that Boot would hold back until data.sql has run. */
@Component
record ProductFeed(DataSource database) implements Supplier<List<Map<String, Object>>> {
    @Override
    public List<Map<String, Object>> get() {
        return new JdbcTemplate(database).queryForList("select id, name from product");
    }
}
