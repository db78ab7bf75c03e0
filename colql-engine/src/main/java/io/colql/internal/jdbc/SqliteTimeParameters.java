package io.colql.internal.jdbc;

import io.colql.ColqlException;
import io.colql.ErrorCode;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * Spells the dates and times among a SQLite query's parameters. SQLite compares a column's times as the text or
 * numbers that they were stored as, so {@code 2024-05-01 12:00:00} misses {@code 2024-05-01T12:00Z}. Where a parameter
 * is compared with a plain column, that column is read once, to find a spelling that orders rightly against each cell.
 */
final class SqliteTimeParameters {
    private static final String TABLES_WITH_COLUMN = """
            select t.name, c.name
            from (select name, type from sqlite_master union select name, type from sqlite_temp_master) t,
                 pragma_table_info(t.name) c
            where t.type in ('table', 'view') and instr(?, char(10) || lower(t.name) || char(10))
                  and lower(c.name) = ?""";

    private final Session session;
    private final ZoneId zone;
    private final SqliteQueryText query;

    SqliteTimeParameters(Session session, ZoneId zone, String sql) {
        this.session = session;
        this.zone = zone;
        this.query = new SqliteQueryText(sql);
    }

    /** Returns what to bind for a normalized date or time. By default that is the text of SQLite's own functions. */
    Object spell(int index, Object time) throws SQLException {
        LocalDateTime clock = Objects.requireNonNull(Parameters.clockAt(time));
        String usual = time instanceof LocalDate ? time.toString() : Parameters.literal(clock);
        String column = query.nameComparedWith(index);
        List<String> selects = column == null ? List.of() : selectsOf(column);
        if (column == null || selects.isEmpty()) {
            return usual;
        }
        Object spelling = fit(String.join(" union all ", selects), index, time, usual);
        if (!spelling.equals(usual) && query.mayRedefine(column)) {
            throw unordered(index);
        }
        return spelling;
    }

    /** Returns a query for each column of this name in the tables that the query mentions. */
    private List<String> selectsOf(String column) throws SQLException {
        List<String> selects = new ArrayList<>();
        try (PreparedStatement statement = session.connection().prepareStatement(TABLES_WITH_COLUMN)) {
            statement.setString(1, query.tokens());
            statement.setString(2, column);
            try (ResultSet result = statement.executeQuery()) {
                while (result.next()) {
                    selects.add("select " + quote(result.getString(2)) + " from " + quote(result.getString(1)));
                }
            }
        }
        return selects;
    }

    private static String quote(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    /** Finds what sorts after each earlier cell, before each later one, and equal to the rest. */
    private Object fit(String cells, int index, Object time, String usual) throws SQLException {
        Object below = null;
        Object same = null;
        Object above = null;
        try (PreparedStatement statement = session.connection().prepareStatement(cells);
                ResultSet result = statement.executeQuery()) {
            while (result.next()) {
                Object cell = result.getObject(1);
                if (cell == null) {
                    continue;
                }
                Object stored = SqliteDialect.timeOf(cell);
                if (stored instanceof Number) {
                    throw unordered(index);
                } else if (!(stored instanceof Temporal)) {
                    continue;
                }
                int order = compareTimes(stored, time);
                if (order < 0 && (below == null || compareCells(cell, below) > 0)) {
                    below = cell;
                } else if (order > 0 && (above == null || compareCells(cell, above) < 0)) {
                    above = cell;
                } else if (order == 0) {
                    if (same != null && !same.equals(cell)) {
                        throw unordered(index);
                    }
                    same = cell;
                }
            }
        }
        // Failing all else: just after the last earlier cell, or before every cell.
        List<Object> spellings = same != null ? List.of(same) : List.of(usual, below == null ? 0L : justAfter(below));
        for (Object spelling : spellings) {
            if ((below == null || compareCells(below, spelling) < 0)
                    && (above == null || compareCells(spelling, above) < 0)) {
                return spelling;
            }
        }
        throw unordered(index);
    }

    private static Object justAfter(Object cell) {
        return cell instanceof Long millis ? (Object) (millis + 0.5) : cell + " ";
    }

    private int compareTimes(Object stored, Object parameter) {
        if (stored instanceof Instant instant && parameter instanceof OffsetDateTime time) {
            return instant.compareTo(time.toInstant());
        }
        Object local = stored instanceof Instant instant ? LocalDateTime.ofInstant(instant, zone) : stored;
        return Objects.requireNonNull(Parameters.clockAt(local))
                .compareTo(Objects.requireNonNull(Parameters.clockAt(parameter)));
    }

    /** Orders cells as SQLite does, with numbers before text. */
    private static int compareCells(Object left, Object right) {
        if (left instanceof Number a && right instanceof Number b) {
            return Double.compare(a.doubleValue(), b.doubleValue());
        } else if (left instanceof String a && right instanceof String b) {
            return a.compareTo(b);
        }
        return left instanceof Number ? -1 : 1;
    }

    private static ColqlException unordered(int index) {
        return new ColqlException(
                ErrorCode.INVALID_SOURCE,
                "parameter " + index + " of the query is compared with a column whose times are numbers of an unknown"
                        + " unit, or stored in several forms; compare them as in julianday(v, 'auto') >= julianday(?)");
    }
}
