package io.colql;

import org.jspecify.annotations.Nullable;

/**
 * Every failure that ColQL itself reports. A write that throws one has changed nothing.
 *
 * <p>The message may quote the offending value. Where values must not be shown, use {@link #code()}, {@link #table()}
 * and {@link #column()}.
 */
public class ColqlException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final ErrorCode code;
    private final @Nullable String table;
    private final @Nullable String column;
    private final String detail;

    /** Creates a failure that concerns no particular table. */
    public ColqlException(ErrorCode code, String detail) {
        this(code, null, null, detail, null);
    }

    /** Creates a failure whose message starts with the table and the column, where they are given. */
    public ColqlException(
            ErrorCode code, @Nullable String table, @Nullable String column, String detail, @Nullable Throwable cause) {
        super(code + ": " + place(table, column) + detail, cause);
        this.code = code;
        this.table = table;
        this.column = column;
        this.detail = detail;
    }

    /** Returns the kind of failure. */
    public final ErrorCode code() {
        return code;
    }

    /** Returns the name of the table concerned, if there is one. */
    public final @Nullable String table() {
        return table;
    }

    /** Returns the name of the column concerned, if there is one. */
    public final @Nullable String column() {
        return column;
    }

    /** Returns the message without its code, table and column. */
    public final String detail() {
        return detail;
    }

    private static String place(@Nullable String table, @Nullable String column) {
        if (column == null) {
            return table == null ? "" : "table '" + table + "': ";
        }
        return (table == null ? "" : "table '" + table + "', ") + "column '" + column + "': ";
    }
}
