package io.colql.source;

import io.colql.ErrorCode;

/**
 * A value at an edge of a SQL type, and what must become of it.
 *
 * @param type the type that is inferred
 * @param value what loads; for a refused value, what loads into a string column instead, or null if nothing does
 * @param refusal the code that the inferred type refuses it with, or null
 * @param comparable whether the database can compare the column with the loaded value
 */
record Edge(String sqlType, String literal, String type, Object value, ErrorCode refusal, boolean comparable) {
    static Edge loads(String sqlType, String literal, String type, Object value) {
        return new Edge(sqlType, literal, type, value, null, true);
    }

    static Edge refused(String sqlType, String literal, String type, ErrorCode refusal, String text) {
        return new Edge(sqlType, literal, type, text, refusal, false);
    }

    Edge withoutComparison() {
        return new Edge(sqlType, literal, type, value, refusal, false);
    }

    @Override
    public String toString() {
        return sqlType + " " + literal;
    }
}
