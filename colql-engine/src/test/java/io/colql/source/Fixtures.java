package io.colql.source;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.colql.ColTable;
import io.colql.ColqlException;
import io.colql.ErrorCode;
import io.colql.Row;
import io.colql.Schema;
import java.io.ByteArrayInputStream;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.TimeZone;
import javax.sql.DataSource;
import org.junit.jupiter.api.function.Executable;

/** What the tests of sources share. */
final class Fixtures {
    private Fixtures() {}

    static Csv csv(String text) {
        return csv(text.getBytes(UTF_8));
    }

    static Csv csv(byte[] bytes) {
        return Csv.from("test.csv", () -> new ByteArrayInputStream(bytes));
    }

    /** Returns the schema of columns written as a name, a space and a type. */
    static Schema schema(String... columns) {
        Schema.Builder schema = Schema.builder();
        for (String column : columns) {
            int space = column.lastIndexOf(' ');
            schema.column(column.substring(0, space), column.substring(space + 1));
        }
        return schema.build();
    }

    static List<Object> column(Source source, String name) {
        return column(source.toTable(), name);
    }

    static List<Object> column(ColTable<Row> table, String name) {
        return table.query().stream().map(row -> row.get(name)).toList();
    }

    static ColqlException assertRefused(Executable load, ErrorCode code, String... inMessage) {
        ColqlException refusal = assertThrows(ColqlException.class, load);
        assertThat(refusal.code()).as(refusal.getMessage()).isEqualTo(code);
        for (String part : inMessage) {
            assertThat(refusal).hasMessageContaining(part);
        }
        return refusal;
    }

    static void execute(DataSource database, String sql) {
        try (Connection connection = database.getConnection();
                Statement statement = connection.createStatement()) {
            statement.execute(sql);
        } catch (SQLException e) {
            throw new AssertionError(e);
        }
    }

    /** Returns a pool of one connection that, unlike a real pool, resets nothing when it comes back. */
    static DataSource sharing(Connection connection) {
        ClassLoader loader = Fixtures.class.getClassLoader();
        Object borrowed = Proxy.newProxyInstance(loader, new Class<?>[] {Connection.class}, (self, method, args) -> {
            try {
                return method.getName().equals("close") ? null : method.invoke(connection, args);
            } catch (InvocationTargetException e) {
                throw e.getCause();
            }
        });
        return (DataSource)
                Proxy.newProxyInstance(loader, new Class<?>[] {DataSource.class}, (self, method, args) -> borrowed);
    }

    static void inJvmZone(String zone, Runnable test) {
        TimeZone before = TimeZone.getDefault();
        TimeZone.setDefault(TimeZone.getTimeZone(zone));
        try {
            test.run();
        } finally {
            TimeZone.setDefault(before);
        }
    }
}
