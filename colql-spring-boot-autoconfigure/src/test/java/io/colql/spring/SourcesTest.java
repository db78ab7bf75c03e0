package io.colql.spring;

import static io.colql.Columns.col;
import static io.colql.spring.Contexts.BARE;
import static io.colql.spring.Contexts.SHOP;
import static io.colql.spring.Contexts.customerNames;
import static io.colql.spring.Contexts.table;
import static io.colql.spring.Contexts.tables;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.colql.ColTable;
import io.colql.Row;
import io.colql.spring.shop.Customer;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.flywaydb.core.api.configuration.FluentConfiguration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.flyway.FlywayAutoConfiguration;
import org.springframework.boot.autoconfigure.flyway.FlywayConfigurationCustomizer;
import org.springframework.boot.autoconfigure.jdbc.DataSourceAutoConfiguration;
import org.springframework.boot.autoconfigure.liquibase.LiquibaseAutoConfiguration;
import org.springframework.boot.autoconfigure.sql.init.SqlInitializationAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.annotation.Bean;
import org.springframework.jdbc.core.DataClassRowMapper;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

class SourcesTest {
    @TempDir
    Path folder;

    @Test
    void aFileGivesATableItsColumnsAndIndexedRows() {
        BARE.withPropertyValues(
                        "colql.tables.flights.source.location=classpath:flights.csv",
                        "colql.tables.flights.source.null-values=NA",
                        "colql.tables.flights.source.column-types.dep_delay=float32?",
                        "colql.tables.flights.sorted-indexes=dep_delay")
                .run(context -> {
                    ColTable<Row> flights = table(context, Row.class);
                    assertThat(flights.schema().type("dep_delay")).hasToString("float32?");
                    assertThat(flights.where(col("dep_delay").gte(120)).list())
                            .containsExactly(Row.of(Map.of("carrier", "B6", "dep_delay", 140f, "origin", "JFK")));
                });
    }

    @Test
    void everySettingOfAFileReachesTheReader() throws IOException {
        Path file = Files.writeString(
                folder.resolve("prices.txt"),
                "a\tb\tc\nname\tprice\tat\nЖук\t1,250\t03/04/2024 12:00\n",
                Charset.forName("KOI8-R"));
        String prefix = "colql.tables.prices.";
        BARE.withPropertyValues(
                        prefix + "columns.name=string",
                        prefix + "columns.price=decimal(3)",
                        prefix + "columns.at=timestamp",
                        prefix + "source.location=" + file.toUri(),
                        prefix + "source.separator=tab",
                        prefix + "source.charset=KOI8-R",
                        prefix + "source.header-line=2",
                        prefix + "source.decimal-separator=,",
                        prefix + "source.date-order=day-first",
                        prefix + "source.zone=Europe/Berlin")
                .run(context -> assertThat(table(context, Row.class).query().list())
                        .containsExactly(Row.of(Map.of(
                                "name",
                                "Жук",
                                "price",
                                new BigDecimal("1.250"),
                                "at",
                                Instant.parse("2024-04-03T10:00:00Z")))));
    }

    @Test
    void aFileMayHavePlainQuotesAndLackANullableColumn() throws IOException {
        Path file = Files.writeString(folder.resolve("parts.csv"), "id,name\n1,\"Big\" bolt\n");
        String prefix = "colql.tables.parts.";
        BARE.withPropertyValues(
                        prefix + "columns.name=string",
                        prefix + "columns.note=string?",
                        prefix + "source.location=" + file.toUri(),
                        prefix + "source.ignore-quotes=true",
                        prefix + "source.allow-missing-columns=true")
                .run(context -> assertThat(table(context, Row.class).query().list())
                        .containsExactly(Row.of(Map.of("name", "\"Big\" bolt")).with("note", null)));
    }

    @Test
    void aRefreshReadsTheFileAgainUnlessItIsEmptied() throws IOException {
        Path file = Files.writeString(folder.resolve("customers.csv"), "id,full name\n1,Ada\n");
        SHOP.withPropertyValues("colql.tables.customers.source.location=" + file.toUri())
                .run(context -> {
                    Files.writeString(file, "id,full name\n2,Grace\n");
                    tables(context).refresh("customers").join();
                    Files.writeString(file, "id,full name\n");
                    assertThatThrownBy(tables(context).refresh("customers")::join)
                            .hasMessageContaining("INVALID_SOURCE");
                    assertThat(customerNames(context)).containsExactly("Grace");
                });
    }

