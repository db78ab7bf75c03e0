package io.colql.internal.jdbc;

/** Lets the fuzz tests reach {@link SqliteQueryText} without a database. */
public final class SqliteQueryTexts {
    private SqliteQueryTexts() {}

    public static String nameComparedWithFirstParameter(String sql) {
        return new SqliteQueryText(sql).nameComparedWith(1);
    }
}
