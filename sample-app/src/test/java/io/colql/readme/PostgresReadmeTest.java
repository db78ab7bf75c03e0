package io.colql.readme;

import static org.assertj.core.api.Assertions.assertThat;

import io.colql.guide.Database;
import io.colql.guide.Page;
import io.colql.spring.ColTables;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;

/** The README's query, on tables that follow a database that its SQL has set up. {@code .ci/feeds} runs it. */
@Timeout(120)
@EnabledIfSystemProperty(named = "colql.postgres.url", matches = ".+")
@SuppressWarnings("auxiliaryclass") // The example stands in one file, as it does in the README.
class PostgresReadmeTest {
    @Test
    void theQueryFollowsBothTables() throws Exception {
        Database database = Database.onPostgres();
        database.run("""
                create schema shop;
                create table shop.customers (id bigint primary key, name text, country text);
                create table shop.orders (id bigint primary key, customer_id bigint not null, cents bigint not null);
                insert into shop.customers (id, country) values (1, 'FR'), (2, 'DE');
                insert into shop.orders values (1, 1, 950), (2, 2, 5000)""");
        database.publish(Page.README.block("CREATE PUBLICATION"));

        try (ConfigurableApplicationContext app = new SpringApplicationBuilder(
                        ReadmeExampleTest.Application.class, Reports.class)
                .web(WebApplicationType.NONE)
                .properties("spring.config.name=readme", "spring.main.banner-mode=off")
                .properties("spring.datasource.url=" + database.url())
                .run()) {
            Reports reports = app.getBean(Reports.class);
            assertThat(reports.largestOrders("FR")).extracting(Order::id).containsExactly(1L);

            database.run("update shop.customers set country = 'FR'; insert into shop.orders values (3, 1, 3000)");
            app.getBean(ColTables.class).catchUp().get(30, TimeUnit.SECONDS);

            assertThat(reports.largestOrders("FR")).extracting(Order::id).containsExactly(2L, 3L, 1L);
        }
    }
}
