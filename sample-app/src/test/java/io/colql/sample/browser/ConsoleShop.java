package io.colql.sample.browser;

import static io.colql.Aggregate.sum;
import static io.colql.Columns.col;
import static io.colql.Columns.lookup;

import io.colql.ColTable;
import io.colql.EqualityIndex;
import io.colql.PrimaryKey;
import io.colql.Row;
import io.colql.SearchIndex;
import io.colql.feed.Feed;
import io.colql.sample.Api;
import io.colql.spring.ColTableFactory;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;

/** An application with one table of each kind that the console shows, and sources that a test can make fail. */
final class ConsoleShop implements AutoCloseable {
    record Shop(@PrimaryKey int id, String city, int floors) {}

    record Sale(
            @PrimaryKey int id,
            int shop,
            @EqualityIndex int till,
            long cents,
            @SearchIndex String note) {}

    /** The source of the table {@code rates}, whose loads wait while a test holds the permit. */
    static final class Rates implements Supplier<List<Map<String, Object>>> {
        final Semaphore permit = new Semaphore(1);

        @Override
        public List<Map<String, Object>> get() {
            permit.acquireUninterruptibly();
            permit.release();
            return List.of(Map.of("id", 1));
        }
    }

    /** It is no {@code @Configuration}, so that the sample's scan leaves it out. */
    @EnableAutoConfiguration
    static class Application {
        @Bean
        ColTable<Shop> shops(ColTableFactory factory) {
            return factory.create("shops", Shop.class);
        }

        @Bean
        ColTable<Sale> sales(ColTableFactory factory) {
            ColTable<Sale> sales = factory.create("sales", Sale.class);
            sales.replaceAll(IntStream.range(0, 20_000)
                    .mapToObj(id -> new Sale(id, id % 3 + 1, id % 2, id % 97, id % 50 == 0 ? "red kettle" : "pan"))
                    .toList());
            return sales;
        }

        @Bean
        ColTable<Row> revenue(ColTable<Sale> sales, ColTable<Shop> shops) {
            return sales.query()
                    .groupBy(lookup(col(Sale::shop), shops, col(Shop::city)).as("city"))
                    .aggregate(sum(col(Sale::cents)).as("total"))
                    .materialize("revenue");
        }

        @Bean
        ColTable<Row> leaders(@Qualifier("revenue") ColTable<Row> revenue) {
            return revenue.where(col("total").gt(0)).materialize("leaders");
        }

        @Bean
        Rates rateSource() {
            return new Rates();
        }

        /** A feed that says that it is live, and far behind. */
        @Bean
        Feed backlog() {
            return sink -> {
                sink.beginReload();
                sink.finishReload("end");
                while (sink.isOpen()) {
                    sink.caughtUp(sink.mark());
                    sink.lag(Duration.ofMinutes(5));
                    sink.pause(Duration.ofSeconds(1));
                }
            };
        }
    }

    final JdbcTemplate database;

    private final Path folder;
    private final String url;
    private ConfigurableApplicationContext context;

    /** Makes the database. Snapshots go to the folder. */
    ConsoleShop(Path folder) {
        this.folder = folder;
        this.url = "jdbc:h2:mem:" + folder.getFileName() + ";DB_CLOSE_DELAY=-1";
        this.database = new JdbcTemplate(new DriverManagerDataSource(url, "sa", ""));
        database.execute("""
                create table shops (id int primary key, city varchar, floors int default 1,
                    changed timestamp default '2020-01-01 00:00:00');
                insert into shops (id, city) values (1, 'Oslo'), (2, 'Lima'), (3, 'Pune');
                insert into shops values (4, 'Kobe', 1, '2021-01-01 00:00:00')""");
    }

    void start(String... more) {
        List<String> settings = new ArrayList<>(List.of(
                "spring.config.name=none",
                "spring.main.banner-mode=off",
                "spring.sql.init.mode=never",
                "spring.datasource.url=" + url,
                "spring.datasource.username=sa",
                "server.address=127.0.0.1",
                "server.port=0",
                "server.shutdown=immediate",
                "management.endpoints.web.exposure.include=colql,colqlui",
                "colql.diagnostics.slow-query-threshold=1ns",
                "colql.tables.shops.source.query=select * from shops",
                "colql.tables.shops.source.changes.query=select * from shops where changed >= ?",
                "colql.tables.shops.source.changes.column=changed",
                "colql.tables.shops.source.changes.interval=100ms",
                "colql.tables.shops.source.changes.check-interval=200ms",
                "colql.tables.shops.source.zone=UTC",
                "colql.tables.shops.source.on-error=skip",
                "colql.tables.shops.snapshot.path=" + snapshot(),
                "colql.tables.rates.columns.id=int32",
                "colql.tables.rates.source.bean=rateSource"));
        settings.addAll(List.of(more));
        context = new SpringApplicationBuilder(Application.class)
                .properties(settings.toArray(String[]::new))
                .run();
    }

    void stop() {
        context.close();
    }

    Path snapshot() {
        return folder.resolve("shops.colql");
    }

    <T> T bean(Class<T> type) {
        return context.getBean(type);
    }

    ThreadPoolTaskExecutor loadExecutor() {
        return context.getBean("colqlLoadExecutor", ThreadPoolTaskExecutor.class);
    }

    @SuppressWarnings("unchecked")
    ColTable<Sale> sales() {
        return context.getBean("sales", ColTable.class);
    }

    String console() {
        return new Api(context.getEnvironment().getRequiredProperty("local.server.port", int.class))
                .url("/actuator/colqlui");
    }

    String console(String table) {
        return console() + "#table=" + URLEncoder.encode(table, StandardCharsets.UTF_8);
    }

    @Override
    public void close() {
        if (context != null) {
            stop();
        }
        database.execute("drop all objects");
    }
}
