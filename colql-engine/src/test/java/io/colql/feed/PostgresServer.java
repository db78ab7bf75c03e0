package io.colql.feed;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.postgresql.ds.PGSimpleDataSource;

/** The throw-away server that {@code .ci/feeds} starts. Tests wipe it, and crash it. */
final class PostgresServer {
    static final String URL = "colql.feeds.url";

    private PostgresServer() {}

    static PGSimpleDataSource database() {
        PGSimpleDataSource database = new PGSimpleDataSource();
        database.setURL(System.getProperty(URL));
        return database;
    }

    /** Runs statements as one transaction, and returns the first column of the first one's result, if it has one. */
    static List<String> sql(String sql) {
        try (Connection connection = database().getConnection()) {
            return sql(connection, sql);
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    static List<String> sql(Connection connection, String sql) throws SQLException {
        List<String> values = new ArrayList<>();
        try (Statement statement = connection.createStatement()) {
            if (statement.execute(sql)) {
                for (ResultSet result = statement.getResultSet(); result.next(); ) {
                    values.add(result.getString(1));
                }
            }
        }
        return values;
    }

    static List<String> slots() {
        return sql("select slot_name from pg_replication_slots where slot_type = 'logical'");
    }

    static void wipe() {
        sql("""
                drop publication if exists colql, "It's, odd"; drop schema if exists shop, public cascade;
                create schema public; drop role if exists reader""");
    }

    static void crashAndRestart() throws IOException, InterruptedException {
        Process process = new ProcessBuilder("bash", System.getProperty("colql.feeds.restart"))
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .start();
        assertThat(process.waitFor()).as("the restart's exit status").isZero();
    }
}
