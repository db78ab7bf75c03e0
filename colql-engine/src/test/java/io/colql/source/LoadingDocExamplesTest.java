package io.colql.source;

import static io.colql.Columns.col;
import static io.colql.source.Fixtures.execute;
import static org.assertj.core.api.Assertions.assertThat;

import io.colql.ColTable;
import io.colql.ColumnType;
import io.colql.Row;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import org.h2.jdbcx.JdbcDataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The examples of docs/loading.md. */
class LoadingDocExamplesTest {
    record Order(long id, String country, double amount) {}

    @TempDir
    Path folder;

    @Test
    void loadAndExport() throws IOException {
        Path file = Files.writeString(folder.resolve("flights.csv"), "origin,dep_delay\nJFK,NA\nEWR,130\n");
        JdbcDataSource dataSource = new JdbcDataSource();
        dataSource.setURL("jdbc:h2:mem:loading;DB_CLOSE_DELAY=-1");
        execute(dataSource, "create table orders as select 1 as id, 'DE' as country, 750.5 as amount");

        ColTable<Row> flights = Csv.from(file).nullValues("NA").toTable();

        ColTable<Order> orders = ColTable.of(Order.class);
        Source source = Jdbc.from(dataSource, "select * from orders where country = ?", "DE");
        source.minRows(1).replaceRowsOf(orders);

        try (Writer out = Files.newBufferedWriter(file)) {
            Csv.write(orders.where(col(Order::amount).gte(500)), out);
        }

        assertThat(flights.query().sum("dep_delay")).isEqualTo(130L);
        assertThat(Files.readAllLines(file)).containsExactly("id,country,amount", "1,DE,750.5");
    }

    @Test
    void settings() throws IOException {
        Path file = Files.writeString(folder.resolve("sales.csv"), "zip;day;amount\n10115;03/04/2024;1.234\n");

        ColTable<Row> sales = Csv.from(file)
                .decimalSeparator(',')
                .dateOrder(DateOrder.DAY_FIRST)
                .columnType("zip", ColumnType.STRING)
                .toTable();

        assertThat(sales.query().first().orElseThrow().values())
                .containsExactly("10115", LocalDate.of(2024, 4, 3), 1234);
    }
}
