package io.colql.internal.jdbc;

import java.util.Map;

/** PostgreSQL sends values as text, whose form a server, a database, a role or a pool may each have changed. */
public final class PostgresText {
    /**
     * The settings under which every value is read. {@code DateStyle} names no order, so that a query's own literals
     * keep their meaning. {@code lc_monetary} stays as it is, since it decides what an amount is worth.
     */
    public static final Map<String, String> SETTINGS =
            Map.of("extra_float_digits", "3", "DateStyle", "ISO", "IntervalStyle", "postgres", "bytea_output", "hex");

    private PostgresText() {}
}
