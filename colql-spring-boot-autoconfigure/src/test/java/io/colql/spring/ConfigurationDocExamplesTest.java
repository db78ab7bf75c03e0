package io.colql.spring;

import static org.assertj.core.api.Assertions.assertThat;

import io.colql.ColTable;
import io.colql.IndexDiagnostics;
import io.colql.Row;
import io.colql.Schema;
import io.colql.spring.shop.Customer;
import io.colql.spring.shop.Order;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Supplier;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.context.annotation.Bean;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** The examples of docs/configuration.md. */
class ConfigurationDocExamplesTest {
    interface CustomerClient {
        Stream<Customer> streamAll();
    }

    static class Beans {
        @Bean
        ColTable<Row> notes(ColTableFactory factory) {
            Schema schema = Schema.builder().column("id", "uint32").build();
            return factory.create("notes", schema, builder -> builder.uniqueIndex("id"));
        }

        @Bean
        Supplier<Stream<Customer>> customerFeed(CustomerClient client) {
            return client::streamAll;
        }
    }

    @Test
    void theSettingsOfThreeTables(@TempDir Path folder) throws IOException {
        Path flights = folder.resolve("flights.csv.gz");
        try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(flights))) {
            out.write("tailnum,dep_delay\nN1,NA\nN2,12\n".getBytes(StandardCharsets.UTF_8));
        }
        String yaml = Manual.block("configuration.md", "colql:\n")
                .replace("file:flights.csv.gz", flights.toUri().toString())
                .replace("/var/lib/app", folder.toString());
        String database = "jdbc:h2:mem:;init=create table orders as"
                + " select 7 id, 1 customer_id, 2.5 amount, 'tea' note, true paid";

        Contexts.SHOP
                .withInitializer(Manual.settings(yaml))
                .withBean(DataSource.class, () -> new DriverManagerDataSource(database))
                .run(context -> {
                    assertThat(Contexts.orders(context).query().list())
                            .containsExactly(new Order(7, 1, 2.5, "tea", true));
                    ColTable<?> delays = context.getBean("flights", ColTable.class);
                    assertThat(delays.diagnostics().indexes())
                            .extracting(IndexDiagnostics::name)
                            .containsExactlyInAnyOrder("equality:tailnum", "sorted:dep_delay");
                    assertThat(delays.size()).isEqualTo(2);
                    assertThat(context.getBean("notes", ColTable.class).schema().names())
                            .containsExactly("id", "Note Text");
                });
        assertThat(folder.resolve("orders.colql")).isNotEmptyFile();
    }

    @Test
    void aBeansTableAndABeanAsSource() {
        Contexts.SHOP
                .withUserConfiguration(Beans.class)
                .withBean(CustomerClient.class, () -> () -> Stream.of(new Customer(1, "Ada")))
                .withPropertyValues("colql.tables.customers.source.bean=customerFeed")
                .run(context -> {
                    ColTables tables = context.getBean(ColTables.class);
                    long rows = tables.refresh("customers").join();

                    assertThat(rows).isEqualTo(1);
                    assertThat(tables.find("notes").orElseThrow().findBy("id", 1))
                            .isEmpty();
                });
    }
}
