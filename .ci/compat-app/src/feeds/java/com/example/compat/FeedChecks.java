package com.example.compat;

import static com.example.compat.Checks.expect;

import io.colql.ColqlTable;
import io.colql.PrimaryKey;
import io.colql.spring.ColTables;
import io.colql.spring.Follows;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import javax.sql.DataSource;
import org.apache.kafka.clients.admin.NewTopic;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.Environment;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.kafka.config.TopicBuilder;
import org.springframework.kafka.core.KafkaTemplate;

/** Follows a topic and a PostgreSQL table, with the client, the driver and the Jackson of this Boot line. */
@Configuration(proxyBeanMethods = false)
public class FeedChecks {
    @ColqlTable("units")
    @Follows("stock")
    public record Units(@PrimaryKey String sku, int units) {}

    @Bean(defaultCandidate = false)
    DataSource postgres(Environment environment) {
        DataSource database = new DriverManagerDataSource(environment.getRequiredProperty("compat.postgres"));
        new JdbcTemplate(database).execute("""
                drop publication if exists colql;
                drop table if exists stock;
                create table stock (sku text primary key, units int);
                create publication colql for table stock""");
        return database;
    }

    @Bean
    NewTopic pricesTopic() {
        return TopicBuilder.name("prices").partitions(2).compact().build();
    }

    @Bean
    Checks.Feeds feeds(
            ColTables tables,
            MeterRegistry meters,
            KafkaTemplate<String, String> kafka,
            @Qualifier("postgres") DataSource postgres) {
        return () -> {
            rowsOf(tables, "prices");
            String sku = UUID.randomUUID().toString();
            kafka.send("prices", sku, "{\"amount\":7.9,\"at\":\"2024-05-31T14:30:00Z\"}")
                    .get();
            new JdbcTemplate(postgres).update("insert into stock values (?, 5)", sku);
            expect(rowsOf(tables, "prices"), "sku=" + sku + ", amount=7.90, at=2024-05-31T14:30:00Z");
            expect(rowsOf(tables, "stock"), "sku=" + sku + ", units=5");
            expect(rowsOf(tables, "units"), "sku=" + sku + ", units=5");

            kafka.send("prices", sku, null).get();
            expect(rowsOf(tables, "prices"), "[]");

            // A feed that breaks at each change would also be right, by reloading.
            for (String table : List.of("prices", "stock")) {
                expect(
                        meters.get("colql.feed.reloads")
                                        .tag("table", table)
                                        .functionCounter()
                                        .count()
                                == 1,
                        "true");
            }
        };
    }

    private static Object rowsOf(ColTables tables, String name) throws Exception {
        tables.catchUp(name).get(1, TimeUnit.MINUTES);
        return tables.find(name).orElseThrow().query().list();
    }
}
