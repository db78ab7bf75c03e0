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

    static int version() {
        return Integer.parseInt(sql("show server_version_num").get(0)) / 10_000;
    }

    static void wipe() {
        sql("select quote_ident(pubname) from pg_publication").forEach(name -> sql("drop publication " + name));
        sql("drop schema if exists shop, public cascade; create schema public; drop role if exists reader, tenant");
    }

    /** Changes a setting of the server, and waits until new connections have it. */
    static void set(String setting, String value) {
        sql("alter system set " + setting + " = '" + value + "'");
        sql("select pg_reload_conf()");
        Await.until(() -> sql("select setting from pg_file_settings where applied and name = '" + setting + "'")
                        .equals(List.of(value))
                && sql("select reset_val from pg_settings where name = '" + setting + "'")
                        .equals(List.of(value)));
    }

    /** Runs SQL as psql does: each statement in a transaction of its own. */
    static void runScript(String script) {
        for (String statement : script.replaceAll("--.*", "").split(";", -1)) {
            if (!statement.isBlank()) {
                sql(statement);
            }
        }
    }

    static void crashAndRestart() throws IOException, InterruptedException {
        Process process = new ProcessBuilder("bash", System.getProperty("colql.feeds.restart"))
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .start();
        assertThat(process.waitFor()).as("the restart's exit status").isZero();
    }
}
