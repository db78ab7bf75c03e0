package io.colql.guide;

import java.util.UUID;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** A new, empty database for one of the manual's applications. */
public record Database(String url) {
    public static Database onH2() {
        return new Database("jdbc:h2:mem:" + newName() + ";DB_CLOSE_DELAY=-1;USER=sa");
    }

    /** Creates it on the throw-away server that {@code .ci/feeds} starts. */
    public static Database onPostgres() {
        Database server = new Database(System.getProperty("colql.postgres.url"));
        String name = newName();
        server.run("create database " + name);
        return new Database(server.url().replace("/postgres?", "/" + name + "?"));
    }

    private static String newName() {
        return "d" + UUID.randomUUID().toString().replace("-", "");
    }

    public void run(String sql) {
        new JdbcTemplate(new DriverManagerDataSource(url)).execute(sql);
    }

    /** Runs a page's set-up for replication, with the tests' user in place of the application's. */
    public void publish(String sql) {
        // ALTER SYSTEM refuses to share a transaction.
        sql.replace("shop_app", "colql").lines().forEach(this::run);
    }
}