    @Test
    void withLoadingOffTablesStartEmpty() {
        SHOP.withPropertyValues(
                        "colql.loading.enabled=false",
                        "colql.tables.flights.source.location=classpath:flights.csv",
                        "colql.tables.customers.source.query=select * from customers",
                        "colql.tables.inferred.source.query=select 1")
                .run(context -> assertThat(tables(context).all())
                        .allMatch(table -> table.size() == 0)
                        .extracting(ColTable::name)
                        .containsExactly("customers", "flights", "orders"));
    }

    @Test
    void aQueryRunsAfterSchemaSql() {
        loadsCustomersAfter(
                SqlInitializationAutoConfiguration.class,
                "spring.sql.init.schema-locations=classpath:db/migration/V1__customers.sql");
    }

    @Test
    void aQueryRunsAfterFlyway() {
        loadsCustomersAfter(FlywayAutoConfiguration.class);
    }

    @Test
    void aQueryRunsAfterLiquibase() {
        loadsCustomersAfter(
                LiquibaseAutoConfiguration.class,
                "spring.liquibase.analytics-enabled=false",
                "spring.liquibase.show-summary=off",
                "spring.liquibase.change-log=classpath:db/changelog/customers.yaml");
    }

    record FirstBean(ColTables tables) {
        FirstBean {
            tables.all();
        }
    }

    /** The application's bean asks for the tables before any auto-configured bean is made. */
    private static void loadsCustomersAfter(Class<?> initializer, String... properties) {
        ApplicationContextRunner runner = SHOP.withBean(FirstBean.class)
                .withConfiguration(AutoConfigurations.of(DataSourceAutoConfiguration.class, initializer))
                .withPropertyValues(properties)
                .withPropertyValues(
                        "colql.tables.customers.source.query=select * from customers order by id",
                        "colql.tables.ids.source.query=select id from customers");
        runner.run(context -> {
            assertThat(customerNames(context)).containsExactly("Ada", "Grace");
            assertThat(table(context, Row.class).size()).isEqualTo(2);
        });
    }

    static class DatabaseFeed {
        @Bean
        Supplier<List<Customer>> feed(DataSource database) {
            // A JdbcTemplate of its own, since Boot makes only such beans wait for the scripts.
            return () -> new JdbcTemplate(database)
                    .query("select * from customers order by id", new DataClassRowMapper<>(Customer.class));
        }
    }

    @Test
    void aBeanIsAskedAfterTheDatabaseIsSetUp() {
        SHOP.withBean(FirstBean.class)
                .withUserConfiguration(DatabaseFeed.class)
                .withConfiguration(AutoConfigurations.of(
                        DataSourceAutoConfiguration.class, SqlInitializationAutoConfiguration.class))
                .withPropertyValues(
                        "spring.sql.init.data-locations=classpath:db/migration/V1__customers.sql",
                        "colql.tables.customers.source.bean=feed")
                .run(context -> assertThat(customerNames(context)).containsExactly("Ada", "Grace"));
    }

    record MigrationThatNeedsATable(ColTable<Customer> customers) implements FlywayConfigurationCustomizer {
        @Override
        public void customize(FluentConfiguration flyway) {
            assertThat(customers.size()).isEqualTo(1);
        }
    }

    @Test
    void butNotWhereThatSetUpNeedsTheTable() {
        SHOP.withBean(FirstBean.class)
                .withBean(MigrationThatNeedsATable.class)
                .withBean("feed", Supplier.class, () -> () -> List.of(new Customer(3, "Edsger")))
                .withConfiguration(
                        AutoConfigurations.of(DataSourceAutoConfiguration.class, FlywayAutoConfiguration.class))
                .withPropertyValues(
                        "colql.tables.customers.source.bean=feed",
                        "colql.tables.ids.source.query=select id from customers")
                .run(context -> {
                    assertThat(customerNames(context)).containsExactly("Edsger");
                    assertThat(table(context, Row.class).size()).isEqualTo(2);
                });
    }

    @Test
    void aQueryCanNameItsDataSource() {
        SHOP.withBean("main", DataSource.class, () -> new DriverManagerDataSource("jdbc:h2:mem:main"))
                .withBean("replica", DataSource.class, () -> new DriverManagerDataSource("jdbc:h2:mem:replica"))
                .withPropertyValues(
                        "colql.tables.customers.source.query=select 1 as id, database() as full_name",
                        "colql.tables.customers.source.data-source=replica",
                        "colql.tables.customers.source.fetch-size=10",
                        "colql.tables.customers.source.timeout=30s")
                .run(context -> assertThat(customerNames(context)).containsExactly("REPLICA"));
    }
}
