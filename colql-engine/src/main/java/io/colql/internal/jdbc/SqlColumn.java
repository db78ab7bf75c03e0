package io.colql.internal.jdbc;

import io.colql.ColumnType;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * A column of a query's result.
 *
 * @param index its JDBC index, from 1
 * @param type the type that holds its values; a decimal's scale is not known from this alone
 */
record SqlColumn(int index, String name, String sqlType, ColumnType type, int precision, int scale, boolean binary) {
    static final int DECIMAL_DIGITS = 18;

    private static final int ORACLE_TIMESTAMP_WITH_ZONE = -101;
    private static final int ORACLE_TIMESTAMP_WITH_LOCAL_ZONE = -102;
    private static final int ORACLE_BINARY_FLOAT = 100;
    private static final int ORACLE_BINARY_DOUBLE = 101;
    private static final int SQL_SERVER_DATETIMEOFFSET = -155;

    static List<SqlColumn> allOf(ResultSetMetaData metadata) throws SQLException {
        List<SqlColumn> columns = new ArrayList<>();
        for (int index = 1; index <= metadata.getColumnCount(); index++) {
            String label = metadata.getColumnLabel(index);
            String sqlType = String.valueOf(metadata.getColumnTypeName(index)).toLowerCase(Locale.ROOT);
            ColumnType type = typeOf(metadata, index, sqlType);
            columns.add(new SqlColumn(
                    index,
                    label == null || label.isBlank() ? "column" + index : label,
                    sqlType,
                    type,
                    metadata.getPrecision(index),
                    metadata.getScale(index),
                    type.kind() == ColumnType.Kind.STRING && isBinary(metadata.getColumnType(index))));
        }
        return columns;
    }

    /** Returns whether it is a decimal that the database may give more digits than a column holds. */
    boolean isWideDecimal() {
        return type.kind() == ColumnType.Kind.DECIMAL
                && (precision <= 0
                        || precision > DECIMAL_DIGITS
                        || scale < 0
                        || scale > precision
                        || sqlType.equals("decfloat"));
    }

    private static ColumnType typeOf(ResultSetMetaData metadata, int index, String sqlType) throws SQLException {
        if (sqlType.equals("uuid") || sqlType.equals("uniqueidentifier")) {
            return ColumnType.UUID;
        }
        return switch (metadata.getColumnType(index)) {
            case Types.BOOLEAN -> ColumnType.BOOLEAN;
            // A string of bits has a length above 1, or -1 if that is unknown.
            case Types.BIT ->
                metadata.getPrecision(index) > 1 || metadata.getPrecision(index) < 0
                        ? ColumnType.STRING
                        : ColumnType.BOOLEAN;
            case Types.TINYINT -> metadata.isSigned(index) ? ColumnType.INT8 : ColumnType.UINT8;
            case Types.SMALLINT -> metadata.isSigned(index) ? ColumnType.INT16 : ColumnType.UINT16;
            case Types.INTEGER -> metadata.isSigned(index) ? ColumnType.INT32 : ColumnType.UINT32;
            case Types.BIGINT -> ColumnType.INT64;
            case Types.REAL, ORACLE_BINARY_FLOAT -> ColumnType.FLOAT32;
            case Types.FLOAT, Types.DOUBLE, ORACLE_BINARY_DOUBLE -> ColumnType.FLOAT64;
            case Types.NUMERIC, Types.DECIMAL ->
                ColumnType.decimal(Math.max(0, Math.min(metadata.getScale(index), DECIMAL_DIGITS)));
            case Types.DATE -> ColumnType.DATE;
            // PostgreSQL's driver reports both of its timestamps as the one without a zone.
            case Types.TIMESTAMP ->
                sqlType.equals("timestamptz")
                        ? ColumnType.timestamp(secondDigits(metadata, index))
                        : ColumnType.datetime(secondDigits(metadata, index));
            case Types.TIMESTAMP_WITH_TIMEZONE,
                    ORACLE_TIMESTAMP_WITH_ZONE,
                    ORACLE_TIMESTAMP_WITH_LOCAL_ZONE,
                    SQL_SERVER_DATETIMEOFFSET -> ColumnType.timestamp(secondDigits(metadata, index));
            default -> ColumnType.STRING;
        };
    }

    /** Microseconds where they lose nothing, since that type also holds the year 9999 of "valid until further notice". */
    private static int secondDigits(ResultSetMetaData metadata, int index) throws SQLException {
        return metadata.getScale(index) <= 6 ? 6 : 9;
    }

    private static boolean isBinary(int jdbcType) {
        return switch (jdbcType) {
            case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB, Types.JAVA_OBJECT -> true;
            default -> false;
        };
    }
}
