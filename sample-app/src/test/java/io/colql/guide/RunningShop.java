package io.colql.guide;

import io.colql.spring.ColTables;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;

/** The guide's application on a free port, with the guide's schema and rows. */
public record RunningShop(Database database, ConfigurableApplicationContext context) implements AutoCloseable {
    private static final Map<String, String> TABLES = Map.of(
            "categories", "category", "products", "product", "stores", "store", "stock", "stock", "sales", "sale");

    /** Has each table load a query in place of following, so it needs no server. */
    public static RunningShop onH2(String... properties) {
        List<String> settings = new ArrayList<>(List.of(properties));
        TABLES.forEach((table, source) -> settings.add("colql.tables." + table + ".source.query=table " + source));
        return start(filled(Database.onH2()), settings);
    }

    static RunningShop onPostgres() {
        Database database = filled(Database.onPostgres());
        database.publish(Page.GUIDE.block("CREATE PUBLICATION"));
        return start(database, List.of());
    }

    private static Database filled(Database database) {
        database.run(Page.GUIDE.block("CREATE TABLE"));
        return database;
    }

    private static RunningShop start(Database database, List<String> settings) {
        // The sample's application.yml is left unread.
        return new RunningShop(
                database,
                new SpringApplicationBuilder(Shop.class)
                        .properties("spring.config.name=guide", "spring.main.banner-mode=off")
                        .properties("server.address=127.0.0.1", "server.port=0")
                        .properties("spring.datasource.url=" + database.url())
                        .properties(settings.toArray(String[]::new))
                        .run());
    }

    public int port() {
        return context.getEnvironment().getRequiredProperty("local.server.port", int.class);
    }

    public String url(String path) {
        return "http://127.0.0.1:" + port() + path;
    }

    /** Writes to the database, and waits until the tables have the change. */
    public void write(String sql) {
        database.run(sql);
        context.getBean(ColTables.class)
                .catchUp()
                .orTimeout(30, TimeUnit.SECONDS)
                .join();
    }

    @Override
    public void close() {
        context.close();
    }
}
